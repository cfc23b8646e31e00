"""Set measures through the Python API, probe included, beside the best Cypher that we can write."""

from collections.abc import Iterator

import numpy as np

from benchmarks.corpus import GLOSSES
from benchmarks.harness import Bench, Row, seconds
from kosgraph import Term

# Sizes are degrees, which Neo4j keeps, and nothing but the last ten terms' text is read.
NEAREST = """
MATCH (a:Term {corpus: 'glosses', text: $term, lang: 'en'})
WITH a, COUNT { (a)-[:OCCURS_IN]->() } AS size
MATCH (a)-[:OCCURS_IN]->()<-[:OCCURS_IN]-(b)
WITH size, b, count(*) AS shared
WITH b, toFloat(shared) / (size + COUNT { (b)-[:OCCURS_IN]->() } - shared) AS score
ORDER BY score DESC LIMIT 10
RETURN b.text, score
"""
# Each document's chosen terms are paired, which visits no other term's edges.
OVERLAPS = """
UNWIND range(0, size($terms) - 1) AS at
MATCH (:Term {corpus: 'glosses', text: $terms[at], lang: 'en'})-[:OCCURS_IN]->(d)
WITH d, collect(at) AS present
UNWIND present AS a UNWIND present AS b WITH a, b WHERE a <= b
WITH a, b, count(*) AS shared
RETURN collect([a, b, shared])
"""
SIZES = """
MATCH (t:Term {corpus: 'glosses'}) WHERE t.text IS NOT NULL AND t.lang = 'en'
RETURN t.text, COUNT { (t)-[:OCCURS_IN]->() } ORDER BY t.text
"""


def rows(bench: Bench) -> Iterator[Row]:
    corpus, read = bench.kg.corpus("glosses"), bench.kg.graph.read
    corpus.load(bench.data / GLOSSES, text="gloss", lang="en")
    yield Row("First question after loading the glosses", seconds(lambda: corpus.nearest("gold")))
    names, sizes = map(np.array, zip(*read(SIZES), strict=True))
    draw = np.random.default_rng(0)

    terms = list(map(Term, draw.choice(names, 200, p=sizes / sizes.sum()).tolist()))
    agree = all(
        np.allclose(
            [n.score for n in corpus.nearest(t)], [row[1] for row in read(NEAREST, term=t.text)]
        )
        for t in terms
    )
    ours = seconds(lambda: [corpus.nearest(term) for term in terms], 3)
    theirs = seconds(lambda: [read(NEAREST, term=term.text) for term in terms])
    yield Row("`nearest`, 200 terms drawn by frequency", ours, "Cypher", theirs, 20, verdict(agree))

    words = draw.choice(names, 100, replace=False, p=sizes / sizes.sum()).tolist()

    def dice_in_cypher() -> np.ndarray:
        a, b, shared = np.array(read(OVERLAPS, terms=words)[0][0]).T
        overlaps = np.zeros((100, 100))
        overlaps[a, b] = overlaps[b, a] = shared
        return 2 * overlaps / np.add.outer(overlaps.diagonal(), overlaps.diagonal())

    agree = np.allclose(corpus.cohesion(words).similarities, dice_in_cypher())
    theirs = seconds(dice_in_cypher, 9)
    for work, ask in {
        "Cohesion of 100 words drawn by frequency": lambda: corpus.cohesion(words),
        "Their all-pairs matrix": lambda: corpus.matrix(words, by="dice"),
    }.items():
        yield Row(work, seconds(ask, 31), "Cypher", theirs, 40, verdict(agree))


def verdict(agree: bool) -> str:
    return "same scores" if agree else "DIFFERENT SCORES"
