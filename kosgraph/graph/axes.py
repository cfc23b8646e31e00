"""Axes in the graph, and the scores that documents hold on them.

An axis stores its pole words, and its direction is derived from them. `scored` lists the corpora
whose documents have its property, so that none is left behind when the axis goes.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from kosgraph.arrays import batches
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.documents import document_ids
from kosgraph.graph.patterns import SPACE
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import log

_DOCUMENTS_A_TRANSACTION = 10_000

_AXIS = "MATCH (a:KosgraphEntry {kind: 'Axis', name: $axis})"
_UNLINK = f"{_AXIS} MATCH (a)-[old:IN_SPACE]->() DELETE old"
_LINK = f"{_AXIS} {SPACE} CREATE (a)-[:IN_SPACE]->(s)"
_NOTE_SCORED = f"""
{_AXIS} SET a.scored = [name IN coalesce(a.scored, []) WHERE name <> $corpus] + $added
"""
_SET_SCORES = "UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]}) SET d += row[1]"


def score_property(axis: str) -> str:
    return f"axis_{axis}"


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
    """Each document's score on each axis, by id. None removes one."""
    names = [score_property(axis) for axis in axes]
    graph.declare_properties(names)
    graph.write(partial(_note, axes=axes, corpus=corpus, scored=True))
    _set(graph, corpus, {id_: dict(zip(names, row, strict=True)) for id_, row in scores.items()})


def remove_scores(graph: Graph, catalog: Catalog, axis: str) -> None:
    entry, nothing = catalog.find("Axis", axis), {score_property(axis): None}
    for corpus in entry.properties.get("scored", ()) if entry else ():
        log.info(f"Removing the scores on {axis} from {corpus}")
        _set(graph, corpus, dict.fromkeys(document_ids(graph, corpus), nothing))
        graph.write(partial(_note, axes=[axis], corpus=corpus, scored=False))


def _note(tx: Transaction, axes: Sequence[str], corpus: str, scored: bool) -> None:
    for axis in axes:
        tx.run(_NOTE_SCORED, axis=axis, corpus=corpus, added=[corpus] if scored else [])


def _set(graph: Graph, corpus: str, properties: Mapping[str, Mapping[str, float | None]]) -> None:
    def write(tx: Transaction, rows: object) -> None:
        tx.run(_SET_SCORES, corpus=corpus, rows=rows)

    for rows in batches(properties.items(), _DOCUMENTS_A_TRANSACTION):
        graph.write(partial(write, rows=rows))
