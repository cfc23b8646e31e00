"""What every benchmark needs: a scratch database, the data, peers' environments and a clock."""

import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

import kosgraph


@dataclass(frozen=True)
class Row:
    """Seconds for the same work. `goal` is the ratio aimed at; `check` says how answers compare."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    goal: float | None = None
    check: str = ""


@dataclass(frozen=True)
class Bench:
    """A running, empty, private server; commands reach the same one."""

    kg: kosgraph.Connection
    data: Path
    scratch: Path

    def command(self, *arguments: object) -> str:
        return run(sys.executable, "-m", "kosgraph", *arguments)


def peer_environment(name: str, *requirements: str) -> Path:
    """The bin folder of a peer's own environment, which is installed once."""
    folder = platformdirs.user_cache_path("kosgraph") / "peers" / name
    marker = folder / "requirements.txt"
    if not marker.exists() or marker.read_text().split() != list(requirements):
        venv.create(folder, with_pip=True, clear=True)
        run(folder / "bin" / "python", "-m", "pip", "install", "--quiet", *requirements)
        marker.write_text("\n".join(requirements))
    return folder / "bin"


def run(*command: object, cwd: Path | None = None) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def seconds(work: Callable[[], object], repeat: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
