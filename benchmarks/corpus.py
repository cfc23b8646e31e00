"""Loading a corpus, beside the usual Cypher recipe, and loading it again."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Row, seconds
from kosgraph.arrays import batches
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.fields import Fields
from kosgraph.text.stems import stems
from kosgraph.text.words import words

GLOSSES = "corpora/wordnet-3.0-glosses.tsv.gz"

# The peer writes the same nodes, edges and properties under the same constraints.
MERGE_DOCUMENTS = """
MERGE (c:Corpus {name: $corpus}) WITH c UNWIND $rows AS row
MERGE (d:Document {corpus: $corpus, id: row.id}) SET d += row
MERGE (d)-[:IN_CORPUS]->(c)
"""
MERGE_TERMS = """
UNWIND $rows AS row MERGE (t:Term {corpus: $corpus, text: row.text, lang: 'en'})
SET t.stem = row.stem
"""
MERGE_EDGES = """
UNWIND $rows AS row
MATCH (t:Term {corpus: $corpus, text: row.term, lang: 'en'})
MATCH (d:Document {corpus: $corpus, id: row.id})
MERGE (t)-[e:OCCURS_IN]->(d) SET e.count = row.count
"""
TOTALS = """
MATCH (t:Term {corpus: $corpus})-[e:OCCURS_IN]->(d) WHERE t.text IS NOT NULL AND t.lang = 'en'
RETURN count(DISTINCT t), count(DISTINCT d), count(e), sum(coalesce(e.count, 1))
"""


def rows(bench: Bench) -> Iterator[Row]:
    file, graph = bench.data / GLOSSES, bench.kg.graph
    documents = list(read_documents([file], Fields(("gloss",))))

    def peer_load(corpus: str, work: list[tuple[str, list[dict[str, Any]]]]) -> None:
        with graph.writer_session() as session:
            for statement, values in work:
                for some in batches(values, 10_000):
                    session.run(statement, corpus=corpus, rows=some).consume()

    def our_load() -> None:
        bench.kg.corpus("ours").load(file, text="gloss", lang="en")

    # Both sides first warm the server up on a part of the data.
    bench.kg.corpus("warm").add(documents[:30_000], lang="en")
    peer_load("warm peer", analysed(documents[:30_000]))
    work = analysed(documents)
    theirs = seconds(lambda: peer_load("peer", work))
    first = seconds(our_load)
    same = graph.read(TOTALS, corpus="ours") == graph.read(TOTALS, corpus="peer")
    check = "same terms, documents and edges" if same else "DIFFERENT GRAPHS"
    yield Row(
        "Load the WordNet glosses", first, "UNWIND and MERGE, analysed beforehand", theirs, 2, check
    )
    yield Row("The same load again", seconds(our_load, 3), "our first load", first, 10)
    bench.kg.corpus("ours").remove(documents[0].id)
    yield Row("The same with one document to add", seconds(our_load), "our first load", first)


def analysed(documents: list[Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    nodes = [
        {"id": one.id, "lang": "en", "text": one.text}
        | {f"meta_{k}": v for k, v in one.meta.items()}
        for one in documents
    ]
    edges = [
        {"id": one.id, "term": term, "count": count if count > 1 else None}
        for one in documents
        for term, count in Counter(words(one.text)).items()
    ]
    distinct = sorted({edge["term"] for edge in edges})
    terms = [{"text": t, "stem": s} for t, s in zip(distinct, stems(distinct, "en"), strict=True)]
    return [(MERGE_DOCUMENTS, nodes), (MERGE_TERMS, terms), (MERGE_EDGES, edges)]
