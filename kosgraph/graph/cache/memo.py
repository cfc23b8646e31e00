"""Values that are built once and kept in memory."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kosgraph import deadline
from kosgraph.graph.cache.activity import activity

T = TypeVar("T")

_SECONDS_BETWEEN_CHECKS = 0.1


@dataclass(eq=False)
class Slot:
    """One value. The last three fields are filled in when it is measured."""

    value: Any
    version: str
    unsaved_changes: int = 0
    used: float = field(default_factory=time.time)
    size: int | None = None
    holds: set[int] = field(default_factory=set)  # the ids of other cached values
    memos: list["Memo"] = field(default_factory=list)


class Memo:
    """Values by key, in one version each. Threads that need the same value share one build.

    A cached value may have a memo of its own. The values in it count against the cache's budget
    and are evicted one by one. A pickled memo arrives empty.
    """

    def __init__(self) -> None:
        self.slots: dict[Hashable, Slot] = {}

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()

    def get(self, key: Hashable, build: Callable[[], T], version: str = "") -> T:
        slot = self._current(key, version)
        if slot is None:
            slot = self.slot(key, version, lambda: Slot(build(), version))
        value: T = slot.value
        return value

    def slot(self, key: Hashable, version: str, build: Callable[[], Slot]) -> Slot:
        """Like `get`, for a caller that fills the slot itself."""
        while not (slot := self._current(key, version)):
            finished = threading.Event()
            running = activity.builds_running.setdefault((self, key), finished)
            if running is not finished:
                while not running.wait(_SECONDS_BETWEEN_CHECKS):
                    deadline.check()
                continue
            try:
                with activity.building():
                    slot = self._current(key, version) or build()
                    activity.note_use(slot)
                    self.slots[key] = slot
                return slot
            finally:
                activity.builds_running.pop((self, key), None)
                finished.set()
        return slot

    def _current(self, key: Hashable, version: str) -> Slot | None:
        slot = self.slots.get(key)
        if slot is None or slot.version != version:
            return None
        slot.used = time.time()
        activity.note_use(slot)
        return slot
