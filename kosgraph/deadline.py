"""Stop a request's work when its time is up or its client has gone.

Nothing is interrupted from outside. Long work calls `check` wherever it is safe to stop, and
outside a request every function here does nothing.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from kosgraph.errors import CancelledError, TimeLimitError


class Deadline:
    """One request's time limit, counted from now. Another thread may cancel the request."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self.started = time.monotonic()
        self.cancelled = False
        self.lifted = False

    def restart(self) -> None:
        self.started = time.monotonic()

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        if self.lifted:
            return
        if self.cancelled:
            raise CancelledError("The client closed the connection before the answer was ready.")
        if time.monotonic() - self.started > self.seconds:
            raise TimeLimitError(f"The request was stopped at its limit of {self.seconds:g} s.")


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def applied(deadline: Deadline | None) -> Iterator[None]:
    """Make `check` observe this deadline in the calling thread."""
    token = _current.set(deadline)
    try:
        yield
    finally:
        _current.reset(token)


def check() -> None:
    """Raise `CancelledError` or `TimeLimitError` if the current request should stop."""
    if deadline := _current.get():
        deadline.check()


def lift() -> None:
    """Let the current request run to its end. A writer calls this once it has its lock."""
    if deadline := _current.get():
        deadline.lifted = True


@contextmanager
def paused() -> Iterator[None]:
    """Run work that later requests need as well: it is not stopped, and its time is not counted."""
    deadline, started = _current.get(), time.monotonic()
    try:
        with applied(None):
            yield
    finally:
        if deadline:
            deadline.started += time.monotonic() - started
