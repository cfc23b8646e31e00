"""Turn words of one language into weighted words of another, with nothing but thesauri.

`learning` makes a translator from the thesauri, and `bridge` aims it at the words of a `lexicon`.
"""
