"""Sets of integers, stored as disjoint ranges.

One set is a sorted array of bounds: start, stop, start, stop and so on. Several sets are the rows
of a sparse matrix, which stores each range's length in the column of its start. Adjacent ranges
are not merged, so an operation never creates a range that crosses a document boundary.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kosgraph.arrays import Floats, Ints, Sparse


def bounds(starts: Ints, stops: ArrayLike) -> Ints:
    both = np.empty(2 * len(starts), np.int32)
    both[::2], both[1::2] = starts, stops
    return both


def matrix(rows: ArrayLike, starts: ArrayLike, stops: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """Build each row as the union of its ranges, which may be empty, overlapping or unsorted."""
    # Put all rows on one number line, then trim the part of each range that earlier ones cover.
    offsets = np.asarray(rows, np.int64) * shape[1]
    begins, ends = offsets + np.asarray(starts, np.int32), offsets + np.asarray(stops, np.int32)
    order = np.argsort(begins, kind="stable")
    begins, ends = begins[order], ends[order]
    begins[1:] = np.maximum(begins[1:], np.maximum.accumulate(ends)[:-1])
    kept = begins < ends
    begins, lengths = begins[kept], (ends - begins)[kept]
    firsts = np.searchsorted(begins, np.arange(shape[0] + 1) * shape[1])
    cells = lengths, begins % max(shape[1], 1), firsts
    return csr_array(tuple(part.astype(np.int32) for part in cells), shape=shape)


def combined(operator: str, a: Ints, b: Ints) -> Ints:
    """The intersection (`&`), union (`|`) or difference (`-`) of two sets."""
    points = np.union1d(a, b)
    in_a, in_b = (np.searchsorted(one, points, side="right") % 2 == 1 for one in (a, b))
    inside = np.flatnonzero({"&": in_a & in_b, "|": in_a | in_b, "-": in_a & ~in_b}[operator])
    return bounds(points[inside], points[inside + 1])


def members(starts: Ints, stops: Ints) -> Ints:
    """The numbers in these ranges."""
    lengths = stops - starts
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return np.asarray(np.arange(len(shifts)) + shifts)


def counts_within(one: Ints, starts: Ints, stops: Ints) -> Floats:
    """How many members of a set lie in each of these ranges."""
    if not len(one):
        return np.zeros(len(starts))
    lengths = one[1::2] - one[::2]
    totals = np.cumsum(lengths)
    before = bounds(totals - lengths, totals)
    return np.asarray(np.interp(stops, one, before) - np.interp(starts, one, before))
