"""Let a forked child, such as a worker of multiprocessing or gunicorn, use its parent's objects."""

import ctypes
import os
from typing import Protocol
from weakref import WeakSet


class Forkable(Protocol):
    def after_fork(self) -> None:
        """Replace whatever is shared with the parent process."""


notified: WeakSet[Forkable] = WeakSet()


def never_finalise(inherited: object) -> None:
    """Keep an object alive even at exit: its destructor would close the parent's sockets."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


def _notify() -> None:
    for one in list(notified):
        one.after_fork()


if hasattr(os, "register_at_fork"):  # Windows cannot fork
    os.register_at_fork(after_in_child=_notify)
