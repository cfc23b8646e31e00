"""A model's vectors for each document: `(:Encoding)-[:ENCODES]->(:Document)`.

An encoding stores a digest of the model's version and the text. A document keeps its encoding while
its text is unchanged, and another document with the same text gets a copy.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.store.patterns import DOCUMENTS_BY_ID
from kosgraph.store.vectors import packed, unpacked

_OWN = "(d)<-[:ENCODES]-(e:Encoding) WHERE e.space = $space"
_DIGESTS = f"{DOCUMENTS_BY_ID} MATCH {_OWN} RETURN collect([id, e.digest])"
_OF_DOCUMENTS = f"""
{DOCUMENTS_BY_ID} MATCH {_OWN} AND e.version = $version RETURN id, e.vectors, e.spans
"""
_BY_DIGEST = """
UNWIND $digests AS digest
CALL (digest) { MATCH (e:Encoding {digest: digest}) RETURN e LIMIT 1 }
RETURN digest, e.vectors, e.spans
"""
_DELETE = f"{DOCUMENTS_BY_ID} MATCH {_OWN} DETACH DELETE e"
_CREATE = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
CREATE (e:Encoding {space: $space, version: $version})-[:ENCODES]->(d)
SET e.digest = row[1], e.vectors = row[2], e.spans = row[3]
"""


class Encoding(NamedTuple):
    """Unit vectors of the whole text and then of its passages. `spans` has their offsets."""

    vectors: Floats
    spans: Ints


def stored_digests(graph: Graph, corpus: str, space: str, ids: list[str]) -> dict[str, str]:
    return dict(graph.read(_DIGESTS, corpus=corpus, space=space, ids=ids)[0][0])


def encodings_of(
    graph: Graph, corpus: str, space: str, version: str, ids: list[str]
) -> dict[str, Encoding]:
    rows = graph.read(_OF_DOCUMENTS, corpus=corpus, space=space, version=version, ids=ids)
    return {id_: _encoding(vectors, spans) for id_, vectors, spans in rows}


def encodings_by_digest(graph: Graph, digests: Iterable[str]) -> dict[str, Encoding]:
    rows = graph.read(_BY_DIGEST, digests=list(digests))
    return {digest: _encoding(vectors, spans) for digest, vectors, spans in rows}


def write_encodings(
    tx: Transaction,
    corpus: str,
    space: str,
    version: str,
    by_id: Mapping[str, tuple[str, Encoding]],
) -> None:
    """Store each document's digest and encoding."""
    rows = [
        [id_, digest, packed(encoding.vectors), encoding.spans.ravel().tolist()]
        for id_, (digest, encoding) in by_id.items()
    ]
    tx.run(_DELETE, corpus=corpus, space=space, ids=list(by_id))
    tx.run(_CREATE, corpus=corpus, space=space, version=version, rows=rows)
    tx.changed_documents(corpus, list(by_id))


def _encoding(vectors: bytes, spans: list[int]) -> Encoding:
    places = np.array(spans, np.int32).reshape(-1, 2)
    return Encoding(unpacked(vectors, len(vectors) // (4 * len(places))), places)
