"""Breadth-first search in graphs that may have cycles."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from kosgraph.arrays import Sparse, columns_of

T = TypeVar("T")


def reachable(start: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """The start nodes and all nodes that they lead to, each with its distance in steps."""
    steps = dict.fromkeys(start, 0)
    queue = list(steps)
    for node in queue:
        for other in neighbours(node):
            if other not in steps:
                steps[other] = steps[node] + 1
                queue.append(other)
    return steps


def steps_along(links: Sparse, start: Iterable[int]) -> dict[int, int]:
    """Like `reachable`, for a matrix in which each row contains a node's neighbours."""
    return reachable(start, lambda node: columns_of(links, node).tolist())
