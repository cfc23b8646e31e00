"""Find concepts by label: in any language, by prefix, despite accents and typos."""

import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex
from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from kosgraph.arrays import Floats, Ints, Mask, Sparse, occurrences
from kosgraph.text.words import words

# An equal label scores 1. The score ranges of prefix matches and of similar spellings overlap, so
# that "econmics" finds "economics" before "economics of education".
_WITHOUT_ACCENTS = 0.95
_EVERY_WORD, _FOR_COVERAGE, _FOR_THE_START = 0.6, 0.25, 0.05
_AFTER_CORRECTION = 0.8
_SIMILAR_SPELLING = 0.8
_MIN_RATIO = 72
_LETTERS_FOR_TYPOS = 4, 8

_LATIN = regex.compile(r"[\p{Latin}--a-z]", regex.V1)
_ACCENT = regex.compile(r"[\u0300-\u036f]")


@dataclass(frozen=True)
class Finder:
    """`keys` has each label's words without accents; `postings` is `words` × labels."""

    keys: list[str]
    words: list[str]
    postings: Sparse

    @classmethod
    def of(cls, labels: list[str]) -> "Finder":
        keys = list(map(search_key, labels))
        return cls(keys, *occurrences([key.split() for key in keys]))

    def scores(self, query: str, labels: list[str]) -> Floats:
        """A score from 0 to 1 for each label."""
        key = search_key(query)
        if not key:
            return np.zeros(len(self.keys))
        ratios = process.cdist([key], self.keys, scorer=fuzz.ratio, score_cutoff=_MIN_RATIO)
        scores: Floats = ratios[0].astype(float) * (_SIMILAR_SPELLING / 100)
        found, corrected = self._with_every_word(key.split())
        at = np.flatnonzero(found)
        score = _EVERY_WORD + _FOR_COVERAGE * np.minimum(len(key) / self._lengths[at], 1)
        score += _FOR_THE_START * np.array([self.keys[i].startswith(key) for i in at.tolist()])
        scores[at] = np.maximum(scores[at], score * (_AFTER_CORRECTION if corrected else 1))
        for same in np.flatnonzero(ratios[0] == 100).tolist():
            scores[same] = 1 if words(labels[same]) == words(query) else _WITHOUT_ACCENTS
        return scores

    @cached_property
    def _lengths(self) -> Ints:
        return np.fromiter(map(len, self.keys), np.int64)

    def _with_every_word(self, typed: list[str]) -> tuple[Mask, bool]:
        """The labels in which each typed word is the prefix of a word, allowing for typos."""
        found, corrected = np.ones(len(self.keys), bool), False
        for word in dict.fromkeys(typed):
            rows: Ints = np.arange(*self._starting_with(word))
            if not len(rows):
                rows, corrected = self._nearly_starting_with(word), True
            with_this = np.zeros_like(found)
            with_this[self.postings[rows].indices] = True
            found &= with_this
            if not found.any():
                break
        return found, corrected

    def _starting_with(self, start: str) -> tuple[int, int]:
        return bisect_left(self.words, start), bisect_left(self.words, f"{start}\U0010ffff")

    def _nearly_starting_with(self, word: str) -> Ints:
        typos = sum(len(word) >= letters for letters in _LETTERS_FOR_TYPOS)
        first, stop = self._starting_with(word[0])
        near = np.zeros(stop - first, bool)
        for length in range(len(word), len(word) + 2 * bool(typos)):
            starts = [known[:length] for known in self.words[first:stop]]
            near |= process.cdist([word], starts, scorer=OSA.distance)[0] <= typos
        return first + np.flatnonzero(near)


def search_key(text: str) -> str:
    """A text's words without accents, or the text itself if it has no words (an emoji, say)."""
    return " ".join(map(_without_accents, words(text))) or text.strip()


@lru_cache(maxsize=1 << 16)
def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    latin = _LATIN.sub(lambda letter: anyascii(letter[0]).lower(), word)
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", latin)))
