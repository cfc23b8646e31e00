"""Find the word that a typo stands for, among the terms of a corpus."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kosgraph import deadline
from kosgraph.arrays import position
from kosgraph.store.membership import Membership
from kosgraph.text.words import UNSPACED

_LETTERS_FOR_ONE_EDIT, _LETTERS_FOR_TWO_EDITS = 4, 8
_LONGEST_WORD = 40


def correction(word: str, candidates: Sequence[str], terms: Membership) -> list[str]:
    """The nearest candidate, or else two that lack a space between them. Empty if there is none.

    An edit adds, removes or replaces a letter, or swaps two. Of equally near words, the one in
    the most documents wins.
    """
    deadline.check()
    if len(word) > _LONGEST_WORD:
        return []

    def documents(term: str) -> int:
        return len(terms.documents(term))

    edits = (len(word) >= _LETTERS_FOR_ONE_EDIT) + (len(word) >= _LETTERS_FOR_TWO_EDITS)
    if edits and not any(map(str.isdigit, word)) and not UNSPACED.match(word):
        near = process.extract(
            word, candidates, scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        if near:
            return [min(near, key=lambda one: (one[1], -documents(one[0]), one[0]))[0]]
    halves = [
        [word[:cut], word[cut:]]
        for cut in range(1, len(word))
        if _can_split(word, cut)
        if position(candidates, word[:cut]) is not None
        if position(candidates, word[cut:]) is not None
    ]
    return max(halves, key=lambda two: min(map(documents, two)), default=[])


def _can_split(word: str, cut: int) -> bool:
    """Between letters and digits, between ideographs, or between two words of some length."""
    if word[cut - 1].isdigit() or word[cut].isdigit():
        return word[cut - 1].isalpha() or word[cut].isalpha()
    return min(cut, len(word) - cut) >= (2 if UNSPACED.match(word) else _LETTERS_FOR_ONE_EDIT)
