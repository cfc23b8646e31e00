"""Write the edges that depend on a space: EXEMPLAR, NEAR and a corpus's INDEXED_BY.

Only differences are written, so an interrupted run resumes when it is repeated.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import task
from kosgraph.store.documents import document_ids
from kosgraph.store.patterns import CORPUS, DOCUMENTS_BY_ID, SPACE

_EDGES_A_TRANSACTION = 10_000
_DOCUMENTS_A_TRANSACTION = 2000

_CONCEPT = f"{SPACE} UNWIND $rows AS row MATCH (c:Concept {{vocab: $vocab, uri: row[0]}})"
# Start from the concept, because the space has an edge for every concept of every vocabulary.
_DELETE_EXEMPLARS = f"""
{_CONCEPT} CALL (c, s) {{ MATCH (c)-[e:EXEMPLAR]->(to) WHERE to = s DELETE e }}
"""
_CREATE_EXEMPLARS = f"{_CONCEPT} CREATE (c)-[:EXEMPLAR {{key: row[1], found: row[2]}}]->(s)"
_MARK = f"""
{SPACE} SET s.exemplars =
    [mark IN coalesce(s.exemplars, []) WHERE NOT mark STARTS WITH $vocab + ':'] + $marks
"""

_LINK = f"{CORPUS} {SPACE} MERGE (c)-[link:INDEXED_BY]->(s) REMOVE link.fingerprint"
_FINISH = f"""
{CORPUS} MATCH (c)-[link:INDEXED_BY]->(s:Space) WHERE s.name IN keys($fingerprints)
SET link.fingerprint = $fingerprints[s.name], link.revision = c.revision, link.stamp = c.stamp
"""
_UNLINK = f"{CORPUS} {SPACE} MATCH (c)-[link:INDEXED_BY]->(s) DELETE link"

_STORED_NEAR = f"""
{DOCUMENTS_BY_ID}
RETURN collect([id, [(d)-[e:NEAR]->(c) WHERE e.space = $space | [c.vocab, c.uri, e.degrees]]])
"""
_DELETE_NEAR = f"{DOCUMENTS_BY_ID} MATCH (d)-[e:NEAR]->() WHERE e.space = $space DELETE e"
_CREATE_NEAR = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
UNWIND row[1] AS near MATCH (c:Concept {vocab: near[0], uri: near[1]})
CREATE (d)-[:NEAR {space: $space, degrees: near[2]}]->(c)
"""
_DELETE_ENCODINGS = f"""
{DOCUMENTS_BY_ID} MATCH (d)<-[:ENCODES]-(e:Encoding) WHERE e.space = $space DETACH DELETE e
"""

Near = tuple[str, str, float]  # vocabulary, URI, degrees


def replace_exemplars(
    tx: Transaction, space: str, vocab: str, keys: Mapping[str, str | None], *, pinned: bool
) -> None:
    """Set exemplars by URI. None removes one. Unpinned edges repeat the key in `found`."""
    rows = [[uri, key, None if pinned else key] for uri, key in keys.items()]
    tx.run(_DELETE_EXEMPLARS, space=space, vocab=vocab, rows=rows)
    tx.run(_CREATE_EXEMPLARS, space=space, vocab=vocab, rows=[row for row in rows if row[1]])


def write_found_exemplars(
    graph: Graph, space: str, vocab: str, keys: Mapping[str, str | None]
) -> None:
    with task(f"Writing the exemplars of {vocab} in {space}", len(keys)) as advance:
        write = partial(replace_exemplars, space=space, vocab=vocab, pinned=False)
        for some in map(dict, batches(keys.items(), _EDGES_A_TRANSACTION)):
            graph.write(partial(write, keys=some))
            advance(len(some))


def mark_exemplars(graph: Graph, space: str, vocab: str, edition: str | None) -> None:
    """Record which versions a vocabulary's EXEMPLAR edges match, or None while being written."""
    marks = [edition] if edition else []
    graph.execute(_MARK, space=space, vocab=vocab, marks=marks)


def start_indexing(graph: Graph, corpus: str, space: str) -> None:
    graph.execute(_LINK, corpus=corpus, space=space)


def finish_indexing(graph: Graph, corpus: str, fingerprints: Mapping[str, str]) -> None:
    """Record that the corpus is now fully indexed by these spaces."""
    graph.execute(_FINISH, corpus=corpus, fingerprints=dict(fingerprints))


def write_near(graph: Graph, corpus: str, space: str, near: Mapping[str, Sequence[Near]]) -> None:
    names: dict[str, Any] = {"corpus": corpus, "space": space}
    stored = graph.read(_STORED_NEAR, ids=list(near), **names)[0][0]
    changed = [id_ for id_, edges in stored if set(map(tuple, edges)) != set(near[id_])]

    def write(tx: Transaction) -> None:
        tx.run(_DELETE_NEAR, ids=changed, **names)
        tx.run(_CREATE_NEAR, rows=[[id_, near[id_]] for id_ in changed], **names)

    if changed:
        graph.write(write)


def release_space(graph: Graph, corpus: str, space: str) -> None:
    """Stop indexing by a space. The caller holds the corpus's lock."""

    def release(tx: Transaction, some: list[str]) -> None:
        for statement in (_DELETE_NEAR, _DELETE_ENCODINGS):
            tx.run(statement, corpus=corpus, space=space, ids=some)

    ids = document_ids(graph, corpus)
    start_indexing(graph, corpus, space)
    with task(f"Removing {space} from {corpus}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
            graph.write(partial(release, some=some))
            advance(len(some))
    graph.execute(_UNLINK, corpus=corpus, space=space)
