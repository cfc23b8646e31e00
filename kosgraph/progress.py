"""Progress of long work: a bar on a terminal, and an occasional log line anywhere else."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from kosgraph import deadline

log = logging.getLogger("kosgraph")

Advance = Callable[[int], None]

_SECONDS_BEFORE_A_BAR = 0.3
_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done. Quick work shows nothing.

    That function also stops the work if a request's deadline has passed.
    """
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    display = (_ProgressBar if on_terminal else _ProgressLines)(description, total)
    try:
        yield display.advance
    finally:
        display.close()


class _ProgressLines:
    def __init__(self, description: str, total: int | None) -> None:
        self.description, self.total, self.done = description, total, 0
        self.started = self.shown = time.monotonic()

    def advance(self, amount: int) -> None:
        deadline.check()
        self.done += amount
        self.show(time.monotonic())

    def show(self, now: float) -> None:
        if now - self.shown < _SECONDS_BETWEEN_LINES:
            return
        self.shown = now
        if self.total and self.done:
            seconds = (now - self.started) * max(self.total - self.done, 0) / self.done
            left = timedelta(seconds=round(seconds))
            log.info(f"{self.description}: {self.done:,} of {self.total:,}, {left} left")
        else:
            log.info(f"{self.description}: {self.done:,}")

    def close(self) -> None:
        pass


class _ProgressBar(_ProgressLines):
    _update: Callable[[], None] | None = None
    _stop: Callable[[], None] | None = None

    def show(self, now: float) -> None:
        if self._update:
            self._update()
        elif now - self.started > _SECONDS_BEFORE_A_BAR:
            self._open()

    def _open(self) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        row = bar.add_task(self.description, total=self.total, completed=self.done)
        bar.start()
        self._update, self._stop = lambda: bar.update(row, completed=self.done), bar.stop

    def close(self) -> None:
        if self._stop:
            self._stop()
