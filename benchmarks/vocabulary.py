"""Loading and checking STW 9.06, beside rdflib-neo4j, Annif and Skosify."""

import gzip
import json
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row, peer_environment, run, seconds

_RUNS = 3

# Its documented settings: batched writes, short names, and several values as an array.
_RDFLIB_NEO4J = """
import json, sys, time
from neo4j import GraphDatabase
from rdflib import Graph
from rdflib_neo4j import HANDLE_MULTIVAL_STRATEGY, HANDLE_VOCAB_URI_STRATEGY
from rdflib_neo4j import Neo4jStore, Neo4jStoreConfig

login = json.load(sys.stdin)
with GraphDatabase.driver(login["uri"], auth=(login["user"], login["pwd"])) as driver:
    ask = lambda statement: driver.execute_query(statement).records
    ask("CREATE CONSTRAINT n10s_unique_uri FOR (r:Resource) REQUIRE r.uri IS UNIQUE")
    times = []
    for _ in range(int(sys.argv[2])):
        config = Neo4jStoreConfig(
            auth_data=login,
            batching=True,
            handle_vocab_uri_strategy=HANDLE_VOCAB_URI_STRATEGY.IGNORE,
            handle_multival_strategy=HANDLE_MULTIVAL_STRATEGY.ARRAY,
        )
        start = time.perf_counter()
        graph = Graph(store=Neo4jStore(config=config))
        graph.parse(sys.argv[1], format="ttl")
        graph.close(True)
        times.append(time.perf_counter() - start)
        [(concepts,)] = ask("MATCH (n:Resource:Concept) RETURN count(n)")
        ask("MATCH (n:Resource) DETACH DELETE n")
    ask("DROP CONSTRAINT n10s_unique_uri")
print(json.dumps({"times": times, "concepts": concepts}))
"""


def rows(bench: Bench) -> Iterator[Row]:
    file = bench.scratch / "stw.ttl"
    file.write_bytes(gzip.decompress((bench.data / "vocabularies/stw-9.06.ttl.gz").read_bytes()))
    yield _in_process(bench, file)
    yield _whole_load(bench, file)
    yield _check(bench, file)


def _in_process(bench: Bench, file: Path) -> Row:
    """Each side's first load warms the server and is not counted."""
    python = peer_environment("rdflib-neo4j", "rdflib-neo4j") / "python"
    address, vocabulary = bench.kg.graph.address, bench.kg.vocabulary("stw-timed")
    login = {"uri": address.uri, "user": address.username, "pwd": address.password}
    peer = subprocess.run(
        [python, "-c", _RDFLIB_NEO4J, file, str(_RUNS + 1)],
        input=json.dumps(login | {"database": address.database or "neo4j"}),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    theirs, times = json.loads(peer.stdout.splitlines()[-1]), []
    for _ in range(_RUNS + 1):
        times.append(seconds(lambda: vocabulary.load(file)))
        concepts = vocabulary.summary().concepts
        vocabulary.drop(confirm=True)
    return Row(
        "Load STW into a warm server, in process",
        statistics.median(times[1:]),
        "rdflib-neo4j",
        statistics.median(theirs["times"][1:]),
        goal=2,
        check=f"{concepts:,} live concepts; the peer has {theirs['concepts']:,} typed as concepts",
    )


def _whole_load(bench: Bench, file: Path) -> Row:
    annif = peer_environment("annif", "annif[omikuji]") / "annif"
    project = "[stw]\nname=STW\nlanguage=en\nbackend=tfidf\nanalyzer=simple\nvocab=stw\n"
    (bench.scratch / "projects.cfg").write_text(project)
    theirs = seconds(lambda: run(annif, "load-vocab", "--force", "stw", file, cwd=bench.scratch))
    ours = seconds(lambda: bench.command("vocab", "load", "stw-timed", file))
    bench.kg.vocabulary("stw-timed").drop(confirm=True)
    return Row("`vocab load` of STW, whole command", ours, "annif load-vocab", theirs, goal=4)


def _check(bench: Bench, file: Path) -> Row:
    skosify = peer_environment("skosify", "skosify") / "skosify"
    theirs = seconds(lambda: run(skosify, file, "-o", bench.scratch / "skosified.ttl"))
    ours = seconds(lambda: bench.command("vocab", "check", file), repeat=_RUNS)
    return Row("`vocab check` of STW, whole command", ours, "Skosify", theirs, goal=4)
