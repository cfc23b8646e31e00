"""Keep the garbage collector from slowing down work on millions of tuples."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_YOUNG_OBJECTS = 100_000
_NEVER = 1 << 30


@contextmanager
def in_bulk() -> Iterator[None]:
    """Collect garbage rarely, and skip full collections, until the work is done.

    Python schedules full collections by its count of long-lived objects, which omits tuples of
    strings. It would therefore scan a growing set of facts again and again.
    """
    before = gc.get_threshold()
    gc.set_threshold(max(before[0], _YOUNG_OBJECTS), before[1], _NEVER)
    try:
        yield
    finally:
        if before[2] != _NEVER:  # else an outer call or another thread will restore it
            gc.set_threshold(*before)
