"""A transliteration model: how names and cognates are spelt in another language or script.

Both words are first romanised. Each letter of the target word, and each of its two
ends, then emits none, one or two letters of the source word. Expectation maximisation learns the
odds from a dictionary's pairs, and identifies the cognates among them: it explains the other
pairs as chance. With few or no pairs, the model falls back on a prior of letters that sound alike.
"""

import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from kosgraph.arrays import Floats, Ints, Mask

MAX_LETTERS = 24

_ALPHABET = f"<>{string.ascii_lowercase}"
_SIZE = len(_ALPHABET)
_PIECES = ["", *_ALPHABET, *(first + second for first in _ALPHABET for second in _ALPHABET)]
_CODES = np.zeros(128, np.intp)
_CODES[list(_ALPHABET.encode())] = np.arange(_SIZE)
_VOWELS = "aeiouyw"
_ALIKE = (_VOWELS, "ckqgx", "csz", "bp", "fvw", "fp", "bv", "dt", "gj", "jy", "lr", "mn")

_ROUNDS = 8
_PRIOR_STRENGTH = 10
_CHANCE_PAIRS_PER_COGNATE = 10
_SMOOTHING = 10
_PAIRS_AT_ONCE = 4096


class _Latin(dict[int, str]):
    """A table for `str.translate` that adds each character on first use."""

    def __missing__(self, code: int) -> str:
        letters = "".join(filter(str.isalpha, anyascii(chr(code)).lower()))
        # Alef and similar letters stand for a vowel, which anyascii omits.
        self[code] = letters or ("a" if chr(code).isalpha() else "")
        return self[code]


_LATIN = _Latin({ord("\n"): "\n"})


def romanised(words: Sequence[str]) -> list[str]:
    """Each word in the letters a to z."""
    return "\n".join(words).translate(_LATIN).split("\n")[: len(words)]


def spellable(words: Sequence[str]) -> list[str]:
    """The romanised words. A word with a digit becomes empty, as numbers must match exactly."""
    return romanised([w if w.isalpha() or not any(map(str.isdigit, w)) else "" for w in words])


class Resemblance(NamedTuple):
    odds: Floats  # how much likelier the source word is as that spelling than by chance
    fit: Floats  # the mean probability of a letter
    letters: Ints  # of the source word


@dataclass(frozen=True)
class Spelling:
    """The transliteration model. All its methods take romanised words."""

    emissions: Floats  # target letters × source pieces
    trigrams: Floats  # p(letter | the two before it) in the source language

    @classmethod
    def learned(cls, pairs: Sequence[tuple[str, str]], source_words: Sequence[str]) -> "Spelling":
        """Train on (source, target) pairs of words, some of which are cognates."""
        prior = _prior()
        model = cls(prior, _trigrams(source_words))
        if not pairs:
            return model
        sources, targets = zip(*pairs, strict=True)
        chance, each = _CHANCE_PAIRS_PER_COGNATE * model._chance(sources), np.arange(len(pairs))
        lattices = list(_lattices(sources, targets, each, each))
        for _ in range(_ROUNDS):
            counts = _PRIOR_STRENGTH * prior
            for chosen, lattice in lattices:
                counts += lattice.expected_counts(model.emissions, chance[chosen])
            model = cls(counts / counts.sum(axis=1, keepdims=True), model.trigrams)
        return model

    def compare(
        self, sources: Sequence[str], targets: Sequence[str], i: Ints, j: Ints
    ) -> Resemblance:
        """Take each of `sources[i]` as a spelling of `targets[j]`."""
        likelihood = np.zeros(len(i))
        for chosen, lattice in _lattices(sources, targets, i, j):
            likelihood[chosen] = lattice.likelihood(self.emissions)
        steps = np.minimum([len(word) + 1 for word in sources], MAX_LETTERS)
        # Without this floor, any spelling of a nonsense word would seem likelier than chance.
        chance = np.maximum(self._chance(sources), float(_SIZE) ** -steps)
        return Resemblance(likelihood / chance[i], likelihood ** (1 / steps[i]), steps[i] - 1)

    def respelt(self, targets: Sequence[str]) -> list[str]:
        """Each target word as the source language would most likely write it, letter by letter."""
        return " ".join(targets).translate(self._likeliest).split(" ")[: len(targets)]

    @cached_property
    def _likeliest(self) -> dict[int, str]:
        pieces = self.emissions.argmax(axis=1)
        return {ord(letter): _PIECES[at] for letter, at in zip(_ALPHABET, pieces, strict=True)}

    def _chance(self, words: Sequence[str]) -> Floats:
        before_last, last, letter, real = _letter_triples(words)
        chance: Floats = np.where(real, self.trigrams[before_last, last, letter], 1).prod(axis=0)
        return chance


@dataclass(frozen=True)
class _Lattice:
    """Pairs of words as columns, the longest target first. Row r has r source letters emitted."""

    ones: Ints  # the piece of one letter that starts at each place of the source
    twos: Ints
    source_lengths: Ints
    steps: list[Ints]  # each target letter in turn, of the pairs that have that many

    def likelihood(self, emissions: Floats, history: list[Floats] | None = None) -> Floats:
        flat, pairs = emissions.ravel(), len(self.source_lengths)
        state = np.zeros((len(self.ones) + 1, pairs))
        state[0] = 1
        for letters in self.steps:
            before = state[:, : len(letters)].copy()
            after = state[:, : len(letters)]
            none, one, two = self._cells(letters)
            after *= flat.take(none)
            after[1:] += before[:-1] * flat.take(one)
            after[2:] += before[:-2] * flat.take(two)
            if history is not None:
                history.append(before)
        return state[self.source_lengths, np.arange(pairs)]

    def expected_counts(self, emissions: Floats, chance: Floats) -> Floats:
        history: list[Floats] = []
        total = self.likelihood(emissions, history) + chance
        flat, counts = emissions.ravel(), np.zeros(emissions.size)
        state = np.zeros((len(self.ones) + 1, len(total)))
        state[self.source_lengths, np.arange(len(total))] = 1 / total
        for letters, before in zip(reversed(self.steps), reversed(history), strict=True):
            after = state[:, : len(letters)].copy()
            state[:, : len(letters)] = 0
            for size, cells in enumerate(self._cells(letters)):
                onward = after[size:] * flat.take(cells)
                state[: len(onward), : len(letters)] += onward
                used = onward * before[: len(onward)]
                places = np.broadcast_to(cells, used.shape).ravel()
                counts += np.bincount(places, used.ravel(), len(counts))
        return counts.reshape(emissions.shape)

    def _cells(self, letters: Ints) -> tuple[Ints, Ints, Ints]:
        row, pairs = letters * len(_PIECES), len(letters)
        return row, row + self.ones[:, :pairs], row + self.twos[:, :pairs]


def _lattices(
    sources: Sequence[str], targets: Sequence[str], i: Ints, j: Ints
) -> Iterator[tuple[Ints, _Lattice]]:
    source_letters, source_lengths = _columns(sources)
    target_letters, target_lengths = _columns(targets, "<", ">")
    order = np.argsort(-target_lengths[j], kind="stable")
    for start in range(0, len(order), _PAIRS_AT_ONCE):
        chosen = order[start : start + _PAIRS_AT_ONCE]
        lengths, remaining = source_lengths[i[chosen]], target_lengths[j[chosen]]
        source = source_letters[: lengths.max()].take(i[chosen], axis=1)
        target = target_letters.take(j[chosen], axis=1)
        steps = [target[at, : np.count_nonzero(remaining > at)] for at in range(remaining[0])]
        twos = 1 + _SIZE + source[:-1] * _SIZE + source[1:]
        yield chosen, _Lattice(1 + source, twos, lengths, steps)


def _columns(words: Sequence[str], before: str = "", after: str = "") -> tuple[Ints, Ints]:
    """A column of letter codes for each word, and its length."""
    written = np.array([before + word[:MAX_LETTERS] + after for word in words], np.bytes_)
    letters = written.view(np.uint8).reshape(len(words), written.itemsize)
    return _CODES[letters.T.copy()], np.count_nonzero(letters, axis=1)


def _letter_triples(words: Sequence[str]) -> tuple[Ints, Ints, Ints, Mask]:
    letters, lengths = _columns(words, "<<", ">")
    return letters[:-2], letters[1:-1], letters[2:], np.arange(2, len(letters))[:, None] < lengths


def _trigrams(words: Sequence[str]) -> Floats:
    *triples, real = _letter_triples(words)
    counts = np.zeros((_SIZE,) * 3)
    np.add.at(counts, tuple(letters[real] for letters in triples), 1)
    estimate = np.full(_SIZE, 1 / _SIZE)
    for seen in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        estimate = (seen + _SMOOTHING * estimate) / (seen.sum(-1, keepdims=True) + _SMOOTHING)
    return estimate


def _prior() -> Floats:
    """A letter usually stays or becomes a similar sound. Vowels are often added or dropped."""
    one = np.full((_SIZE, _SIZE), 0.01)
    for group in _ALIKE:
        codes = _CODES[list(group.encode())]
        one[np.ix_(codes, codes)] = 0.3
    np.fill_diagonal(one, 5)
    one[:, :2] = 0
    vowel = np.array([letter in _VOWELS for letter in _ALPHABET])
    none = np.where(vowel, 1.5, 0.3)
    none[:2] = 3
    two = one[:, :, None] * np.where(vowel, 0.02, 0.002)
    prior: Floats = np.column_stack([none, one, two.reshape(_SIZE, -1)])
    prior /= prior.sum(axis=1, keepdims=True)
    return prior
