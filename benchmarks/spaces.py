"""Loading vectors compared with gensim, and search by angles compared with Neo4j's index."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Row, peer_environment, run, seconds
from kosgraph.arrays import batches
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.fields import Fields
from kosgraph.queries.angles.spaces import word_vectors
from kosgraph.queries.search.signals.angles.space_selection import angle_signals
from kosgraph.store.snapshots import snapshot

WORDS, DIMENSIONS = 200_000, 300
DOCUMENTS, QUERIES, K = 100_000, 1000, 10

GENSIM = """
import json, sys, time
from gensim.models import KeyedVectors
start = time.perf_counter()
vectors = KeyedVectors.load_word2vec_format(sys.argv[1])
print(json.dumps([time.perf_counter() - start, vectors[sys.argv[2]].tolist()]))
"""
CREATE_POINTS = """
UNWIND $rows AS row CREATE (p:Point {position: row[0]})
WITH p, row CALL db.create.setNodeVectorProperty(p, 'vector', row[1])
"""
CREATE_INDEX = f"""
CREATE VECTOR INDEX points FOR (p:Point) ON p.vector OPTIONS {{indexConfig: {{
    `vector.dimensions`: {DIMENSIONS}, `vector.similarity_function`: 'cosine'
}}}}
"""
NEAREST_POINTS = """
UNWIND $queries AS query
RETURN COLLECT {
    CALL db.index.vector.queryNodes('points', $k, query) YIELD node RETURN node.position
}
"""


def rows(bench: Bench) -> Iterator[Row]:
    yield loading(bench)
    yield top_ten(bench)


def loading(bench: Bench) -> Row:
    file, last = generated_file(bench.scratch), f"word{WORDS - 1}"
    python = peer_environment("gensim", "gensim==4.4.0") / "python"
    theirs, expected = json.loads(run(python, "-c", GENSIM, file, last))
    ours = seconds(lambda: bench.kg.space("large").load(file, lang="en"))
    graph = bench.kg.graph
    same = word_vectors(graph, graph.probe(), "large", [last])[0].tolist() == expected
    bench.kg.space("large").drop(confirm=True)
    return Row(
        f"Load {WORDS:,} vectors of {DIMENSIONS} dimensions from text into the graph",
        ours,
        "gensim, into memory",
        theirs,
        goal=2,
        check="same vectors" if same else "DIFFERENT",
    )


def generated_file(folder: Path) -> Path:
    """Random vectors in fastText's text format, with four decimals."""
    random, file = np.random.default_rng(0), folder / "large.vec"
    numbers = np.array([f"{value:.4f}" for value in random.normal(0, 0.1, 50_000)], object)
    with file.open("w") as out:
        out.write(f"{WORDS} {DIMENSIONS}\n")
        for word in range(WORDS):
            values = numbers[random.integers(len(numbers), size=DIMENSIONS)].tolist()
            out.write(f"word{word} {' '.join(values)}\n")
    return file


def top_ten(bench: Bench) -> Row:
    """Both use the same vectors. kosgraph's time includes computing the query vectors."""
    kg, graph = bench.kg, bench.kg.graph
    kg.space("en").load(bench.data / "vectors/en-300.vec.gz", lang="en")
    glosses = read_documents(
        [bench.data / "corpora/wordnet-3.0-glosses.tsv.gz"], Fields(("gloss",))
    )
    kg.corpus("glosses").add(islice(glosses, DOCUMENTS), lang="en", space="en")
    questions = read_documents([bench.data / "xquad/queries.en.jsonl"])
    texts = [question.text for question in islice(questions, QUERIES)]

    def ours():
        return kg.corpus("glosses").search_batch(texts, lang="en", by="angles", k=K)

    ours()
    our_time = seconds(ours, repeat=3)
    catalog = graph.probe()
    (exact,) = angle_signals(graph, catalog, snapshot(graph, catalog, "glosses"), "en")
    documents, queries = exact.scorer.documents.rows, exact.queries(texts)
    for some in batches(np.flatnonzero(documents.any(axis=1)).tolist(), 2000):
        kg.cypher(
            CREATE_POINTS, {"rows": [[at, documents[at].tolist()] for at in some]}, write=True
        )
    kg.cypher(CREATE_INDEX, write=True)
    kg.cypher("CALL db.awaitIndex('points', 1800)")
    queries[~queries.any(axis=1)] = queries[0]  # the index refuses a vector of zeros
    asked = queries.tolist()
    tenth_best = [np.partition(documents @ query, -K)[-K] for query in queries]

    def theirs():
        return [found for (found,) in graph.read(NEAREST_POINTS, queries=asked, k=K)]

    # A document as close as the tenth best counts as found.
    triples = zip(queries, theirs(), tenth_best, strict=True)
    recall = np.mean([(documents[a] @ q >= bar).sum() / K for q, a, bar in triples])
    return Row(
        f"Top {K} by angles among {DOCUMENTS:,} documents, {QUERIES:,} queries as a batch",
        our_time,
        "Neo4j's vector index",
        seconds(theirs, repeat=3),
        goal=1,
        check=f"exact; the index finds {recall:.2f} of them",
    )
