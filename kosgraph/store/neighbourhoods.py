"""Read edges from Neo4j into a snapshot: for a whole corpus, some documents or some sets.

Edges are returned as a few long lists of node ids, which is several times faster than one row per
edge.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kosgraph.arrays import Ints, batches, numbered, sparse
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import task
from kosgraph.store.membership import Membership
from kosgraph.store.patterns import DOCUMENTS, DOCUMENTS_BY_ID, DOCUMENTS_BY_NODE
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.text_index import TextIndex
from kosgraph.text.languages import UNDETERMINED, primary

_DOCUMENTS_A_READ = 10_000
_TEXTS_A_READ = 2000
_NAMES_A_READ = 100_000

_DESCRIBE = "RETURN collect(id(d)), collect(d.id), collect(coalesce(d.lang, ''))"
_ALL_DOCUMENTS = f"{DOCUMENTS} {_DESCRIBE}"
_SOME_DOCUMENTS = f"{DOCUMENTS_BY_ID} {_DESCRIBE}"
_OWN_AMONG_NODES = f"""
UNWIND $nodes AS node MATCH (d:Document) WHERE id(d) = node AND d.corpus = $corpus AND d.id >= ''
{_DESCRIBE}
"""

_EDGES = "RETURN collect(id(s)), collect(id(d)), collect(coalesce(e.count, 1))"
_PATTERNS = {
    "terms": "(s)-[e:OCCURS_IN]->(d)",
    "mentions": "(s)-[e:MENTIONED_IN]->(d)",
    "subjects": "(s)<-[e:ABOUT]-(d)",
}
_TEXTS = f"""
{DOCUMENTS_BY_NODE} RETURN collect(id(d)),
    collect(coalesce(toStringOrNull(d.title), '')), collect(coalesce(toStringOrNull(d.text), ''))
"""
_FROM_TERMS = """
UNWIND $words AS word MATCH (s:Term {corpus: $corpus, text: word}) WHERE s.lang IS NOT NULL
"""
_FROM_CONCEPTS = "UNWIND $concepts AS c MATCH (s:Concept {vocab: c[0], uri: c[1]})"

_TERM_NAMES = """
UNWIND $nodes AS node MATCH (s:Term) WHERE id(s) = node AND s.text >= ''
RETURN collect(node), collect(s.text),
       collect(CASE WHEN s.spelling >= '' THEN [s.text, s.spelling] END)
"""
_CONCEPT_NAMES = """
UNWIND $nodes AS node MATCH (s:Concept) WHERE id(s) = node AND s.vocab >= '' AND s.uri >= ''
RETURN collect(node), collect(s.vocab + ':' + s.uri), []
"""


@dataclass
class _EdgeLists:
    sets: list[Ints] = field(default_factory=list)
    documents: list[Ints] = field(default_factory=list)
    counts: list[Any] = field(default_factory=list)

    def add(self, row: Sequence[list[int]]) -> None:
        self.sets.append(np.array(row[0], np.int64))
        self.documents.append(np.array(row[1], np.int64))
        self.counts.append(np.array(row[2], np.float32))


def read_documents(
    graph: Graph,
    catalog: Catalog,
    corpus: str,
    ids: Collection[str] | None = None,
    earlier: Snapshot | None = None,
) -> Snapshot:
    """The whole corpus, or those of `ids` that exist, with all their edges.

    An `earlier` snapshot saves analysing its texts again. It does not affect the result.
    """

    def read(tx: Transaction) -> Snapshot:
        statement = _ALL_DOCUMENTS if ids is None else _SOME_DOCUMENTS
        documents = tx.run(statement, corpus=corpus, ids=list(ids or ()))[0]
        edges = {kind: _EdgeLists() for kind in _PATTERNS}
        with task(f"Reading {corpus}", len(documents[0])) as advance:
            for nodes in batches(sorted(documents[0]), _DOCUMENTS_A_READ):
                for kind, pattern in _PATTERNS.items():
                    statement = f"{DOCUMENTS_BY_NODE} MATCH {pattern} {_EDGES}"
                    edges[kind].add(tx.run(statement, nodes=nodes)[0])
                advance(len(nodes))
        return _snapshot(tx, catalog, corpus, documents, edges, with_texts=True, earlier=earlier)

    return graph.read_together(read)


def read_sets(
    graph: Graph,
    catalog: Catalog,
    corpus: str,
    terms: Iterable[str],
    concepts: Iterable[tuple[str, str]],
) -> Snapshot:
    """Only the sets of these terms and concepts (vocabulary, URI), and the documents in them."""
    values = {"corpus": corpus, "words": list(set(terms)), "concepts": list(set(concepts))}

    def read(tx: Transaction) -> Snapshot:
        edges = {kind: _EdgeLists() for kind in _PATTERNS}
        for kind, pattern in _PATTERNS.items():
            start = _FROM_TERMS if kind == "terms" else _FROM_CONCEPTS
            statement = f"{start} MATCH {pattern} WHERE d.corpus = $corpus {_EDGES}"
            edges[kind].add(tx.run(statement, **values)[0])
        nodes = np.unique(np.concatenate([found.documents[0] for found in edges.values()]))
        documents = tx.run(_OWN_AMONG_NODES, corpus=corpus, nodes=nodes.tolist())[0]
        return _snapshot(tx, catalog, corpus, documents, edges)

    return graph.read_together(read)


def _snapshot(
    tx: Transaction,
    catalog: Catalog,
    corpus: str,
    documents: Sequence[list[Any]],
    edges: dict[str, _EdgeLists],
    *,
    with_texts: bool = False,
    earlier: Snapshot | None = None,
) -> Snapshot:
    nodes, unsorted_ids, tags = documents
    ids, column_of = _sorted_names(nodes, unsorted_ids)
    language_of = {tag: primary(str(tag)) or UNDETERMINED for tag in set(tags)}
    unsorted_languages = np.array([language_of[tag] for tag in tags], np.str_)
    languages = np.empty(len(ids), unsorted_languages.dtype)
    languages[column_of.places(np.array(nodes, np.int64))] = unsorted_languages

    spellings: list[tuple[str, str]] = []

    def membership(kind: str, naming: str) -> Membership:
        found = edges.pop(kind)
        none = np.empty(0, np.int64)
        named, written = [], []
        distinct = np.unique(np.concatenate([none, *map(np.unique, found.sets)])).tolist()
        for some in batches(distinct, _NAMES_A_READ):
            row = tx.run(naming, nodes=some)[0]
            named += row[0]
            written += row[1]
            spellings.extend(row[2])
        names, row_of = _sorted_names(named, written)
        rows = np.concatenate([none, *map(row_of.places, found.sets)], dtype=np.int32)
        columns = np.concatenate([none, *map(column_of.places, found.documents)], dtype=np.int32)
        counts = np.concatenate([none, *found.counts], dtype=np.float32)
        known = (rows >= 0) & (columns >= 0)
        shape = len(names), len(ids)
        return Membership(names, sparse(rows[known], columns[known], shape, counts[known]))

    def texts() -> Iterator[tuple[int, str, str]]:
        with task(f"Reading the texts of {corpus}", len(nodes)) as advance:
            for some in batches(sorted(nodes), _TEXTS_A_READ):
                found, titles, bodies = tx.run(_TEXTS, nodes=some)[0]
                places = column_of.places(np.array(found, np.int64)).tolist()
                yield from zip(places, titles, bodies, strict=True)
                advance(len(some))

    def text_index() -> TextIndex:
        if earlier and earlier.ids == ids:
            return earlier.texts.reread(texts())
        return TextIndex.of(texts() if with_texts else (), len(ids))

    entry = catalog.get("Corpus", corpus)
    return Snapshot(
        corpus,
        catalog.epoch,
        entry.revision,
        entry.stamp,
        ids,
        languages,
        membership("terms", _TERM_NAMES),
        membership("mentions", _CONCEPT_NAMES),
        membership("subjects", _CONCEPT_NAMES),
        text_index(),
        dict(sorted(spellings)),
    )


class _Places:
    """Maps Neo4j's node ids to rows or columns, and unknown ids to -1."""

    def __init__(self, nodes: list[int], places: Ints) -> None:
        order = np.argsort(nodes)
        self._nodes = np.append(np.array(nodes, np.int64)[order], np.iinfo(np.int64).max)
        self._places = np.append(places[order], np.int32(-1))

    def places(self, nodes: Ints) -> Ints:
        at = np.searchsorted(self._nodes, nodes)
        return np.where(self._nodes[at] == nodes, self._places[at], np.int32(-1))


def _sorted_names(nodes: list[int], names: list[str]) -> tuple[list[str], _Places]:
    ordered, places = numbered(names)
    return ordered, _Places(nodes, places)
