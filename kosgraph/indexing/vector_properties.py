"""Copy vectors into plain properties, for Cypher's vector functions and indexes.

kosgraph never reads these copies. Each is a unit vector, and is absent where there is no direction.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from kosgraph.arrays import Floats, batches
from kosgraph.graph.catalog import Catalog, Link
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import task
from kosgraph.queries.angles.documents import vectors_of_documents
from kosgraph.queries.angles.geometry import has_direction, unit
from kosgraph.queries.angles.spaces import VectorSpace, language_of_space, open_space
from kosgraph.store.documents import document_ids, vector_properties, vector_property
from kosgraph.store.embeddings import embeddings_of, supplied_space
from kosgraph.store.patterns import CONCEPTS, CORPUS, DOCUMENTS_BY_ID, SPACE
from kosgraph.store.snapshots import changed_since

_NUMBERS_A_TRANSACTION = 1_000_000
_DOCUMENTS_A_TRANSACTION = 5000

# `vector_of` names the version of the space and the key that an edge's `vector` was made for.
_OUTDATED_EXEMPLARS = f"""
{CONCEPTS}
CALL (n) {{
    MATCH (n)-[e:EXEMPLAR]->(s) WHERE s.name = $space AND e.key >= ''
        AND coalesce(e.vector_of <> $version + e.key, true)
    RETURN [n.uri, e.key, e.vector_of IS NOT NULL] AS edge
}}
RETURN collect(edge)
"""
# Unlike SET, these procedures store 32-bit floats.
_SET_EXEMPLARS = """
UNWIND $rows AS row MATCH (c:Concept {vocab: $vocab, uri: row[0]})
CALL (c, row) {
    MATCH (c)-[e:EXEMPLAR]->(s) WHERE s.name = $space AND e.key = row[1]
    REMOVE e.vector, e.vector_of
    WITH e WHERE row[2] IS NOT NULL SET e.vector_of = $version + e.key
    WITH e
    CALL db.create.setRelationshipVectorProperty(e, 'vector', row[2])
}
"""
_SET_DOCUMENTS = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
CALL db.create.setNodeVectorProperty(d, $key, row[1])
"""
_CLEAR_DOCUMENTS = f"{DOCUMENTS_BY_ID} SET d += $nothing"
# `vectors` is the request. `copied` is the space's version with the corpus's revision and stamp.
_SET_LINK = f"{CORPUS} {SPACE} MATCH (c)-[link:INDEXED_BY]->(s) SET link += $properties"


def copy_exemplar_vectors(graph: Graph, space: VectorSpace, vocab: str) -> None:
    """Give EXEMPLAR edges their `vector`. No model is run, so a key may not have one yet."""
    version = _version(space.version, space.language)
    values: dict[str, Any] = {"space": space.name, "vocab": vocab, "version": version}
    if not (edges := graph.read(_OUTDATED_EXEMPLARS, **values)[0][0]):
        return
    vectors = space.known_exemplar_vectors([key for _, key, _ in edges])
    with task(f"Writing the vectors of {vocab} in {space.name}", len(edges)) as advance:
        for some in _rows(edges, vectors):
            if rows := [[uri, key, vector] for (uri, key, had), vector in some if vector or had]:
                graph.execute(_SET_EXEMPLARS, rows=rows, **values)
            advance(len(some))


def request_document_vectors(graph: Graph, corpus: str, spaces: Sequence[str]) -> None:
    """The corpus is indexed by the spaces, and the caller holds its lock."""
    for space in spaces:
        graph.execute(_SET_LINK, corpus=corpus, space=space, properties={"vectors": True})
    copy_document_vectors(graph, corpus)


def copy_document_vectors(graph: Graph, corpus: str, *, everything: bool = False) -> None:
    """Bring the requested vectors up to date. The caller holds the corpus's lock."""
    catalog = graph.probe()
    entry = catalog.get("Corpus", corpus)
    for link in entry.links:
        if link.properties.get("vectors") and (space := catalog.find("Space", link.name)):
            version = _version(space.properties["version"], language_of_space(space))
            changed = None if everything else _changed(graph, catalog, corpus, version, link)
            if changed == set():
                continue
            ids = document_ids(graph, corpus) if changed is None else sorted(changed)
            _write_documents(graph, catalog, corpus, space.name, ids)
            copied = [version, str(entry.revision), entry.stamp]
            graph.execute(_SET_LINK, corpus=corpus, space=space.name, properties={"copied": copied})


def remove_document_vectors(graph: Graph, corpus: str, space: str) -> None:
    """Withdraw the request, if there is one. The caller holds the corpus's lock."""
    entry = graph.probe().find("Corpus", corpus)
    if entry and vector_property(space) in vector_properties(entry):
        set_link = partial(graph.execute, _SET_LINK, corpus=corpus, space=space)
        set_link(properties={"copied": None})
        nothing = {vector_property(space): None}
        for some in batches(document_ids(graph, corpus), _DOCUMENTS_A_TRANSACTION):
            graph.execute(_CLEAR_DOCUMENTS, corpus=corpus, ids=some, nothing=nothing)
        set_link(properties={"vectors": None})


def _changed(
    graph: Graph, catalog: Catalog, corpus: str, version: str, link: Link
) -> set[str] | None:
    copied, revision, stamp = link.properties.get("copied", [None] * 3)
    if copied != version:
        return None
    return changed_since(graph, catalog, corpus, int(revision), stamp)


def _write_documents(
    graph: Graph, catalog: Catalog, corpus: str, space: str, ids: list[str]
) -> None:
    key = vector_property(space)

    def write(rows: list[tuple[str, list[float] | None]], tx: Transaction) -> None:
        blank = [id_ for id_, vector in rows if vector is None]
        tx.run(_CLEAR_DOCUMENTS, corpus=corpus, ids=blank, nothing={key: None})
        tx.run(_SET_DOCUMENTS, corpus=corpus, key=key, rows=[row for row in rows if row[1]])

    graph.declare_properties([key])
    with task(f"Writing the vectors of {corpus} in {space}", len(ids)) as advance:
        for some, vectors in _document_vectors(graph, catalog, corpus, space, ids):
            for rows in _rows(some, vectors):
                graph.write(partial(write, rows))
                advance(len(rows))


def _document_vectors(
    graph: Graph, catalog: Catalog, corpus: str, space: str, ids: list[str]
) -> Iterator[tuple[list[str], Floats]]:
    supplied = supplied_space(catalog, corpus)
    if not supplied or supplied.name != space:
        yield from vectors_of_documents(open_space(graph, catalog, space), corpus, ids)
        return
    blank = np.zeros(supplied.dimensions)
    for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
        found = embeddings_of(graph, corpus, supplied, some)
        yield some, np.array([found.get(id_, blank) for id_ in some], np.float64)


def _rows(owners: Sequence[Any], vectors: Floats) -> Iterator[list[tuple[Any, list[float] | None]]]:
    """Each owner with its unit vector or None, in batches for one transaction."""
    lists = (
        vector.tolist() if usable else None
        for vector, usable in zip(unit(vectors), has_direction(vectors), strict=True)
    )
    return batches(zip(owners, lists, strict=True), _NUMBERS_A_TRANSACTION // vectors.shape[1] + 1)


def _version(version: str, language: str | None) -> str:
    return f"{version} {language} "
