"""Time every command, its Python call and every endpoint, on a small and on a large input.

The small one is the demo's files. The large one is 50,000 library titles with their YSO subjects,
the STW thesaurus and two word spaces: a mixture that no other suite uses.
"""

import csv
import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import chdir, nullcontext
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import httpx
import numpy as np

from benchmarks import operation_list as listed
from benchmarks.harness import Bench, Row, duration, seconds
from benchmarks.serving import served
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.service.cli import kosgraph as command_line
from kosgraph.text.words import words

_TITLES, _FEW = 50_000, 5000
_TOKEN = "a-token-for-this-benchmark"

# For each piece of work: its seconds by each way of asking.
Times = dict[str, dict[str, float]]


def rows(bench: Bench) -> Iterator[Row]:
    small, large = (measured(bench, write_input) for write_input in (small_input, large_input))
    for work, times in large.items():
        (way, first), *others = times.items()
        notes = [way, *(f"{way} {duration(taken)}" for way, taken in others)]
        on_small = ", ".join(f"{way} {duration(taken)}" for way, taken in small[work].items())
        yield Row(f"`{work}`", first, check=f"{', '.join(notes)}; small: {on_small}")


def measured(bench: Bench, write_input) -> Times:
    folder = bench.scratch / write_input.__name__
    folder.mkdir()
    times: Times = {}

    def once(way: str, run, lines: list[str]) -> None:
        for line in lines:
            times.setdefault(line, {})[way] = seconds(partial(run, line))

    with chdir(folder):
        write_input(bench)
        write_questions()
        once("command", as_command, listed.LOADS)
        times |= questions(bench)
        once("command", as_command, listed.SERVER + listed.CHANGES)
        once("Python", partial(in_python, bench), listed.LOADS + listed.CHANGES)
    return times


def questions(bench: Bench) -> Times:
    times: Times = {}
    headers = {"Authorization": f"Bearer {_TOKEN}"}
    with (
        served(bench.scratch / "serve.log", KOSGRAPH_TOKEN=_TOKEN) as url,
        httpx.Client(base_url=url, headers=headers, timeout=None) as client,
    ):
        for one in listed.QUESTIONS:
            found = {}
            if one.request:
                found["HTTP"], found["the first time"] = warm_and_cold(partial(ask, client, one))
            if one.command:
                in_process, _ = warm_and_cold(partial(in_python, bench, one.command))
                whole = seconds(partial(as_command, one.command))
                found = {"command": whole, "Python": in_process, **found}
            times[(one.command or one.request).replace(listed.TEXT, "…")] = found
        for one in listed.WRITES:
            times[f"{one.request}, among writes"] = {"HTTP": seconds(partial(ask, client, one))}
    return times


def warm_and_cold(work) -> tuple[float, float]:
    first = seconds(work)
    return seconds(work, 1 if first > 0.5 else 5), first


def as_command(line: str) -> None:
    command = [sys.executable, "-m", "kosgraph", *shlex.split(line)]
    done = subprocess.run(command, capture_output=True, text=True)
    # `vocab check` exits with 1 when it finds faults.
    if done.returncode and not done.stdout:
        raise RuntimeError(f"{line} failed:\n{done.stderr[-2000:]}")


def in_python(bench: Bench, line: str) -> None:
    """The command's one call of the API, on an open connection and with nothing printed."""
    with (
        patch("kosgraph.service.api.connection.connect", lambda: nullcontext(bench.kg)),
        patch("kosgraph.display.show", lambda _: None),
    ):
        command_line.main(shlex.split(line), standalone_mode=False)


def ask(client: httpx.Client, operation: listed.Operation) -> None:
    method, path = operation.request.split()
    carrier = {"GET": "params", "FORM": "data"}.get(method, "json")
    answer = client.request(method.replace("FORM", "POST"), path, **{carrier: operation.asked})
    if answer.is_error:
        raise RuntimeError(f"{operation.request} failed: {answer.text}")


def small_input(bench: Bench) -> None:
    demo, vocabulary = files("kosgraph.service.demo"), bench.kg.vocabulary("source")
    shutil.copy(demo / "vocabulary.ttl", "thesaurus.rdf")
    vocabulary.load("thesaurus.rdf")
    vocabulary.export("subjects.csv")
    vocabulary.drop(confirm=True)
    documents = list(read_documents([demo / "documents.jsonl"]))
    write_documents(documents)
    keys = sorted({word for one in documents for word in words(one.text)})
    for seed, lang in enumerate(("en", "de")):
        vectors = np.random.default_rng(seed).normal(size=(len(keys), 24))
        lines = (" ".join([key, *map(str, row)]) for key, row in zip(keys, vectors, strict=True))
        Path(f"{lang}.vec").write_text("\n".join(lines), encoding="utf-8")


def large_input(bench: Bench) -> None:
    """Compressed files keep these names: their content tells."""
    yso = bench.data / "subjects" / "yso"
    shutil.copy(bench.data / "vocabularies" / "stw-9.16.ttl.gz", "thesaurus.rdf")
    for lang in "en", "de":
        shutil.copy(bench.data / "vectors" / f"{lang}-300.vec.gz", f"{lang}.vec")
    shutil.copy(yso / "yso-2017-en.tsv.gz", "subjects.csv")
    write_documents(list(islice(read_documents([yso / "titles-en-train.tsv.gz"]), _TITLES)))


def write_documents(documents: list) -> None:
    records = [
        {"id": number, "text": one.text, "subjects": one.subjects, "part": number % 10}
        for number, one in enumerate(documents)
    ]
    write_json_lines("texts.jsonl", records)
    write_json_lines("few.jsonl", records[:_FEW])


def write_questions() -> None:
    write_json_lines("labelled.jsonl", listed.LABELLED)
    write_json_lines("assigned.jsonl", listed.ASSIGNED)
    tables = {
        "values.csv": [["gold", 1], ["wheat", 0]],
        "rated.csv": listed.RATED,
        "pairs.csv": [["first", "second"], *listed.PAIRS],
        "pins.csv": [["concept", "exemplar"], ["drought", "rain"]],
        "distances.csv": [["", "a", "b"], ["a", 0, 1], ["b", 1, 0]],
        "matrix.csv": [["", "a", "b"], ["a", 1, 0], ["b", 0, 1]],
        "queries.txt": [[word] for word in listed.WORDS * 25],
        "qrels.txt": [[1, 1, 1]],
    }
    for name, table in tables.items():
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(table)


def write_json_lines(name: str, records: Iterable[dict]) -> None:
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
