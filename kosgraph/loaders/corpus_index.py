"""Renew the edges that are derived from a corpus's texts. The caller holds the corpus's lock.

Only differences are written, so a run that was cut off resumes by being run again. An
INDEXED_BY edge holds the fingerprint of the vocabulary that the mentions agree with.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from kosgraph.arrays import batches
from kosgraph.errors import DatabaseError
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.documents import document_ids, full_text
from kosgraph.graph.patterns import CORPUS, DOCUMENTS_BY_ID, VOCABULARY
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders import edges
from kosgraph.loaders.analysis import Analysed, analyse
from kosgraph.loaders.pacing import transactions
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task

_DOCUMENTS_A_READ = 1000

_LINK = f"""
{CORPUS} UNWIND keys($fingerprints) AS name
MATCH (v:KosgraphEntry {{kind: 'Vocabulary', name: name}})
MERGE (c)-[link:INDEXED_BY]->(v) SET link.fingerprint = $fingerprints[name]
"""
_STORED = f"""
{DOCUMENTS_BY_ID}
RETURN collect([
    id, coalesce(d.lang, 'und'), coalesce(d.title, ''), coalesce(d.text, ''),
    coalesce(d.unlinked_subjects, []),
    CASE WHEN $terms THEN [(t)-[e:OCCURS_IN]->(d) | [t.lang, t.text, coalesce(e.count, 1)]] END,
    [(c)-[e:MENTIONED_IN]->(d) WHERE c.vocab IN $vocabularies |
        [c.vocab, c.uri, coalesce(e.count, 1)]],
    CASE WHEN d.unlinked_subjects IS NULL THEN [] ELSE [(d)-[:ABOUT]->(c) | [c.vocab, c.uri]] END
])
"""
_NODES = f"{DOCUMENTS_BY_ID} RETURN collect([id, id(d)])"
_SET_UNLINKED = """
UNWIND $rows AS row MATCH (d) WHERE id(d) = row[0] SET d.unlinked_subjects = row[1]
"""
_ADOPT = f"""
{CORPUS} {DOCUMENTS_BY_ID} WHERE NOT (d)-[:IN_CORPUS]->() CREATE (d)-[:IN_CORPUS]->(c)
"""

_UNLINK_SUBJECTS = f"""
{DOCUMENTS_BY_ID}
WITH d, [(d)-[:ABOUT]->(c:Concept) WHERE c.vocab = $vocab | c.uri] AS uris WHERE uris <> []
SET d.unlinked_subjects = coalesce(d.unlinked_subjects, []) + uris
"""
_DELETE_EDGES = f"""
{DOCUMENTS_BY_ID} MATCH (d)-[e:MENTIONED_IN|ABOUT|NEAR]-(c:Concept) WHERE c.vocab = $vocab
DELETE e RETURN collect(DISTINCT id)
"""
_UNLINK = f"{CORPUS} {VOCABULARY} MATCH (c)-[link:INDEXED_BY]->(v) DELETE link"


@dataclass
class Renewal:
    """How many documents changed, and the subjects that still have no concept."""

    documents: int = 0
    unknown_subjects: Counter[str] = field(default_factory=Counter)


class _Stored(NamedTuple):
    id: str
    lang: str
    title: str
    text: str
    unlinked: list[str]
    terms: list[list[Any]] | None
    mentions: list[list[Any]]
    about: list[list[str]]  # only where subjects are waiting


class _Differences(NamedTuple):
    """The positions of the documents whose terms, mentions or subjects differ from the graph's."""

    ids: list[str]
    terms: list[int]
    mentions: list[int]
    subjects: list[int]

    def any_ids(self) -> list[str]:
        return [self.ids[at] for at in sorted({*self.terms, *self.mentions, *self.subjects})]


def outdated(corpus: Entry, thesauri: Iterable[Thesaurus]) -> list[Thesaurus]:
    """The vocabularies that this corpus's mentions do not agree with yet."""
    links = {link.name: link.properties for link in corpus.links if link.kind == "Vocabulary"}
    return [
        one for one in thesauri if links.get(one.name, {}).get("fingerprint") != one.fingerprint
    ]


def link_vocabularies(
    graph: Graph, corpus: str, thesauri: Sequence[Thesaurus], *, up_to_date: bool
) -> None:
    if fingerprints := {one.name: one.fingerprint if up_to_date else None for one in thesauri}:
        graph.write(lambda tx: tx.run(_LINK, corpus=corpus, fingerprints=fingerprints))


def renew_edges(
    graph: Graph,
    corpus: str,
    thesauri: Sequence[Thesaurus],
    *,
    terms: bool,
    only: list[str] | None = None,
) -> Renewal:
    """Renew these vocabularies' mentions, link waiting subjects, and renew terms if asked.

    `only` has the ids to look at, if the other documents are known to stay as they are.
    """
    renewal, names = Renewal(), [one.name for one in thesauri]
    link_vocabularies(graph, corpus, thesauri, up_to_date=False)
    ids = document_ids(graph, corpus) if only is None else only

    def stored() -> Iterator[_Stored]:
        for some in batches(ids, _DOCUMENTS_A_READ):
            rows = graph.read(_STORED, corpus=corpus, ids=some, terms=terms, vocabularies=names)
            yield from map(_Stored._make, rows[0][0])

    with task(f"Indexing {corpus}", len(ids)) as advance:
        groups = transactions(stored(), lambda one: len(one.text))
        for batch, changed in graph.workers.map(_compare, thesauri, groups):
            if changed.any_ids():
                graph.write(partial(_write, corpus, names, batch, changed))
            renewal.documents += len(changed.any_ids())
            renewal.unknown_subjects.update(uri for one in batch.documents for uri in one.unlinked)
            advance(len(batch.documents))
    link_vocabularies(graph, corpus, thesauri, up_to_date=True)
    return renewal


def _compare(thesauri: Sequence[Thesaurus], group: list[_Stored]) -> tuple[Analysed, _Differences]:
    texts = ((one.lang, full_text(one.title, one.text), one.unlinked) for one in group)
    batch = analyse(texts, thesauri)
    changed = _Differences([one.id for one in group], [], [], [])
    for at, (old, new) in enumerate(zip(group, batch.documents, strict=True)):
        terms = ((new.language, word, count) for word, count in new.terms.items())
        if old.terms is not None and Counter(map(tuple, old.terms)) != Counter(terms):
            changed.terms.append(at)
        mentions = ((*concept, count) for concept, count in new.mentions.items())
        if Counter(map(tuple, old.mentions)) != Counter(mentions):
            changed.mentions.append(at)
        if new.about:
            changed.subjects.append(at)
            new.about[:] = [concept for concept in new.about if list(concept) not in old.about]
    return batch, changed


def _write(
    corpus: str, vocabularies: list[str], batch: Analysed, changed: _Differences, tx: Transaction
) -> None:
    node_of = dict(tx.run(_NODES, corpus=corpus, ids=changed.any_ids())[0][0])
    if len(node_of) < len(changed.any_ids()):
        raise DatabaseError(f"Someone edited {corpus} during indexing. Run the command again.")
    terms = [node_of[changed.ids[at]] for at in changed.terms]
    mentions = [node_of[changed.ids[at]] for at in changed.mentions]
    former_terms = edges.clear_terms(tx, terms)
    edges.clear_mentions(tx, mentions, vocabularies)
    edges.Edges(batch, changed.terms, changed.mentions, changed.subjects).write(
        tx, corpus, list(map(node_of.get, changed.ids))
    )
    edges.delete_unused_terms(tx, former_terms)
    tx.run(_ADOPT, corpus=corpus, ids=changed.any_ids())  # those that were created in Cypher
    waiting = [
        [node_of[changed.ids[at]], batch.documents[at].unlinked or None] for at in changed.subjects
    ]
    tx.run(_SET_UNLINKED, rows=waiting)
    tx.changed_documents(corpus, changed.any_ids())


def release_vocabulary(graph: Graph, corpus: str, vocabulary: str) -> None:
    """Stop indexing by a vocabulary. Assigned subjects go back to waiting, so none is lost."""

    def release(tx: Transaction, some: list[str]) -> None:
        tx.run(_UNLINK_SUBJECTS, corpus=corpus, ids=some, vocab=vocabulary)
        if changed := tx.run(_DELETE_EDGES, corpus=corpus, ids=some, vocab=vocabulary)[0][0]:
            tx.changed_documents(corpus, changed)

    ids = document_ids(graph, corpus)
    graph.write(lambda tx: tx.run(_LINK, corpus=corpus, fingerprints={vocabulary: None}))
    with task(f"Removing {vocabulary} from {corpus}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_READ):
            graph.write(partial(release, some=some))
            advance(len(some))
    graph.write(lambda tx: tx.run(_UNLINK, corpus=corpus, vocab=vocabulary))
