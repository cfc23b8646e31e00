"""Translate words of one language into weighted words of another, using only thesauri.

`learning` builds a translator from the thesauri. `corpus_translator` applies it to the `lexicon`
of a corpus.
"""
