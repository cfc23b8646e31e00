"""Estimate the memory that a cached value takes, from samples of its large containers."""

import sys
from collections.abc import Collection, Container
from itertools import islice
from typing import Any

import numpy as np

from kosgraph.graph.cache.memo import Memo, Slot

_SAMPLE = 24
_BYTES_AN_LRU_ENTRY = 300
_MODULES_ENTERED = ("kosgraph.", "scipy.sparse.")


class Sizer:
    """Counts each object once, for the first slot in which it is found."""

    def __init__(self, root: Memo, cached: Container[int]) -> None:
        """`cached` has the ids of all cached values. Each of those counts only in its own slot."""
        self._cached, self._seen = cached, {id(root)}
        self._holds: set[int] = set()
        self._memos: list[Memo] = []

    def measure(self, slot: Slot) -> None:
        self._holds, self._memos = set(), []
        slot.size = round(self._size_of(slot.value))
        slot.holds, slot.memos = self._holds - {id(slot.value)}, self._memos

    def _size_of_part(self, part: Any) -> float:
        if id(part) in self._cached:
            self._holds.add(id(part))
            return 0
        if id(part) in self._seen:
            return 0
        self._seen.add(id(part))
        return self._size_of(part)

    def _size_of(self, value: Any) -> float:
        size = sys.getsizeof(value)
        if isinstance(value, str | int | float):
            return size
        if isinstance(value, Memo):
            self._memos.append(value)
        elif isinstance(value, np.ndarray):
            return size + self._size_of_part(value.base)
        elif isinstance(value, dict):
            return size + self._size_of_items(value.keys()) + self._size_of_items(value.values())
        elif isinstance(value, list | tuple | set | frozenset):
            return size + self._size_of_items(value)
        elif hasattr(value, "cache_info"):
            return size + int(value.cache_info().currsize) * _BYTES_AN_LRU_ENTRY
        elif type(value).__module__.startswith(_MODULES_ENTERED):
            attributes = list(getattr(value, "__dict__", {}).values())
            return size + sum(map(self._size_of_part, attributes))
        return size

    def _size_of_items(self, items: Collection[Any]) -> float:
        if isinstance(items, list | tuple):
            sample = items[:: len(items) // _SAMPLE + 1]
        else:
            sample = list(islice(items, _SAMPLE))
        return sum(map(self._size_of_part, sample)) * len(items) / max(len(sample), 1)
