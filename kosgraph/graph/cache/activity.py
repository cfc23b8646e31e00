"""Track which values are being built, and which ones the latest API calls used.

Values used by the last few calls that built something are never evicted. A query that needs more
than the budget therefore keeps its values instead of rebuilding them every time.
"""

import threading
import time
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

# More than one, because some calls of the API probe more than once.
_CALLS_PROTECTED = 3


@dataclass(eq=False)
class _Call:
    started: float = field(default_factory=time.time)
    slots: set[int] = field(default_factory=set)  # ids, which keep no value alive


_call: ContextVar[_Call | None] = ContextVar("call", default=None)
_is_building = ContextVar("is_building", default=False)


class Activity:
    def __init__(self) -> None:
        self.builds_running: dict[Hashable, threading.Event] = {}
        self.builds_finished = 0
        self._protected: deque[_Call] = deque(maxlen=_CALLS_PROTECTED)

    def begin_call(self) -> bool:
        """False inside a build, whose probes belong to the call that started it."""
        if _is_building.get():
            return False
        _call.set(_Call())
        return True

    def note_use(self, slot: object) -> None:
        if call := _call.get():
            call.slots.add(id(slot))

    @contextmanager
    def building(self) -> Iterator[None]:
        token = _is_building.set(True)
        try:
            yield
        finally:
            _is_building.reset(token)
            self.builds_finished += 1
            if (call := _call.get()) and call not in self._protected.copy():
                self._protected.append(call)

    def protected_slots(self) -> set[int]:
        return set[int]().union(*(call.slots for call in self._protected.copy()))

    def protected_since(self) -> float:
        """For files, which are read and written only by calls that build something."""
        calls = [*self._protected.copy(), _call.get() or _Call()]
        return min(call.started for call in calls)


activity = Activity()
