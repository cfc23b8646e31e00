"""Derive ABOUT edges from what people stated and the corpus's present vocabularies.

A document's subjects are stated in its input, which `source_subjects` keeps, or by an ABOUT edge
drawn in Cypher. Only the edges marked `derived` are ours to change.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.store.patterns import DOCUMENTS, DOCUMENTS_BY_ID, LISTED_SUBJECTS, STATED_SUBJECTS

ConceptKey: TypeAlias = tuple[str, str]  # vocabulary, URI

_DOCUMENTS_A_TRANSACTION = 2000

_WITH_SUBJECTS = f"""
{DOCUMENTS} AND ({LISTED_SUBJECTS} <> [] OR d.unlinked_subjects IS NOT NULL OR (d)-[:ABOUT]->())
RETURN collect(d.id)
"""
_DISTINCT = f"{DOCUMENTS} UNWIND {STATED_SUBJECTS} AS subject RETURN collect(DISTINCT subject)"
_STATING = f"""
{DOCUMENTS} AND any(subject IN {STATED_SUBJECTS} WHERE $subjects[subject]) RETURN collect(d.id)
"""
_STORED = f"""
{DOCUMENTS_BY_ID}
RETURN collect([
    id, {LISTED_SUBJECTS}, coalesce(d.unlinked_subjects, []),
    [(d)-[e:ABOUT]->(c:Concept) WHERE c.uri >= '' | [c.vocab, c.uri, e.derived IS NOT NULL]]
])
"""
_WRITE = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]})
CALL (d, row) {
    MATCH (d)-[e:ABOUT]->(c) WHERE e.derived IS NOT NULL AND [c.vocab, c.uri] IN row[2] DELETE e
}
CALL (d, row) {
    UNWIND row[3] AS key MATCH (c:Concept {vocab: key[0], uri: key[1]})
    CREATE (d)-[:ABOUT {derived: true}]->(c)
}
SET d.unlinked_subjects = row[1]
"""
# An edge drawn by hand goes with its concept, so the document keeps the URI.
_KEEP_DRAWN = f"""
{DOCUMENTS_BY_ID}
WITH d, [(d)-[e:ABOUT]->(c:Concept) WHERE c.vocab = $vocab AND e.derived IS NULL | c.uri] AS uris
WHERE uris <> []
SET d.added_subjects = [uri IN coalesce(d.added_subjects, []) WHERE NOT uri IN uris] + uris
"""


@dataclass
class SubjectRenewal:
    """`moved` counts the edges that others replaced, and `unknown` the subjects with no concept."""

    changed: set[str] = field(default_factory=set)
    moved: int = 0
    unknown: Counter[str] = field(default_factory=Counter)


class _Difference(NamedTuple):
    id: str
    unlinked: list[str] | None
    surplus: list[ConceptKey]
    missing: list[ConceptKey]


def link_subjects(
    subjects: Iterable[str], thesauri: Sequence[Thesaurus]
) -> tuple[list[ConceptKey], list[str]]:
    """The concepts that subjects name by URI or by an unambiguous label, and the other subjects.

    A concept that has been replaced stands for its successors.
    """
    about, unlinked = set[ConceptKey](), set[str]()
    for subject in subjects:
        found = [(one, at) for one in thesauri if (at := one.index(subject)) is not None]
        if not found and "://" not in subject:
            found = [(one, named[0]) for one in thesauri if len(named := one.named(subject)) == 1]
        for one, at in found:
            about.update((one.name, one.uris[now]) for now in one.successors.get(at, [at]))
        if not found:
            unlinked.add(subject)
    return sorted(about), sorted(unlinked)


def documents_with_subjects(graph: Graph, corpus: str) -> list[str]:
    return sorted(graph.read(_WITH_SUBJECTS, corpus=corpus)[0][0])


def relinked_documents(
    graph: Graph, corpus: str, before: Sequence[Thesaurus], after: Sequence[Thesaurus]
) -> list[str]:
    """The documents with a subject that the two sets of vocabularies link differently."""
    changed = {
        subject: True
        for subject in graph.read(_DISTINCT, corpus=corpus)[0][0]
        if link_subjects([subject], before) != link_subjects([subject], after)
    }
    return sorted(graph.read(_STATING, corpus=corpus, subjects=changed)[0][0]) if changed else []


def renew_subjects(
    graph: Graph, corpus: str, ids: list[str], thesauri: Sequence[Thesaurus]
) -> SubjectRenewal:
    """The caller holds the corpus's lock. Only differences are written."""

    def write(differences: list[_Difference], tx: Transaction) -> None:
        _write(tx, corpus, differences)
        tx.changed_documents(corpus, [one.id for one in differences])

    renewal = SubjectRenewal()
    with task(f"Linking the subjects of {corpus}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
            rows = graph.read(_STORED, corpus=corpus, ids=some)[0][0]
            if differences := _differences(rows, thesauri, renewal.unknown):
                graph.write(partial(write, differences))
            renewal.changed.update(one.id for one in differences)
            renewal.moved += sum(len(one.surplus) for one in differences if one.missing)
            advance(len(some))
    return renewal


def relink(tx: Transaction, corpus: str, ids: list[str], thesauri: Sequence[Thesaurus]) -> None:
    """Like `renew_subjects`, within a transaction that logs these documents as changed."""
    rows = tx.run(_STORED, corpus=corpus, ids=ids)[0][0]
    if differences := _differences(rows, thesauri, Counter()):
        _write(tx, corpus, differences)


def keep_drawn_subjects(tx: Transaction, corpus: str, ids: list[str], vocabulary: str) -> None:
    """Call before deleting the documents' edges to a vocabulary."""
    tx.run(_KEEP_DRAWN, corpus=corpus, ids=ids, vocab=vocabulary)


def _write(tx: Transaction, corpus: str, differences: list[_Difference]) -> None:
    tx.run(_WRITE, corpus=corpus, rows=list(map(list, differences)))


def _differences(
    rows: list[list[Any]], thesauri: Sequence[Thesaurus], unknown: Counter[str]
) -> list[_Difference]:
    differences = []
    for id_, listed, stored_unlinked, edges in rows:
        derived = {(vocab, uri) for vocab, uri, ours in edges if ours}
        drawn = {(vocab, uri) for vocab, uri, ours in edges if not ours}
        about, unlinked = link_subjects(listed, thesauri)
        wanted = {*about, *link_subjects((uri for _, uri in drawn), thesauri)[0]} - drawn
        unknown.update(unlinked)
        if wanted != derived or unlinked != stored_unlinked:
            surplus, missing = list(derived - wanted), list(wanted - derived)
            differences.append(_Difference(id_, unlinked or None, surplus, missing))
    return differences
