"""`kosgraph serve` in a process of its own, on loopback. The service's tests use it too."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_START_SECONDS = 300


@contextmanager
def running(
    command: list[object], log: Path, cwd: Path | None = None, **variables: str
) -> Iterator[str]:
    """Run a server until the block ends. Yields the first loopback URL that it prints."""
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_TOKEN")}
    with log.open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=output,
            cwd=cwd,
            env=inherited | variables,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not (url := re.search(r"http://127\.0\.0\.1:\d+(?=\D)", log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)
        yield url[0]
    finally:
        process.terminate()
        process.wait()


@contextmanager
def served(log: Path, **variables: str) -> Iterator[str]:
    with running([sys.executable, "-m", "kosgraph", "serve", "--port", 0], log, **variables) as url:
        yield url
