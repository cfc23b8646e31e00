"""`python -m benchmarks [SUITE…]` times kosgraph beside its peers, and prints Markdown rows.

A suite is a module of this package with a function `rows(bench)`. Each runs in a process and a
database of its own.
"""

import os
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import kosgraph
from benchmarks.harness import Bench, Row, duration

SUITES = (
    "corpus",
    "sets",
    "search",
    "spaces",
    "vocabulary",
    "subjects",
    "service",
    "operations",
    "scale",
)
DATA = Path(os.environ.get("KOSGRAPH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def markdown(row: Row) -> str:
    cells = [row.work, duration(row.ours), row.peer, "", "", "", row.check]
    if row.theirs is not None:
        ratio = row.theirs / row.ours
        cells[3:5] = duration(row.theirs), f"{ratio:,.1f}×"
        if row.goal:
            cells[5] = f"{row.goal:.2g}×" + ("" if ratio >= row.goal else ", missed")
    return f"| {' | '.join(cells)} |"


def run_suite(name: str) -> None:
    with TemporaryDirectory() as scratch:
        os.environ.pop("KOSGRAPH_NEO4J_URI", None)
        os.environ["KOSGRAPH_HOME"] = f"{scratch}/home"
        database = kosgraph.Database()
        try:
            database.start()
            with kosgraph.connect() as kg:
                for row in import_module(f"benchmarks.{name}").rows(Bench(kg, DATA, Path(scratch))):
                    print(markdown(row), flush=True)
        finally:
            database.stop()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    print(f"| Peak memory of the {name} suite's Python process | {megabytes:,} MB | | | | | |")


if __name__ == "__main__":
    suites = sys.argv[1:] or SUITES
    if len(suites) == 1:
        run_suite(suites[0])
    else:
        print("| Work | kosgraph | Peer | Peer's time | Ratio | Goal | Check |", flush=True)
        print("|---|--:|---|--:|--:|--:|---|", flush=True)
        runs = [subprocess.run([sys.executable, "-m", "benchmarks", name]) for name in suites]
        sys.exit(any(run.returncode for run in runs))
