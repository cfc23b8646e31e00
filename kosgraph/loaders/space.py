"""Write a space, or remove it. The caller holds the space's lock."""

import hashlib
import json
import uuid
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from kosgraph.errors import DatabaseError
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.locks import writer_threads
from kosgraph.loaders.formats.vectors import Block
from kosgraph.store.axes import axes_in, remove_scores
from kosgraph.store.patterns import SPACE
from kosgraph.store.vectors import add_block

_BLOCKS_A_TRANSACTION = 20
_EDGES_A_TRANSACTION = 20_000

_DELETE_OTHER_BLOCKS = f"""
{SPACE} MATCH (s)<-[:IN_SPACE]-(b:VectorBlock) WHERE NOT (s.ready AND b.version = s.version)
WITH b LIMIT $limit DETACH DELETE b RETURN count(*)
"""
_DELETE_EXEMPLARS = f"""
{SPACE} MATCH (s)<-[e:EXEMPLAR]-() WITH e LIMIT $limit DELETE e RETURN count(*)
"""


def write_vectors(
    graph: Graph, catalog: Catalog, name: str, blocks: Iterable[Block], lang: str | None
) -> None:
    """Write vectors. They become visible together at the end, and a bad one changes nothing."""
    version, size, dimensions = uuid.uuid4().hex, 0, 0
    checksum = hashlib.sha256(json.dumps(lang).encode())
    _prepare(graph, catalog, name)
    try:
        # Neo4j stores one block while the next is parsed.
        with writer_threads(1) as writer:
            writing: Future[None] = writer.submit(lambda: None)
            for keys, vectors in blocks:
                writing.result()
                writing = writer.submit(add_block, graph, name, version, size, keys, vectors)
                size, dimensions = size + len(keys), vectors.shape[1]
                checksum.update(json.dumps(keys).encode())
                checksum.update(vectors.tobytes())
            writing.result()
    except BaseException:
        with suppress(DatabaseError):  # the next load cleans up
            if catalog.find("Space", name):
                _delete_other_blocks(graph, name)
            else:
                drop_space(graph, name)
        raise
    content = {"lang": lang, "model": None, "size": size, "dimensions": dimensions}
    _publish(graph, catalog, name, content | {"version": version, "digest": checksum.hexdigest()})


def write_model(
    graph: Graph, catalog: Catalog, name: str, model: str, dimensions: int, version: str
) -> None:
    _prepare(graph, catalog, name)
    content = {"lang": None, "model": model, "size": None, "dimensions": dimensions}
    _publish(graph, catalog, name, content | {"version": version, "digest": version})


def write_supplied(graph: Graph, catalog: Catalog, name: str, dimensions: int) -> None:
    """Create a space for embeddings that come with documents."""
    _prepare(graph, catalog, name)
    version = uuid.uuid4().hex
    content = {"supplied": True, "dimensions": dimensions}
    _publish(graph, catalog, name, content | {"version": version, "digest": version})


def drop_space(graph: Graph, name: str) -> None:
    """Hide the space, then delete it in batches. Corpora and axes must be unlinked already."""
    graph.write(lambda tx: tx.touch("Space", name, {"ready": False}))
    _delete_other_blocks(graph, name)
    sum(graph.write_until_done(_DELETE_EXEMPLARS, space=name, limit=_EDGES_A_TRANSACTION))
    graph.write(lambda tx: tx.delete_entry("Space", name))
    graph.cache.forget("Space", name)


def _prepare(graph: Graph, catalog: Catalog, name: str) -> None:
    if catalog.find("Space", name):
        return
    if ("Space", name) in catalog.entries:
        drop_space(graph, name)  # left by an interrupted load or drop
    graph.write(lambda tx: tx.create_entry("Space", name, ready=False))


def _publish(graph: Graph, catalog: Catalog, name: str, properties: Mapping[str, Any]) -> None:
    """Switch to the new version, unless its content is the same as the current one's."""
    old = catalog.find("Space", name)
    if not old or old.properties.get("digest") != properties["digest"]:
        for axis in axes_in(catalog, name):
            remove_scores(graph, catalog, axis)
        graph.write(lambda tx: tx.touch("Space", name, {**properties, "ready": True}))
    _delete_other_blocks(graph, name)


def _delete_other_blocks(graph: Graph, name: str) -> None:
    sum(graph.write_until_done(_DELETE_OTHER_BLOCKS, space=name, limit=_BLOCKS_A_TRANSACTION))
