"""Write and clear the edges of a batch of documents, within the caller's transaction.

Nodes are looked up once for each batch and then addressed by Neo4j's id. Edges go as lists,
grouped by document and count, because a property or a map for each edge costs the most.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from kosgraph.errors import DatabaseError
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.analysis import Analysed, Analysis, ConceptName

Name = TypeVar("Name", bound=Hashable)

_MERGE_TERMS = """
UNWIND range(0, size($words) - 1) AS at
MERGE (t:Term {corpus: $corpus, text: $words[at], lang: $lang})
ON CREATE SET t.stem = $stems[at], t.spelling = $spellings[$words[at]]
RETURN collect(id(t))
"""
_FIND_CONCEPTS = """
UNWIND $concepts AS name MATCH (c:Concept {vocab: name[0], uri: name[1]})
RETURN collect([c.vocab, c.uri, id(c)])
"""
# With `id(s) IN row[1]`, a young database plans a scan of all nodes for every row.
_FROM_ROWS = """
UNWIND $rows AS row MATCH (d) WHERE id(d) = row[0]
UNWIND row[1] AS node MATCH (s) WHERE id(s) = node"""
_LINK_ONCE = _FROM_ROWS + " CREATE (s)-[:{type}]->(d)"
_LINK_COUNTED = _FROM_ROWS + " CREATE (s)-[:{type} {{count: row[2]}}]->(d)"
_LINK_SUBJECTS = _FROM_ROWS + " AND NOT (d)-[:ABOUT]->(s) CREATE (d)-[:ABOUT]->(s)"

_FROM_NODES = "UNWIND $nodes AS node MATCH (d) WHERE id(d) = node"
_CLEAR_TERMS = f"{_FROM_NODES} MATCH (t)-[e:OCCURS_IN]->(d) DELETE e RETURN collect(DISTINCT id(t))"
_CLEAR_MENTIONS = f"""
{_FROM_NODES} MATCH (c:Concept)-[e:MENTIONED_IN]->(d) WHERE c.vocab IN $vocabularies DELETE e
"""
_CLEAR_CONCEPT_EDGES = f"{_FROM_NODES} MATCH (d)-[e:MENTIONED_IN|ABOUT|NEAR]-(:Concept) DELETE e"
_DELETE_UNUSED_TERMS = """
UNWIND $nodes AS node MATCH (t:Term) WHERE id(t) = node AND NOT (t)-[:OCCURS_IN]->()
DETACH DELETE t
"""


def write_terms(
    tx: Transaction, corpus: str, documents: Mapping[int, Analysis], batch: Analysed
) -> None:
    """`documents` maps node ids to analyses out of `batch`."""
    for language, stem_of in batch.stems.items():
        counts = {node: one.terms for node, one in documents.items() if one.language == language}
        words = sorted(set().union(*counts.values()))
        found = tx.run(
            _MERGE_TERMS,
            corpus=corpus,
            lang=language,
            words=words,
            stems=[stem_of[word] for word in words],
            spellings=batch.spellings,
        )
        _link(tx, "OCCURS_IN", counts, dict(zip(words, found[0][0], strict=True)))


def write_mentions(tx: Transaction, documents: Mapping[int, Analysis]) -> None:
    counts = {node: one.mentions for node, one in documents.items()}
    _link(tx, "MENTIONED_IN", counts, _concept_nodes(tx, counts.values()))


def write_subjects(tx: Transaction, documents: Mapping[int, Analysis]) -> None:
    if node_of := _concept_nodes(tx, (one.about for one in documents.values())):
        rows = [[node, [node_of[name] for name in one.about]] for node, one in documents.items()]
        tx.run(_LINK_SUBJECTS, rows=rows)


def clear_terms(tx: Transaction, documents: Sequence[int]) -> list[int]:
    """Returns the terms that they had, for `delete_unused_terms`."""
    return list(tx.run(_CLEAR_TERMS, nodes=documents)[0][0]) if documents else []


def clear_mentions(tx: Transaction, documents: Sequence[int], vocabularies: list[str]) -> None:
    if documents:
        tx.run(_CLEAR_MENTIONS, nodes=documents, vocabularies=vocabularies)


def clear_concept_edges(tx: Transaction, documents: Sequence[int]) -> None:
    if documents:
        tx.run(_CLEAR_CONCEPT_EDGES, nodes=documents)


def delete_unused_terms(tx: Transaction, terms: Sequence[int]) -> None:
    if terms:
        tx.run(_DELETE_UNUSED_TERMS, nodes=terms)


def _concept_nodes(
    tx: Transaction, names: Iterable[Iterable[ConceptName]]
) -> dict[ConceptName, int]:
    wanted = set[ConceptName]().union(*names)
    rows = tx.run(_FIND_CONCEPTS, concepts=sorted(wanted))[0][0] if wanted else []
    if len(rows) < len(wanted):
        raise DatabaseError("A vocabulary was changed during the load. Run the command again.")
    return {(vocabulary, uri): node for vocabulary, uri, node in rows}


def _link(
    tx: Transaction,
    type_: str,
    counts: Mapping[int, Mapping[Name, int]],
    node_of: Mapping[Name, int],
) -> None:
    once: list[Any] = []
    counted: list[Any] = []
    for document, names in counts.items():
        by_count = defaultdict(list)
        for name, count in names.items():
            by_count[count].append(node_of[name])
        for count, nodes in by_count.items():
            (once if count == 1 else counted).append([document, nodes, count])
    for statement, rows in ((_LINK_ONCE, once), (_LINK_COUNTED, counted)):
        if rows:
            tx.run(statement.format(type=type_), rows=rows)
