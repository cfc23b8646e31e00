"""Write and clear the edges of a batch of documents, within the caller's transaction.

Nodes are looked up once for each batch and then addressed by Neo4j's id. Edges go as lists,
grouped by document and count, because a property or a map for each edge costs the most.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kosgraph.errors import DatabaseError
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.corpus.analysis import Analysed
from kosgraph.store.patterns import DOCUMENTS_BY_NODE

Nodes = Sequence[int | None]

_MERGE_TERMS = """
UNWIND range(0, size($words) - 1) AS at
MERGE (t:Term {corpus: $corpus, text: $words[at], lang: $lang})
ON CREATE SET t.stem = $stems[at], t.spelling = $spellings[$words[at]]
RETURN collect(id(t))
"""
_FIND_CONCEPTS = """
UNWIND $concepts AS name MATCH (c:Concept {vocab: name[0], uri: name[1]})
RETURN collect(id(c))
"""
# With `id(s) IN row[1]`, a nearly empty database plans a scan of all nodes for every row.
_FROM_ROWS = """
UNWIND $rows AS row MATCH (d) WHERE id(d) = $documents[row[0]]
UNWIND row[1] AS at MATCH (s) WHERE id(s) = $sets[at]"""
_TERM = _FROM_ROWS + " CREATE (s)-[:OCCURS_IN{count}]->(d)"
_MENTION = _FROM_ROWS + " CREATE (s)-[:MENTIONED_IN{count}]->(d)"
_SUBJECT = _FROM_ROWS + " CREATE (d)-[:ABOUT {{derived: true}}]->(s)"

_CLEAR_TERMS = f"""
{DOCUMENTS_BY_NODE} MATCH (t:Term)-[e:OCCURS_IN]->(d) WHERE t.corpus = d.corpus
DELETE e RETURN collect(DISTINCT id(t))
"""
_CLEAR_MENTIONS = f"""
{DOCUMENTS_BY_NODE}
MATCH (c:Concept)-[e:MENTIONED_IN]->(d) WHERE c.vocab IN $vocabularies DELETE e
"""
_CLEAR_NEAR = f"{DOCUMENTS_BY_NODE} MATCH (d)-[e:NEAR]->(:Concept) WHERE e.space >= '' DELETE e"
# A term stays while a relationship of a user's own type leads to it.
_DELETE_UNUSED_TERMS = """
UNWIND $nodes AS node MATCH (t:Term) WHERE id(t) = node AND NOT EXISTS { (t)-[:!NEAREST]-() }
DETACH DELETE t
"""


class EdgeRows(NamedTuple):
    """Edges by position: each row has a document, some of `names`, and their count in it."""

    names: list[Any]
    once: list[list[Any]]
    counted: list[list[Any]]

    @classmethod
    def of(cls, counts: Mapping[int, Mapping[Any, int]]) -> "EdgeRows":
        rows = cls(sorted(set().union(*counts.values())), [], [])
        place = {name: at for at, name in enumerate(rows.names)}
        for document, names in counts.items():
            by_count = defaultdict(list)
            for name, count in names.items():
                by_count[count].append(place[name])
            for count, places in by_count.items():
                (rows.once if count == 1 else rows.counted).append([document, places, count])
        return rows

    def write(self, tx: Transaction, statement: str, documents: Nodes, sets: Nodes) -> None:
        for count, rows in (("", self.once), (" {count: row[2]}", self.counted)):
            if rows:
                tx.run(statement.format(count=count), rows=rows, documents=documents, sets=sets)


class BatchEdges:
    """The edges of a batch of documents, prepared while Neo4j is busy with the previous batch.

    `terms`, `mentions` and `subjects` are the positions of the documents that get those edges.
    """

    def __init__(
        self,
        batch: Analysed,
        terms: Sequence[int],
        mentions: Sequence[int],
        subjects: Sequence[int],
    ) -> None:
        found = batch.documents
        self._stems, self._spellings = batch.stems, batch.spellings
        self._terms = {
            language: EdgeRows.of(
                {at: found[at].terms for at in terms if found[at].language == language}
            )
            for language in batch.stems
        }
        self._concepts = {
            _MENTION: EdgeRows.of({at: found[at].mentions for at in mentions}),
            _SUBJECT: EdgeRows.of({at: dict.fromkeys(found[at].about, 1) for at in subjects}),
        }

    def write(self, tx: Transaction, corpus: str, documents: Nodes) -> None:
        """`documents` has the node id at each position."""
        for statement, rows in self._concepts.items():
            concepts = tx.run(_FIND_CONCEPTS, concepts=rows.names)[0][0] if rows.names else []
            if len(concepts) < len(rows.names):
                raise DatabaseError("A vocabulary changed during the load. Run the command again.")
            rows.write(tx, statement, documents, concepts)
        # Terms come last, because one created by the previous transaction waits for its commit.
        for language, rows in self._terms.items():
            stems = [self._stems[language][word] for word in rows.names]
            values = {"words": rows.names, "stems": stems, "spellings": self._spellings}
            terms = tx.run(_MERGE_TERMS, corpus=corpus, lang=language, **values)[0][0]
            rows.write(tx, _TERM, documents, terms)


def clear_terms(tx: Transaction, documents: Sequence[int]) -> list[int]:
    """Delete documents' term edges, and return the terms for `delete_unused_terms`."""
    return list(tx.run(_CLEAR_TERMS, nodes=documents)[0][0]) if documents else []


def clear_mentions(tx: Transaction, documents: Sequence[int], vocabularies: list[str]) -> None:
    if documents:
        tx.run(_CLEAR_MENTIONS, nodes=documents, vocabularies=vocabularies)


def clear_near(tx: Transaction, documents: Sequence[int]) -> None:
    tx.run(_CLEAR_NEAR, nodes=documents)


def delete_unused_terms(tx: Transaction, terms: Sequence[int]) -> None:
    if terms:
        tx.run(_DELETE_UNUSED_TERMS, nodes=terms)
