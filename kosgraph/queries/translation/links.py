"""Weighted links between numbered items. Plain arrays are faster than small sparse matrices."""

from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, Sparse


class Links(NamedTuple):
    start: Ints
    end: Ints
    weight: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> "Links":
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        return cls(rows, matrix.indices, matrix.data)

    @classmethod
    def exact(cls, ends: Ints) -> "Links":
        """Link each position `i` to `ends[i]` with weight 1, unless `ends[i]` is -1."""
        found = np.flatnonzero(ends >= 0)
        return cls(found, ends[found], np.ones(len(found)))

    @classmethod
    def joined(cls, *parts: "Links") -> "Links":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, chosen: Mask | Ints) -> "Links":
        return Links(self.start[chosen], self.end[chosen], self.weight[chosen])

    def pairs(self) -> Ints:
        """A number for each link that sorts by start and then by end."""
        return self.start.astype(np.int64) << 32 | self.end

    def strongest(self) -> Ints:
        """The index of the strongest link for each (start, end), in the order of `pairs`."""
        pairs = self.pairs()
        order = np.lexsort((-self.weight, pairs))
        return order[np.flatnonzero(np.diff(pairs[order], prepend=-1))]

    def peaks(self, starts: int) -> Floats:
        """The weight of the strongest link from each start."""
        peaks = np.zeros(starts)
        np.maximum.at(peaks, self.start, self.weight)
        return peaks

    def distinct(self) -> "Links":
        return self.only(self.strongest())

    def summed(self) -> tuple["Links", Ints]:
        """One link for each (start, end) with the sum of their weights, and `strongest`."""
        best, pairs = self.strongest(), self.pairs()
        totals = np.bincount(np.searchsorted(pairs[best], pairs), self.weight).astype(float)
        return self.only(best)._replace(weight=totals), best

    def ending_at(self, ends: Ints) -> "Links":
        """Replace each end by its entry in `ends`."""
        return self._replace(end=ends[self.end])

    def scaled(self, factors: Floats) -> "Links":
        """Multiply each weight by the factor of its start."""
        return self._replace(weight=self.weight * factors[self.start])

    def starting_at(self, starts: Ints) -> tuple[Ints, Ints]:
        """For each sorted link from one of `starts`: its index in `starts`, and its own index."""
        first = np.searchsorted(self.start, starts)
        return spans(first, np.searchsorted(self.start, starts, "right") - first)


def shares(values: Floats, groups: Ints) -> Floats:
    """Each value's share of the sum of its group."""
    return values / (np.bincount(groups, values)[groups] + 1e-9)


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For every position in the spans: the number of its span, and the position itself."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(lengths) - lengths))[owner]


def cells_of(matrix: Sparse, rows: Ints) -> tuple[Ints, Ints]:
    """For each cell of these rows: its index in `rows`, and its index in the matrix's data."""
    starts = matrix.indptr[rows]
    return spans(starts, matrix.indptr[rows + 1] - starts)
