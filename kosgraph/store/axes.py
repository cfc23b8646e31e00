"""Store axes, and the scores of documents on them.

An axis stores its pole words, from which its direction is derived. `scored` lists the corpora that
have scores on it, so that dropping the axis removes them all. Each score is stored with a
fingerprint of the text that was scored.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kosgraph.arrays import batches
from kosgraph.graph.cache import digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import log
from kosgraph.store.documents import document_ids
from kosgraph.store.patterns import DOCUMENTS_BY_ID, SPACE

SCORE, SCORED_TEXT = "axis_", "scored_"

_DOCUMENTS_A_TRANSACTION = 5000

_AXIS = "MATCH (a:KosgraphEntry {kind: 'Axis', name: $axis})"
_UNLINK = f"{_AXIS} MATCH (a)-[old:IN_SPACE]->() DELETE old"
_LINK = f"{_AXIS} {SPACE} CREATE (a)-[:IN_SPACE]->(s)"
_NOTE_SCORED = """
UNWIND $axes AS axis MATCH (a:KosgraphEntry {kind: 'Axis', name: axis})
SET a.scored = [name IN coalesce(a.scored, []) WHERE name <> $corpus] + $added
"""
_SET_SCORES = "UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]}) SET d += row[1]"
_PROPERTIES = f"{DOCUMENTS_BY_ID} RETURN collect(properties(d))"


def score_property(axis: str) -> str:
    return SCORE + axis


def text_fingerprint(document: Mapping[str, Any]) -> str:
    """Covers all properties of a document's node that its scores depend on."""
    return digest(*(str(document.get(key, "")) for key in ("lang", "title", "text")))


def axes_scored_in(catalog: Catalog, corpus: str) -> list[str]:
    return [one.name for one in catalog.all("Axis") if corpus in one.properties.get("scored", ())]


def no_scores(axes: Sequence[str]) -> dict[str, None]:
    """The properties that remove a document's scores on these axes."""
    return dict.fromkeys(prefix + axis for axis in axes for prefix in (SCORE, SCORED_TEXT))


def axes_in(catalog: Catalog, space: str) -> list[str]:
    return [entry.name for entry in catalog.all("Axis") if entry.properties["space"] == space]


def write_axis(
    graph: Graph,
    catalog: Catalog,
    name: str,
    space: str,
    positive: Sequence[str],
    negative: Sequence[str],
) -> None:
    """Create an axis, or replace one and remove its old scores. The caller holds its lock."""
    definition = {"space": space, "positive": list(positive), "negative": list(negative)}

    def write(tx: Transaction) -> None:
        tx.create_entry("Axis", name, ready=True)
        tx.touch("Axis", name, definition)
        tx.run(_UNLINK, axis=name)
        tx.run(_LINK, axis=name, space=space)

    remove_scores(graph, catalog, name)
    graph.write(write)


def delete_axis(graph: Graph, catalog: Catalog, name: str) -> None:
    remove_scores(graph, catalog, name)
    graph.write(lambda tx: tx.delete_entry("Axis", name))
    graph.cache.forget("Axis", name)


def write_scores(
    graph: Graph, corpus: str, axes: Sequence[str], scores: Mapping[str, Sequence[float | None]]
) -> None:
    """Store each document's score on each axis, by document id. None removes a score."""
    graph.declare_properties(no_scores(axes))
    graph.execute(_NOTE_SCORED, axes=list(axes), corpus=corpus, added=[corpus])

    def properties(document: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        fingerprint = text_fingerprint(document)
        for axis, score in zip(axes, scores[document["id"]], strict=True):
            yield SCORE + axis, score
            yield SCORED_TEXT + axis, None if score is None else fingerprint

    documents = _nodes(graph, corpus, scores)
    _set(graph, corpus, ((one["id"], dict(properties(one))) for one in documents))


def remove_scores(graph: Graph, catalog: Catalog, axis: str) -> None:
    entry, nothing = catalog.find("Axis", axis), no_scores([axis])
    for corpus in entry.properties.get("scored", ()) if entry else ():
        log.info(f"Removing the scores on {axis} from {corpus}")
        _set(graph, corpus, ((id_, nothing) for id_ in document_ids(graph, corpus)))
        graph.execute(_NOTE_SCORED, axes=[axis], corpus=corpus, added=[])


def remove_outdated_scores(graph: Graph, catalog: Catalog, corpus: str) -> None:
    """Remove the scores of texts that were edited in Cypher. The caller holds the corpus's lock."""
    axes = axes_scored_in(catalog, corpus)

    def outdated() -> Iterator[tuple[str, Mapping[str, Any]]]:
        for document in _nodes(graph, corpus, document_ids(graph, corpus)):
            scored = [axis for axis in axes if SCORE + axis in document]
            now = text_fingerprint(document)
            if behind := [axis for axis in scored if document.get(SCORED_TEXT + axis) != now]:
                yield document["id"], no_scores(behind)

    if axes:
        _set(graph, corpus, outdated())


def _nodes(graph: Graph, corpus: str, ids: Iterable[str]) -> Iterator[dict[str, Any]]:
    for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
        yield from graph.read(_PROPERTIES, corpus=corpus, ids=some)[0][0]


def _set(graph: Graph, corpus: str, properties: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
    for rows in batches(properties, _DOCUMENTS_A_TRANSACTION):
        graph.execute(_SET_SCORES, corpus=corpus, rows=rows)
