"""Embeddings that were computed elsewhere and came with the documents. They are stated data.

Their space has `supplied: true`, and no words or model. A corpus has at most one such space, and
its INDEXED_BY edge names the input's `field`. Each vector is an `Encoding` node, as it was given.
"""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from kosgraph.arrays import Floats
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.store.patterns import CORPUS, DOCUMENTS, DOCUMENTS_BY_ID, SPACE
from kosgraph.store.vectors import unpacked

_OWN = f"{DOCUMENTS_BY_ID} MATCH (d)<-[:ENCODES]-(e:Encoding) WHERE e.space = $space"
_VECTORS = f"{_OWN} RETURN id, e.vectors"
_DIGESTS = f"{_OWN} RETURN collect([id, e.digest])"
_WITHOUT = f"""
{DOCUMENTS} WITH d WHERE NOT EXISTS {{ (d)<-[:ENCODES]-(e:Encoding) WHERE e.space = $space }}
RETURN count(d)
"""
_DELETE = f"{_OWN} DETACH DELETE e"
_CREATE = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
CREATE (:Encoding {space: $space, digest: row[1], vectors: row[2]})-[:ENCODES]->(d)
"""
# Nothing is derived from such a space, so the corpus is fully indexed by it from the start.
_LINK = f"""
{CORPUS} {SPACE} MERGE (c)-[link:INDEXED_BY]->(s)
SET link.field = $field, link.fingerprint = s.version
"""


class SuppliedSpace(NamedTuple):
    """The space of a corpus's embeddings. `field` has them in the input and in an export."""

    name: str
    field: str
    dimensions: int
    version: str


def is_supplied(space: Entry) -> bool:
    return bool(space.properties.get("supplied"))


def computed_spaces(catalog: Catalog) -> list[Entry]:
    """The spaces that can make a vector of a text: those of words, and models."""
    return [entry for entry in catalog.all("Space") if not is_supplied(entry)]


def supplied_space(catalog: Catalog, corpus: str) -> SuppliedSpace | None:
    entry = catalog.find("Corpus", corpus)
    for link in entry.links if entry else ():
        if "field" in link.properties and (space := catalog.find("Space", link.name)):
            dimensions, version = space.properties["dimensions"], space.properties["version"]
            return SuppliedSpace(link.name, link.properties["field"], dimensions, version)
    return None


def link_supplied_space(graph: Graph, corpus: str, space: str, field: str) -> None:
    graph.execute(_LINK, corpus=corpus, space=space, field=field)


def embeddings_of(
    graph: Graph, corpus: str, space: SuppliedSpace, ids: list[str]
) -> dict[str, Floats]:
    rows = graph.read(_VECTORS, corpus=corpus, space=space.name, ids=ids)
    return {id_: unpacked(vector, space.dimensions)[0] for id_, vector in rows}


def count_without_embedding(graph: Graph, corpus: str, space: str) -> int:
    return int(graph.read(_WITHOUT, corpus=corpus, space=space)[0][0])


def changed_embeddings(
    graph: Graph, corpus: str, space: str, vectors: Mapping[str, bytes]
) -> set[str]:
    """The ids whose stored vector is another one, or absent."""
    stored = dict(graph.read(_DIGESTS, corpus=corpus, space=space, ids=list(vectors))[0][0])
    return {id_ for id_, vector in vectors.items() if stored.get(id_) != _digest(vector)}


def write_embeddings(
    tx: Transaction, corpus: str, space: str, vectors: Mapping[str, bytes]
) -> None:
    rows = [[id_, _digest(vector), vector] for id_, vector in vectors.items()]
    tx.run(_DELETE, corpus=corpus, space=space, ids=list(vectors))
    tx.run(_CREATE, corpus=corpus, space=space, rows=rows)


def _digest(vector: bytes) -> str:
    return hashlib.blake2b(vector, digest_size=10).hexdigest()
