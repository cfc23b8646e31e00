"""Find the terms that are forms of a word: its spellings, its inflections and its compounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b

import numpy as np

from kosgraph.arrays import Ints
from kosgraph.queries.translation.lexicon import renumbering
from kosgraph.queries.translation.links import spans
from kosgraph.text.compounds import compound_parts, joined
from kosgraph.text.folding import standard, unaccented
from kosgraph.text.lemmas import shortest_lemmas
from kosgraph.text.stems import possible_stems, stems

# People mostly type a word's base form.
_LONGEST_ENDING_IN_A_QUERY, _LONGEST_ENDING_IN_A_TEXT = 1, 5


class FormDifference(IntEnum):
    """The ways in which a term can differ from a word. They are bits, because they combine.

    The slightest comes first.
    """

    VARIANT = 1  # another standard spelling
    ACCENTS = 2
    INFLECTION = 4  # the same lemma
    DERIVATION = 8  # only the same stem
    COMPOUND = 16
    HYPHENATION = 32
    COMPLETION = 64


@dataclass(frozen=True)
class FormIndex:
    """Each term is filed under keys, such as its lemma. A word finds the terms that share a key."""

    language: str
    terms: list[str]  # sorted
    keys: Ints  # sorted hashes, one for each entry
    entries: Ints  # for each key, the term and how it differs from the key

    @classmethod
    def of(cls, terms: list[str], language: str, earlier: "FormIndex | None" = None) -> "FormIndex":
        """An `earlier` index only makes this faster."""
        earlier = earlier or cls(language, [], *_entries([], language))
        moved, added = renumbering(earlier.terms, terms)
        keys, entries = _entries([terms[at] for at in added.tolist()], language, are_terms=True)
        entries[:, 0] = added[entries[:, 0]]
        old = np.column_stack([moved[earlier.entries[:, 0]], earlier.entries[:, 1]])
        kept = old[:, 0] >= 0
        keys = np.concatenate([earlier.keys[kept], keys])
        order = np.argsort(keys, kind="stable")
        return cls(language, terms, keys[order], np.concatenate([old[kept], entries])[order])

    def keys_of(self, words: Sequence[str]) -> tuple[Ints, Ints]:
        return _entries(words, self.language)

    def find(self, word_keys: tuple[Ints, Ints]) -> tuple[Ints, Ints, Ints]:
        """Words, their terms, and the differences. A pair may occur several times."""
        keys, asked = word_keys
        starts = np.searchsorted(self.keys, keys)
        key, entry = spans(starts, np.searchsorted(self.keys, keys, "right") - starts)
        (word, ours), (term, theirs) = asked[key].T, self.entries[entry].T
        # Words with different accents are different words.
        valid = (ours & theirs & FormDifference.ACCENTS) == 0
        return word[valid], term[valid], (ours | theirs)[valid]


def _entries(words: Sequence[str], language: str, *, are_terms: bool = False) -> tuple[Ints, Ints]:
    hashes = bytearray()
    entries: list[int] = []
    for keys, owners, difference in _keys(words, language, are_terms):
        for key, bare, owner in zip(keys, unaccented(keys), owners, strict=True):
            hashes += blake2b(key.encode(), digest_size=8).digest()
            entries += owner, difference
            if bare != key:
                hashes += blake2b(bare.encode(), digest_size=8).digest()
                entries += owner, difference | FormDifference.ACCENTS
    return np.frombuffer(hashes, np.int64), np.array(entries, np.int32).reshape(-1, 2)


def _keys(
    words: Sequence[str], language: str, are_terms: bool
) -> Iterator[tuple[list[str], Sequence[int], int]]:
    spelt = standard([joined(word) for word in words], language)
    every, listed = range(len(words)), shortest_lemmas(spelt, language)
    yield spelt, every, 0
    inflected = [at for at in every if listed[at] != spelt[at]]
    yield [listed[at] for at in inflected], inflected, FormDifference.INFLECTION
    # The hyphen keeps the stem of `general` apart from the word `gener`.
    yield [f"{stem}-" for stem in stems(spelt, language)], every, FormDifference.DERIVATION
    ending = _LONGEST_ENDING_IN_A_TEXT if are_terms else _LONGEST_ENDING_IN_A_QUERY
    cut = [(f"{stem}-", at) for at in every for stem in possible_stems(spelt[at], language, ending)]
    yield [stem for stem, _ in cut], [at for _, at in cut], FormDifference.DERIVATION
    if are_terms:
        found = [(part, at) for at in every for part in compound_parts(listed[at], language)]
        yield [part for part, _ in found], [at for _, at in found], FormDifference.COMPOUND
