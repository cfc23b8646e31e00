"""A sorted list of one language's words with their stems. It can be updated incrementally."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from kosgraph.arrays import Ints, Sparse, position, positions, sparse
from kosgraph.text.stems import stems


@dataclass(frozen=True)
class Lexicon:
    language: str
    words: list[str]
    stems: list[str]  # sorted
    stem_of: Ints  # for each word

    @classmethod
    def of(cls, words: list[str], language: str, earlier: "Lexicon | None" = None) -> "Lexicon":
        """`words` are sorted and distinct. An `earlier` lexicon only makes this faster."""
        earlier = earlier or cls(language, [], [], np.empty(0, np.int32))
        moved, added = renumbering(earlier.words, words)
        kept = moved >= 0
        used = np.bincount(earlier.stem_of[kept], minlength=len(earlier.stems)) > 0
        staying = list(compress(earlier.stems, used.tolist()))
        fresh = stems([words[at] for at in added.tolist()], language)
        new = [stem for stem in dict.fromkeys(fresh) if position(staying, stem) is None]
        all_stems = sorted(staying + new)
        stem_of = np.empty(len(words), np.int32)
        stem_of[moved[kept]] = renumbering(earlier.stems, all_stems)[0][earlier.stem_of[kept]]
        stem_of[added] = positions(all_stems, fresh)
        return cls(language, words, all_stems, stem_of)

    @cached_property
    def members(self) -> Sparse:
        """Stems × their words."""
        return sparse(self.stem_of, np.arange(len(self.words)), (len(self.stems), len(self.words)))

    def find(self, words: Sequence[str]) -> Ints:
        """The stem that each word would have in this language; -1 if no word here has it."""
        return positions(self.stems, stems(words, self.language))


def renumbering(old: list[str], new: list[str]) -> tuple[Ints, Ints]:
    """Where each old name is in the new sorted list (-1 if gone), and where the added ones are.

    Whole ranges are compared at once, so a few changes among a million names are found quickly.
    """
    moved = np.full(len(old), -1, np.int32)
    ranges = [(0, len(old), 0, len(new))]
    while ranges:
        start, stop, first, last = ranges.pop()
        if stop - start == last - first and old[start:stop] == new[first:last]:
            moved[start:stop] = np.arange(first, last)
        elif start < stop and first < last:
            middle = (start + stop) // 2
            cut = bisect_left(new, old[middle], first, last)
            stays = cut < last and new[cut] == old[middle]
            moved[middle] = cut if stays else -1
            ranges += [(start, middle, first, cut), (middle + 1, stop, cut + stays, last)]
    added = np.ones(len(new), bool)
    added[moved[moved >= 0]] = False
    return moved, np.flatnonzero(added)
