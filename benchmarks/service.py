"""Annif's REST API as served by kosgraph and by Annif, with one client taking turns at both."""

import json
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

from benchmarks.annif import TFIDF, Annif
from benchmarks.harness import Bench, Row
from benchmarks.serving import running, served
from benchmarks.subjects import titles_of
from kosgraph.arrays import batches

_NAME = "archaeology-served"
_FORM, _JSON = "application/x-www-form-urlencoded", "application/json"
# A service runs for long, so Java's compiler is given time to do its work on Neo4j.
_WARM_UP, _TITLES, _BATCH = 3000, 500, 32


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.data / "subjects" / "archaeology"
    vocabulary, documents = folder / "subjects.tsv", folder / "documents.tsv.gz"
    bench.kg.vocabulary(_NAME).load(vocabulary, lang="fi")
    bench.kg.corpus(_NAME).load(documents, lang="fi", vocab=_NAME)
    annif = Annif.set_up(bench.scratch / "served-tfidf", vocabulary, "fi", TFIDF)
    annif.train(documents)

    titles = titles_of(documents)
    forms = [urlencode({"text": title}) for title in titles]
    full_texts = [urlencode({"text": f.read_text()}) for f in sorted(folder.glob("fulltext/*.txt"))]
    bodies = [
        json.dumps({"documents": [{"text": title} for title in some]})
        for some in batches(titles[: 100 * _BATCH], _BATCH)
    ]
    command = [annif.program, "run", "--host", "127.0.0.1", "--port", 0]
    with (
        served(bench.scratch / "serve.log") as ours,
        running(command, bench.scratch / "annif.log", annif.folder) as theirs,
        closing(HTTPConnection(ours.removeprefix("http://"))) as to_us,
        closing(HTTPConnection(theirs.removeprefix("http://"))) as to_them,
    ):
        servers = {f"{_NAME}:{_NAME}-fi": to_us, annif.project: to_them}
        medians(servers, "suggest", _FORM, forms[-_WARM_UP:])
        peer = "Annif's tfidf"
        us, them = medians(servers, "suggest", _FORM, forms[:_TITLES])
        yield Row("`/v1` suggest for one title", us, peer, them, 2)
        us, them = medians(servers, "suggest", _FORM, full_texts)
        yield Row("`/v1` suggest for one full text", us, peer, them, 2)
        us, them = medians(servers, "suggest-batch", _JSON, bodies)
        rates = f"{_BATCH / us:,.0f} and {_BATCH / them:,.0f} documents a second"
        yield Row(f"`/v1` suggest-batch for {_BATCH} titles", us, peer, them, 2, rates)


def medians(
    servers: dict[str, HTTPConnection], call: str, media_type: str, bodies: list[str]
) -> list[float]:
    """Each project's median seconds. They alternate, so that a busy machine slows both alike."""
    times: dict[str, list[float]] = {project: [] for project in servers}
    for body in bodies:
        for project, server in servers.items():
            path, start = f"/v1/projects/{project}/{call}", time.perf_counter()
            server.request("POST", path, body.encode(), {"Content-Type": media_type})
            response = server.getresponse()
            answer = response.read()
            times[project].append(time.perf_counter() - start)
            if response.status != 200:
                raise RuntimeError(f"{path} answered {response.status}: {answer[:500]!r}")
    return [statistics.median(seconds) for seconds in times.values()]
