"""`python -m benchmarks.ranker` trains the network of subject suggestion and writes its file.

The network sees no words and no concepts, only features. It learns from many collections that are
cut from the public data: large and small, with many concepts and with few, in three languages, and
with and without documents to learn from. None of the test texts of docs/subjects.md is among them.
"""
