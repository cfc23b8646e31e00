"""Whole commands on 1.2 million generated documents and 300,000 concepts, and on a tenth."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import kosgraph
from benchmarks.harness import Bench, Row, run, seconds

DOCUMENTS, CONCEPTS, WORDS = 1_200_000, 300_000, 500_000
WORDS_A_DOCUMENT = 13
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
# A child starts from its parent's peak, so a small process stands in between.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def word(rank: int) -> str:
    rest, last = divmod(rank, len(SYLLABLES))
    return (word(rest) if rest else "") + SYLLABLES[last]


def write_corpus(path: Path, words: list[str], documents: int, seed: int) -> None:
    """Zipf's law: the word of rank r is drawn in proportion to 1/r."""
    cumulative = np.cumsum(1 / np.arange(1, len(words) + 1))
    draw = np.random.default_rng(seed)
    with path.open("w") as file:
        for start in range(0, documents, 10_000):
            chance = draw.random((min(10_000, documents - start), WORDS_A_DOCUMENT))
            for number, ranks in enumerate(
                cumulative.searchsorted(chance * cumulative[-1]).tolist()
            ):
                text = " ".join([words[rank] for rank in ranks])
                file.write(json.dumps({"id": f"d{start + number}", "text": text}) + "\n")


def write_vocabulary(path: Path, words: list[str], concepts: int, version: int) -> None:
    """A tree with eight children to a parent. Each version relabels one concept in a hundred."""
    with path.open("w") as file:
        file.write("@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:c:> .\n")
        for n in range(concepts):
            own = words[(2000 + n + version * (n % 100 == 0)) % len(words)]
            label = own if n % 10 == 0 else f"{words[n % 997]} {own}"
            parent = f"; s:broader :c{n // 8}" if n >= 8 else ""
            file.write(
                f':c{n} a s:Concept; s:prefLabel "{label}"@en, "{label[::-1]}"@de{parent} .\n'
            )


def command(line: str, folder: Path) -> tuple[float, str]:
    """A whole command's seconds and peak memory."""
    start = time.perf_counter()
    peak = int(
        run(
            sys.executable,
            "-c",
            PEAK_MEMORY,
            sys.executable,
            "-m",
            "kosgraph",
            *line.split(),
            cwd=folder,
        )
    )
    return time.perf_counter() - start, f"{peak >> (20 if sys.platform == 'darwin' else 10):,} MB"


def life_cycle(bench: Bench, divisor: int) -> Iterator[tuple[str, tuple[float, str]]]:
    folder, words = bench.scratch, list(map(word, range(WORDS // divisor)))
    write_corpus(folder / "all.jsonl", words, DOCUMENTS // divisor, seed=0)
    write_corpus(folder / "some.jsonl", words, DOCUMENTS // divisor // 100, seed=1)
    for version in (0, 1):
        write_vocabulary(folder / f"v{version}.ttl", words, CONCEPTS // divisor, version)
    query, corpus = f"{words[50]},{words[3000]}", bench.kg.corpus("big")

    def timed(*lines: str) -> Iterator[tuple[str, tuple[float, str]]]:
        for line in lines:
            name, _, arguments = line.partition(": ")
            yield name, command(arguments, folder)

    yield from timed(
        "Load the vocabulary: vocab load big v0.ttl",
        "Load the corpus: corpus load big all.jsonl --lang en --vocab big",
        f"The first search: search {query} --corpus big --lang en",
        f"A later search: search {query} --corpus big --lang en",
        f"`nearest`: nearest {words[50]} --corpus big",
    )
    corpus.search(query, lang="en")
    yield "A search from Python", (seconds(lambda: corpus.search(query, lang="en"), 5), "")
    for name, target in {
        "one added document": corpus,
        "a write elsewhere": bench.kg.corpus("other"),
    }.items():
        target.add([f"{query} {divisor}"], lang="en")
        yield f"The same after {name}", (seconds(lambda: corpus.search(query, lang="en")), "")
    yield from timed(
        "Replace 1% of the documents: corpus load big some.jsonl --lang en",
        "Relabel 1% of the concepts: vocab load big v1.ttl",
        "Export the corpus: corpus export big -o out.jsonl",
        "Export the vocabulary: vocab export big -o out.nt",
        "Drop the corpus: corpus drop big --yes",
        "Drop the vocabulary: vocab drop big --yes",
    )


def footprint(folder: Path) -> Row:
    """In a database of its own, which is stopped first so that all of it is on the disk."""
    home, words = folder / "sized", list(map(word, range(WORDS // 10)))
    write_corpus(folder / "all.jsonl", words, DOCUMENTS // 10, seed=0)
    try:
        with kosgraph.connect(home=home) as kg:
            taken = seconds(lambda: kg.corpus("sized").load(folder / "all.jsonl", lang="en"))
            edges = kg.corpus("sized").show().memberships
    finally:
        kosgraph.Database(home).stop()
    store, snapshot = (
        sum(file.stat().st_size for file in (home / part).rglob("*") if file.is_file()) / edges
        for part in ("neo4j/store/databases/neo4j", "cache")
    )
    check = f"{edges:,} edges; {store:.0f} bytes each in Neo4j and {snapshot:.0f} in the snapshot"
    return Row("Load a tenth into a new database", taken, check=check)


def rows(bench: Bench) -> Iterator[Row]:
    tenth = dict(life_cycle(bench, 10))
    for work, (taken, memory) in life_cycle(bench, 1):
        small = tenth[work][0]
        yield Row(
            work,
            taken,
            check=f"{taken / small:.1f} times a tenth's {small:.3g} s; {memory}".rstrip("; "),
        )
    yield footprint(bench.scratch)
