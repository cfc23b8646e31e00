"""Test whether one concept is a descendant of another, without listing all such pairs.

A chain of n levels has n²/2 pairs. Instead, concepts are numbered in post-order, so the descendants
of a concept are one range of numbers, or a few ranges if concepts have several parents. The
concepts of a cycle share a number.
"""

from itertools import chain

import numpy as np

from kosgraph.arrays import Ints, Mask, Sparse, sparse
from kosgraph.ontology.hierarchy import strong_components

_Ranges = list[tuple[int, int]]


class Ancestry:
    def __init__(self, broader: Sparse) -> None:
        """`broader` is concepts × their parents."""
        component = strong_components(broader) if broader.shape[0] else np.empty(0, np.int32)
        count = int(component.max(initial=-1)) + 1
        child, parent = (component[ends] for ends in broader.nonzero())
        apart = child != parent
        numbers, ranges = _numbered(sparse(parent[apart], child[apart], (count, count)))
        self._number, self._count = np.array(numbers, np.int64)[component], count
        # All ranges in one sorted array: those of the number n are shifted by n × count.
        lengths = np.array([2 * len(some) for some in ranges], np.int64)
        bounds = np.fromiter(chain.from_iterable(chain.from_iterable(ranges)), np.int64)
        self._bounds = bounds + np.repeat(np.arange(count) * count, lengths)
        self._first_bound = np.append(0, np.cumsum(lengths))
        self._by_number = np.argsort(self._number, kind="stable")
        self._first_concept = np.searchsorted(self._number[self._by_number], np.arange(count + 1))

    def is_under(self, lower: Ints | int, upper: Ints | int) -> Mask:
        """Whether `lower` is `upper` or one of its descendants. Arrays broadcast."""
        places = self._number[upper] * self._count + self._number[lower]
        return np.asarray(np.searchsorted(self._bounds, places, side="right") % 2 == 1)

    def below(self, concept: int) -> Ints:
        """The concept and all its descendants, in no particular order."""
        number = self._number[concept]
        bounds = self._bounds[self._first_bound[number] : self._first_bound[number + 1]]
        spans = self._first_concept[bounds - number * self._count].reshape(-1, 2)
        return np.concatenate([self._by_number[start:stop] for start, stop in spans])


def _numbered(narrower: Sparse) -> tuple[list[int], list[_Ranges]]:
    """For a graph without cycles: each node's number, and for each number the ranges under it."""
    offsets, children = narrower.indptr.tolist(), narrower.indices.tolist()
    numbers, entered = [-1] * narrower.shape[0], [False] * narrower.shape[0]
    ranges: list[_Ranges] = []
    waiting = np.setdiff1d(np.arange(narrower.shape[0]), narrower.indices).tolist()
    while waiting:
        node = waiting[-1]
        below = children[offsets[node] : offsets[node + 1]]
        if not entered[node]:
            entered[node] = True
            waiting += (child for child in below if not entered[child])
        elif numbers[waiting.pop()] < 0:
            number = numbers[node] = len(ranges)
            inherited = (span for child in below for span in ranges[numbers[child]])
            ranges.append(_joined([*inherited, (number, number + 1)]))
    return numbers, ranges


def _joined(ranges: _Ranges) -> _Ranges:
    joined: _Ranges = []
    for start, stop in sorted(ranges):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined
