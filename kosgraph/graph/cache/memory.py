"""Keep the cached values in memory within a budget, by evicting the least recently used.

Values grow after they are built, and some hold others. So those in use are measured again from
time to time, using a value counts as using all that it holds, and a value is evicted together
with all that hold it. Otherwise evicting it would free nothing.
"""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeAlias

from kosgraph.graph.cache.activity import activity
from kosgraph.graph.cache.memo import Memo, Slot
from kosgraph.graph.cache.sizes import Sizer

_SHARE_OF_THE_MACHINE = 0.25
_SECONDS_BETWEEN_MEASUREMENTS = 10
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_Places: TypeAlias = dict[Slot, tuple[Memo, Hashable]]


class MemoryBudget:
    def __init__(self, root: Memo, limit: float | None) -> None:
        """`limit` is in bytes. By default it follows the machine."""
        self._root, self._limit = root, limit
        self._trimming = threading.Lock()
        self._builds_seen, self._trimmed = 0, 0.0
        self.size = 0  # in bytes, after the last trim

    def after_fork(self) -> None:
        self._trimming = threading.Lock()

    def trim_if_due(self) -> None:
        is_recent = 0 <= time.time() - self._trimmed < _SECONDS_BETWEEN_MEASUREMENTS
        if self._builds_seen != activity.builds_finished or not is_recent:
            self.trim()

    def trim(self) -> None:
        trimming = self._trimming
        if not trimming.acquire(blocking=False):
            return
        try:
            self._trim()
        finally:
            trimming.release()

    def _trim(self) -> None:
        self._builds_seen = activity.builds_finished
        last_trimmed, self._trimmed = self._trimmed, time.time()
        places = self._measured(last_trimmed)
        size = sum(slot.size or 0 for slot in places)
        if size and size > (limit := self._limit or _default_limit()):
            in_use = activity.protected_slots()
            protected = set(_with_needs([slot for slot in places if id(slot) in in_use], places))
            by_use = _with_needs(sorted(places, key=lambda slot: -slot.used), places)
            for slot in reversed(by_use):
                if size > limit and slot not in protected:
                    size -= slot.size or 0
                    _evict(slot, places)
            size = sum(slot.size or 0 for slot in self._without_holders_of_evicted())
        self.size = size

    def _measured(self, used_since: float) -> _Places:
        """All slots, after measuring the new ones and those that were used since that time."""
        places = self._without_holders_of_evicted()
        cached = {id(slot.value) for slot in places}
        sizer = Sizer(self._root, cached)
        used = [slot for slot in places if slot.size is None or slot.used >= used_since]
        due = _with_needs(used, places)
        while due:
            for slot in due:
                sizer.measure(slot)
            places = self._places()  # measuring finds the memos inside values
            cached.update(id(slot.value) for slot in places)
            due = [slot for slot in places if slot.size is None]
        return places

    def _without_holders_of_evicted(self) -> _Places:
        """A value that was replaced by a newer version, or dropped, counts as evicted too."""
        while True:
            places = self._places()
            cached = {id(slot.value) for slot in places}
            holders = [slot for slot in places if not slot.holds <= cached]
            if not holders:
                return places
            for slot in holders:
                _evict(slot, places)

    def _places(self) -> _Places:
        """Every slot with its memo and its key. Those inside a value come after that value."""
        places: _Places = {}
        memos = [self._root]
        for memo in memos:
            for key, slot in memo.slots.copy().items():
                if slot not in places:
                    places[slot] = memo, key
                    memos += slot.memos
        return places


def _with_needs(slots: list[Slot], places: _Places) -> list[Slot]:
    """These slots in order, each after the values that it holds and the one that it is part of."""
    by_value = {id(slot.value): slot for slot in places}
    owners = {memo: slot for slot in places for memo in slot.memos}
    ordered: dict[Slot, None] = {}
    entered: set[Slot] = set()
    waiting = slots[::-1]
    while waiting:
        slot = waiting[-1]
        if slot in entered:
            ordered[waiting.pop()] = None
        else:
            entered.add(slot)
            needs = owners.get(places[slot][0]), *map(by_value.get, slot.holds)
            waiting += (need for need in needs if need and need not in entered)
    return list(ordered)


def _evict(slot: Slot, places: _Places) -> None:
    memo, key = places[slot]
    if memo.slots.get(key) is slot:
        memo.slots.pop(key, None)


@cache
def _default_limit() -> float:
    import psutil

    available = psutil.virtual_memory().total
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            available = min(available, int(Path(file).read_text()))
    return available * _SHARE_OF_THE_MACHINE
