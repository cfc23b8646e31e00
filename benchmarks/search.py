"""Search: a batch in one language, a query across languages, and the first query after a write."""

import json
import random
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle
from statistics import median

import neo4j

import kosgraph
from benchmarks.harness import Bench, Row, peer_environment, run, seconds
from kosgraph.store.documents import document_ids, full_texts
from kosgraph.text.words import words

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
QUERIES = 1000

_BM25S = """
import json, statistics, sys, time
import bm25s, Stemmer

texts, queries = json.load(open(sys.argv[1]))
options = dict(stemmer=Stemmer.Stemmer("en"), stopwords="en", show_progress=False)
index = bm25s.BM25(k1=1.2, b=0.75, backend="numba")
index.index(bm25s.tokenize(texts, **options), show_progress=False)
fastest = []
for threads in (1, -1):
    times = []
    for _ in range(6):  # the first compiles
        start = time.perf_counter()
        asked = bm25s.tokenize(queries, return_ids=False, **options)
        found, _ = index.retrieve(asked, k=10, n_threads=threads, show_progress=False)
        times.append(time.perf_counter() - start)
    fastest.append(statistics.median(times[1:]))
print(json.dumps([min(fastest), found[:, 0].tolist()]))
"""
_ENCODE = """
import json, statistics, sys, time
from sentence_transformers import SentenceTransformer

model, times = SentenceTransformer(sys.argv[1]), []
for text in json.load(open(sys.argv[2])):
    start = time.perf_counter()
    model.encode(text)
    times.append(time.perf_counter() - start)
print(statistics.median(times))
"""
_FULL_TEXT_INDEX = """
CREATE FULLTEXT INDEX texts FOR (d:Document) ON EACH [d.title, d.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}
"""
_FULL_TEXT_SEARCH = """
UNWIND $queries AS text
CALL (text) {
  CALL db.index.fulltext.queryNodes('texts', text, {limit: 10}) YIELD node
  RETURN collect(node.id) AS ids
}
RETURN ids
"""


def rows(bench: Bench) -> Iterator[Row]:
    yield from one_language(bench)
    yield from across_languages(bench)
    yield from with_metadata(bench)
    yield from after_outside_writes(bench)


def one_language(bench: Bench) -> Iterator[Row]:
    """Each query is the first eight words of a gloss, stop words included."""
    kg, glosses = bench.kg, bench.kg.corpus("glosses")
    glosses.load(bench.data / "corpora/wordnet-3.0-glosses.tsv.gz", text="gloss", lang="en")
    ids = document_ids(kg.graph, glosses.name)
    texts = list(full_texts(kg.graph, glosses.name, ids))
    queries = [" ".join(words(text)[:8]) for text in random.Random(0).sample(texts, QUERIES)]
    best = [ranking[0].id for ranking in glosses.search_batch(queries, lang="en")]
    ours = seconds(lambda: glosses.search_batch(queries, lang="en"), repeat=5)
    work = f"Search {len(ids):,} glosses, {QUERIES:,} queries as a batch, top 10"

    def agreement(theirs: list[str]) -> str:
        same = sum(a == b for a, b in zip(best, theirs, strict=True))
        return f"the same first hit for {same / QUERIES:.0%}"

    file = bench.scratch / "glosses.json"
    file.write_text(json.dumps([texts, queries]))
    python = peer_environment("bm25s", "bm25s", "numba", "PyStemmer") / "python"
    theirs, first = json.loads(run(python, "-c", _BM25S, file))
    yield Row(work, ours, "bm25s with numba", theirs, 2, agreement([ids[at] for at in first]))

    kg.cypher(_FULL_TEXT_INDEX, write=True)
    kg.cypher("CALL db.awaitIndexes(600)")

    def full_text() -> list[str]:
        found = kg.graph.read(_FULL_TEXT_SEARCH, queries=queries)
        return [next(iter(row[0]), "") for row in found]

    check = agreement(full_text())
    yield Row(work, ours, "Neo4j's full-text index", seconds(full_text, repeat=5), 2, check)
    kg.cypher("DROP INDEX texts", write=True)


def across_languages(bench: Bench) -> Iterator[Row]:
    news = bench.kg.corpus("news")
    bench.kg.vocabulary("unesco").load(bench.data / "vocabularies/unesco-2024.nt.gz")
    news.load(bench.data / "corpora/reuters-21578.jsonl.gz", lang="en", vocab="unesco")
    lines = (bench.data / "xquad/queries.ar.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line)["text"] for line in lines[::6]]
    queries = cycle(questions)

    def ask() -> None:
        news.search(next(queries), lang="ar")

    yield Row("The first Arabic query among Reuters, which learns the language", seconds(ask))
    hits = seconds(ask, repeat=len(questions))
    ids = seconds(lambda: news.search_batch([next(queries)], lang="ar"), repeat=len(questions))
    encoding = None
    if find_spec("sentence_transformers"):
        file = bench.scratch / "questions.json"
        file.write_text(json.dumps(questions))
        encoding = float(run(sys.executable, "-c", _ENCODE, MODEL, file))
    for form, ours in ("ten hits with evidence", hits), ("ten ids", ids):
        work = f"An Arabic query among Reuters, {form}"
        yield Row(work, ours, "MiniLM, only encoding the query", encoding, 2)

    command = "search", questions[0], "--corpus", news.name
    bench.command(*command)
    yield Row("The same as a whole command", seconds(lambda: bench.command(*command), repeat=5))
    news.add(["Quokkas graze beside the zircon mine."], lang="en")
    yield Row("The same in Python, just after one added document", seconds(ask))


def with_metadata(bench: Bench) -> Iterator[Row]:
    news = bench.kg.corpus("news")
    queries = cycle(["oil prices", "wheat exports", "interest rates", "net profit", "coffee quota"])

    def plain() -> None:
        news.search(next(queries), lang="en")

    def refined() -> None:
        where = ["date>=1987-03-01", "topics!=acq"]
        news.search(next(queries), lang="en", where=where, sort="date:desc", facet="topics")

    work = "A filtered, sorted and faceted query among Reuters"
    plain()
    yield Row(f"{work}, the first, which reads two fields", seconds(refined))
    ours, unrefined = seconds(refined, repeat=200), seconds(plain, repeat=200)
    yield Row(work, ours, "the plain query", unrefined, goal=1 / 2)


def after_outside_writes(bench: Bench) -> Iterator[Row]:
    """Another program creates a node of its own between two searches of Reuters."""
    address = bench.kg.graph.address

    def timed(other: neo4j.Driver, kg: kosgraph.Connection, repeat: int) -> tuple[float, float]:
        def ask() -> None:
            kg.corpus("news").search("gold mine strike", lang="en")

        ask()
        after, quiet = [], []
        for _ in range(repeat):
            other.execute_query("CREATE (:Visit)", database_=address.database)
            after.append(seconds(ask))
            quiet.append(seconds(ask))
        return median(after), median(quiet)

    with (
        neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as other,
        kosgraph.connect(outside_writes="unrelated") as trusting,
    ):
        after, quiet = timed(other, bench.kg, 5)
        yield Row("A search of Reuters after an unrelated write", after, "with no write", quiet)
        after, quiet = timed(other, trusting, 200)
        yield Row(
            'The same with outside_writes="unrelated"', after, "with no write", quiet, 1 / 1.5
        )
