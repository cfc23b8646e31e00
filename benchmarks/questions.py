"""Every kind of question as a whole command and over HTTP, on the demo and on Reuters-21578.

An endpoint is one call of the Python API, so its time is that call's plus a millisecond or two.
"""

import shlex
from collections.abc import Iterator
from functools import partial

import httpx

from benchmarks.harness import Bench, Row, duration, seconds
from benchmarks.serving import served
from kosgraph.service.demo import load_demo

WORDS = ["gold", "silver", "copper", "wheat"]
TEXT = "Drought cuts the wheat harvest and prices rise"


def questions(c: str, v: str, s: str, id_: str) -> Iterator[tuple[str, str, str, dict]]:
    """A command, and its endpoint's method, path and parameters."""
    corpus, vocab, space, words = (
        f"corpora/{c}",
        f"vocabularies/{v}",
        f"spaces/{s}",
        " ".join(WORDS),
    )
    in_corpus = {
        "measure gold silver": ("GET", "measure", {"a": "gold", "b": "silver"}),
        "measure 'the price' oil": ("GET", "measure", {"a": "the price", "b": "oil"}),
        "measure gold silver --window 10": (
            "GET",
            "measure",
            {"a": "gold", "b": "silver", "window": 10},
        ),
        "nearest gold": ("GET", "nearest", {"term": "gold"}),
        "nearest gold --by profile": ("GET", "nearest", {"term": "gold", "by": "profile"}),
        "project gold": ("POST", "project", {"sets": ["gold"]}),
        f"matrix {words}": ("POST", "matrix", {"sets": WORDS}),
        f"cohesion {words}": ("POST", "cohesion", {"lists": [WORDS]}),
        "search 'gold prices'": ("GET", "search", {"text": "gold prices"}),
        "search 'precio del oro'": ("GET", "search", {"text": "precio del oro"}),
        f"search --like {id_}": ("GET", "similar", {"id": id_}),
    }
    for line, (method, path, asked) in in_corpus.items():
        yield f"{line} --corpus {c}", method, f"{corpus}/{path}", asked
    yield f"corpus show {c}", "GET", corpus, {}
    yield f"suggest '{TEXT}' --vocab {v}", "POST", f"{vocab}/suggest", {"text": TEXT}
    yield (
        f"angles '{TEXT}' --vocab {v} --space {s}",
        "POST",
        f"{space}/angles",
        {"text": TEXT, "vocab": v},
    )
    yield f"space exemplars {s} --vocab {v}", "GET", f"{space}/exemplars", {"vocab": v}
    yield f"embed sets {words} --space {s}", "POST", f"{space}/weighted-sets", {"words": WORDS}
    yield f"axis score {s} '{TEXT}'", "POST", "scores", {"axes": [s], "texts": [TEXT]}
    yield f"vocab show {v} gold", "GET", f"{vocab}/concept", {"concept": "gold"}
    yield f"vocab find {v} drougt", "GET", f"{vocab}/find", {"query": "drougt"}
    yield f"vocab tree {v}", "GET", f"{vocab}/tree", {}
    yield f"vocab audit {v} --corpus {c}", "GET", f"{vocab}/audit", {"corpus": c}


def rows(bench: Bench) -> Iterator[Row]:
    kg, data = bench.kg, bench.data
    load_demo(kg)
    for line in (
        f"vocab load unesco {data}/vocabularies/unesco-2024.nt.gz",
        f"space load en300 {data}/vectors/en-300.vec.gz --lang en",
        f"corpus load news {data}/corpora/reuters-21578.jsonl.gz --lang en "
        "--vocab unesco --space en300",
    ):
        yield Row(f"`{' '.join(line.split()[:3])}`", seconds(partial(bench.command, *line.split())))
    for space in "demo-en", "en300":
        kg.axes.create(space, space=space, positive="gold,silver", negative="wheat,rice")

    with (
        served(bench.scratch / "log") as url,
        httpx.Client(base_url=f"{url}/api", timeout=None) as client,
    ):

        def timed(line: str, method: str, path: str, asked: dict) -> tuple[float, float, float]:
            def request() -> None:
                carried = {"params" if method == "GET" else "json": asked}
                client.request(method, path, **carried).raise_for_status()

            first = seconds(request)
            later = seconds(request, 1 if first > 2 else 9)
            return first, later, seconds(partial(bench.command, *shlex.split(line)))

        both = zip(
            questions("demo", "demo", "demo-en", "en-01"),
            questions("news", "unesco", "en300", "1"),
            strict=True,
        )
        for small, large in both:
            (_, little_http, little_command), (first, http, command) = timed(*small), timed(*large)
            note = (
                f"HTTP {duration(http)}, the first time {duration(first)}; "
                f"on the demo {duration(little_command)} and {duration(little_http)}"
            )
            yield Row(
                f"`{large[0].partition(' --corpus')[0].replace(TEXT, '…')}`", command, check=note
            )
