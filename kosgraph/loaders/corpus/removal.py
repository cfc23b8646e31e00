"""Remove documents, or a whole corpus. The caller holds the corpus's lock."""

from collections.abc import Collection, Iterator
from functools import partial

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.batching import by_weight
from kosgraph.loaders.corpus import edges
from kosgraph.loaders.corpus.shared_nodes import release_shared_nodes
from kosgraph.progress import task
from kosgraph.store.documents import document_ids
from kosgraph.store.patterns import DOCUMENTS_BY_ID

_DOCUMENTS_A_READ = 5000
_EDGES_A_TRANSACTION = 60_000
_NODES_A_TRANSACTION = 20_000

_DEGREES = DOCUMENTS_BY_ID + " RETURN collect([id, COUNT { (d)--() }])"
_NODES = f"{DOCUMENTS_BY_ID} RETURN collect(id(d))"
_DELETE_DOCUMENTS = f"""
{DOCUMENTS_BY_ID} OPTIONAL MATCH (e:Encoding)-[:ENCODES]->(d) DETACH DELETE e, d
"""
_DELETE_LEFTOVERS = (
    """MATCH (n:Term {corpus: $corpus}) WHERE n.text IS NOT NULL AND n.lang IS NOT NULL
       WITH n LIMIT $limit DETACH DELETE n RETURN count(*)""",
    """MATCH (n:KosgraphChange {corpus: $corpus}) WHERE n.revision IS NOT NULL
       WITH n LIMIT $limit DELETE n RETURN count(*)""",
)


def remove_documents(graph: Graph, corpus: str, ids: Collection[str]) -> int:
    """Remove the documents that exist, and the terms that only they used. Returns their number."""

    def remove(tx: Transaction, some: list[str]) -> None:
        former_terms = edges.clear_terms(tx, tx.run(_NODES, corpus=corpus, ids=some)[0][0])
        _delete(corpus, some, tx)
        edges.delete_unused_terms(tx, former_terms)
        tx.changed_documents(corpus, some)

    removed = 0
    for some in _by_edges(graph, corpus, ids):
        graph.write(partial(remove, some=some))
        removed += len(some)
    return removed


def drop_corpus(graph: Graph, corpus: str) -> None:
    """Hide the corpus at once, then delete it in batches."""

    graph.write(lambda tx: tx.touch("Corpus", corpus, {"ready": False}))
    for some in _by_edges(graph, corpus, document_ids(graph, corpus)):
        graph.write(partial(_delete, corpus, some))
    with task(f"Removing the terms of {corpus}") as advance:
        for statement in _DELETE_LEFTOVERS:
            for done in graph.write_until_done(
                statement, corpus=corpus, limit=_NODES_A_TRANSACTION
            ):
                advance(done)
    graph.write(lambda tx: tx.delete_entry("Corpus", corpus))
    graph.cache.forget("Corpus", corpus)


def _delete(corpus: str, ids: list[str], tx: Transaction) -> None:
    release_shared_nodes(tx, corpus, ids)
    tx.run(_DELETE_DOCUMENTS, corpus=corpus, ids=ids)


def _by_edges(graph: Graph, corpus: str, ids: Collection[str]) -> Iterator[list[str]]:
    """The ids that exist, in groups whose edges fit a small heap."""
    with task(f"Removing documents from {corpus}", len(ids)) as advance:
        for candidates in batches(ids, _DOCUMENTS_A_READ):
            degrees = dict(graph.read(_DEGREES, corpus=corpus, ids=candidates)[0][0])
            yield from by_weight(degrees, degrees.__getitem__, _EDGES_A_TRANSACTION)
            advance(len(candidates))
