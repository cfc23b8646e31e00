"""Documents that are also a user's own nodes: created in Cypher, with more than a document has.

A load asks before it overwrites their values, and a removal takes away only what is ours.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.store.axes import SCORE, SCORED_TEXT
from kosgraph.store.documents import vector_property
from kosgraph.store.metadata import META
from kosgraph.store.patterns import DOCUMENTS_BY_ID

_BOOKKEEPING = """
    corpus digest adopted source_fields source_subjects added_subjects unlinked_subjects json_fields
""".split()  # noqa: SIM905
_DOCUMENT_PROPERTIES = {"id", "lang", "title", "text", *_BOOKKEEPING}
_DOCUMENT_EDGES = "IN_CORPUS|OCCURS_IN|MENTIONED_IN|ABOUT|NEAR|ENCODES"

# Only a load gives a document its digest. If the node was there before, it sets `adopted` too.
_CREATED_BY_HAND = f"""
{DOCUMENTS_BY_ID} WHERE d.digest IS NULL OR d.adopted
RETURN collect([
    properties(d), size(labels(d)) > 1 OR EXISTS {{ (d)-[:!({_DOCUMENT_EDGES})]-() }},
    [(d)-[:IN_CORPUS]->()-[link:INDEXED_BY]->(s) WHERE link.vectors | s.name]
])
"""
_RELEASE = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
CALL (d) { MATCH (d)<-[:ENCODES]-(e:Encoding) DETACH DELETE e }
CALL (d) { MATCH (d)-[e:IN_CORPUS]->(:KosgraphEntry) DELETE e }
CALL (d) { MATCH (d)<-[e:OCCURS_IN]-(t:Term) WHERE t.corpus = $corpus DELETE e }
CALL (d) {
    MATCH (d)-[e:MENTIONED_IN|NEAR|ABOUT]-(c:Concept)
    WHERE (e.derived OR NOT e:ABOUT) AND (c)-[:IN_VOCABULARY]->(:KosgraphEntry) DELETE e
}
SET d += row[1]
"""


def shared_and_never_loaded(graph: Graph, corpus: str, ids: list[str]) -> list[dict[str, Any]]:
    """The properties of such nodes among these documents."""
    rows = graph.read(_CREATED_BY_HAND, corpus=corpus, ids=ids)[0][0]
    return [node for node, _ in _shared(rows) if "digest" not in node]


def release_shared_nodes(tx: Transaction, corpus: str, ids: list[str]) -> None:
    """Take such nodes among these documents out of the corpus, and leave them in the graph."""
    shared = _shared(tx.run(_CREATED_BY_HAND, corpus=corpus, ids=ids)[0][0])
    if rows := [[node["id"], dict.fromkeys([*_ours(node), *vectors])] for node, vectors in shared]:
        tx.run(_RELEASE, corpus=corpus, rows=rows)


def _shared(rows: list[list[Any]]) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Each such node's properties, and the names of those that hold our copies of vectors."""

    def is_foreign(key: str) -> bool:
        return key not in _DOCUMENT_PROPERTIES and not key.startswith((META, SCORE, SCORED_TEXT))

    for node, has_more, spaces in rows:
        vectors = set(map(vector_property, spaces))
        if has_more or any(map(is_foreign, node.keys() - vectors)):
            yield node, vectors


def _ours(node: Mapping[str, Any]) -> Iterable[str]:
    yield from _BOOKKEEPING
    if "digest" in node:
        yield from ("text", "lang", *node.get("source_fields", ()))
    for key in node:
        if key.startswith(SCORED_TEXT):
            yield from (key, SCORE + key.removeprefix(SCORED_TEXT))
