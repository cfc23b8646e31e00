"""Update the terms and mentions of a corpus's texts. The caller holds the corpus's lock.

Only differences are written, so an interrupted run resumes when it is repeated. An INDEXED_BY edge
stores the fingerprint of the vocabulary version that the mentions and subjects match.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from kosgraph.arrays import batches
from kosgraph.errors import DatabaseError
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.batching import by_weight, transactions
from kosgraph.loaders.corpus import edges
from kosgraph.loaders.corpus.analysis import Analysed, analyse
from kosgraph.loaders.corpus.subjects import keep_drawn_subjects, relink
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.store.documents import document_ids, full_text
from kosgraph.store.patterns import CONCEPTS, CORPUS, DOCUMENTS_BY_ID, VOCABULARY
from kosgraph.text.stems import stems

_DOCUMENTS_A_READ = 1000
_EDGES_A_TRANSACTION = 60_000

# Writing to the vocabulary's node waits for a drop that is hiding it, or makes that drop wait.
_LINK = f"""
{CORPUS} UNWIND keys($fingerprints) AS name
MATCH (v:KosgraphEntry {{kind: 'Vocabulary', name: name}}) SET v.revision = v.revision
WITH c, v, name WHERE v.ready
MERGE (c)-[link:INDEXED_BY]->(v) SET link.fingerprint = $fingerprints[name]
"""
_STORED = f"""
{DOCUMENTS_BY_ID}
RETURN collect([
    id, coalesce(d.lang, 'und'), coalesce(d.title, ''), coalesce(d.text, ''),
    CASE WHEN $terms THEN
        [(t:Term)-[e:OCCURS_IN]->(d) WHERE t.corpus = $corpus |
            [t.lang, t.text, coalesce(e.count, 1)]]
    END,
    [(c:Concept)-[e:MENTIONED_IN]->(d) WHERE c.vocab IN $vocabularies |
        [c.vocab, c.uri, coalesce(e.count, 1)]]
])
"""
_NODES = f"{DOCUMENTS_BY_ID} RETURN collect([id, id(d)])"

_STEMS = """
MATCH (t:Term {corpus: $corpus}) WHERE t.text >= '' AND t.lang >= ''
RETURN t.lang, collect(t.text), collect(coalesce(t.stem, ''))
"""
_SET_STEMS = """
UNWIND $rows AS row MATCH (t:Term {corpus: $corpus, text: row[0], lang: $lang}) SET t.stem = row[1]
"""

_LINKED_CORPORA = f"""
{CONCEPTS} MATCH (n)-[:MENTIONED_IN|ABOUT|NEAR]-(d:Document) RETURN collect(DISTINCT d.corpus)
"""
_EDGES = f"""
{DOCUMENTS_BY_ID} MATCH (d)-[e:MENTIONED_IN|ABOUT|NEAR]-(c:Concept) WHERE c.vocab = $vocab
"""
_DEGREES = f"{_EDGES} WITH id, count(e) AS degree RETURN collect([id, degree])"
_DELETE_EDGES = f"{_EDGES} DELETE e"
_LINK_TO = f"{CORPUS} {VOCABULARY} MATCH (c)-[link:INDEXED_BY]->(v)"
_MARK_OUTDATED = f"{_LINK_TO} REMOVE link.fingerprint"
_UNLINK = f"{_LINK_TO} DELETE link"


class _StoredDocument(NamedTuple):
    id: str
    lang: str
    title: str
    text: str
    terms: list[list[Any]] | None
    mentions: list[list[Any]]


class _OutdatedDocuments(NamedTuple):
    """The positions of the documents whose terms or mentions differ from the graph's."""

    ids: list[str]
    terms: list[int]
    mentions: list[int]

    def any_ids(self) -> list[str]:
        return [self.ids[at] for at in sorted({*self.terms, *self.mentions})]


def outdated(corpus: Entry, thesauri: Iterable[Thesaurus]) -> list[Thesaurus]:
    """Return the vocabularies whose current version this corpus has not been indexed with."""
    links = {link.name: link.properties for link in corpus.links if link.kind == "Vocabulary"}
    return [
        one for one in thesauri if links.get(one.name, {}).get("fingerprint") != one.fingerprint
    ]


def link_vocabularies(
    graph: Graph, corpus: str, thesauri: Sequence[Thesaurus], *, up_to_date: bool
) -> None:
    if fingerprints := {one.name: one.fingerprint if up_to_date else None for one in thesauri}:
        graph.execute(_LINK, corpus=corpus, fingerprints=fingerprints)


def renew_edges(
    graph: Graph, corpus: str, ids: list[str], thesauri: Sequence[Thesaurus], *, terms: bool
) -> set[str]:
    """Renew these vocabularies' mentions, and terms if asked. Returns the ids that changed."""
    renewed: set[str] = set()
    names = [one.name for one in thesauri]

    def stored() -> Iterator[_StoredDocument]:
        for some in batches(ids, _DOCUMENTS_A_READ):
            rows = graph.read(_STORED, corpus=corpus, ids=some, terms=terms, vocabularies=names)
            yield from map(_StoredDocument._make, rows[0][0])

    with task(f"Indexing {corpus}", len(ids)) as advance:
        groups = transactions(stored(), lambda one: len(one.text))
        for batch, changed in graph.workers.map(_compare, thesauri, groups):
            if changed.any_ids():
                graph.write(partial(_write, corpus, names, batch, changed))
            renewed.update(changed.any_ids())
            advance(len(batch.documents))
    if terms:
        _renew_stems(graph, corpus)
    return renewed


def _renew_stems(graph: Graph, corpus: str) -> None:
    """Stems are stored only for people who use Cypher, and change with the stemmer."""
    for lang, words, stored in graph.read(_STEMS, corpus=corpus):
        both = zip(words, stems(words, lang), stored, strict=True)
        stale = [[word, stem] for word, stem, old in both if stem != old]
        for rows in batches(stale, _EDGES_A_TRANSACTION):
            graph.execute(_SET_STEMS, corpus=corpus, lang=lang, rows=rows)


def _compare(
    thesauri: Sequence[Thesaurus], group: list[_StoredDocument]
) -> tuple[Analysed, _OutdatedDocuments]:
    texts = ((one.lang, full_text(one.title, one.text), ()) for one in group)
    batch = analyse(texts, thesauri)
    changed = _OutdatedDocuments([one.id for one in group], [], [])
    for at, (old, new) in enumerate(zip(group, batch.documents, strict=True)):
        terms = ((new.language, word, count) for word, count in new.terms.items())
        if old.terms is not None and Counter(map(tuple, old.terms)) != Counter(terms):
            changed.terms.append(at)
        mentions = ((*concept, count) for concept, count in new.mentions.items())
        if Counter(map(tuple, old.mentions)) != Counter(mentions):
            changed.mentions.append(at)
    return batch, changed


def _write(
    corpus: str,
    vocabularies: list[str],
    batch: Analysed,
    changed: _OutdatedDocuments,
    tx: Transaction,
) -> None:
    node_of = dict(tx.run(_NODES, corpus=corpus, ids=changed.any_ids())[0][0])
    if len(node_of) < len(changed.any_ids()):
        raise DatabaseError(f"Someone edited {corpus} during indexing. Run the command again.")
    terms = [node_of[changed.ids[at]] for at in changed.terms]
    mentions = [node_of[changed.ids[at]] for at in changed.mentions]
    former_terms = edges.clear_terms(tx, terms)
    edges.clear_mentions(tx, mentions, vocabularies)
    edges.BatchEdges(batch, changed.terms, changed.mentions, ()).write(
        tx, corpus, list(map(node_of.get, changed.ids))
    )
    edges.delete_unused_terms(tx, former_terms)
    tx.changed_documents(corpus, changed.any_ids())


def corpora_with_edges_to(graph: Graph, vocabulary: str) -> list[str]:
    """An edge drawn in Cypher may come from a corpus that the vocabulary does not index."""
    return list(graph.read(_LINKED_CORPORA, vocab=vocabulary)[0][0])


def release_vocabulary(
    graph: Graph, corpus: str, vocabulary: str, remaining: Sequence[Thesaurus]
) -> None:
    """Remove a corpus's edges to a vocabulary. Its documents keep their stated subjects."""

    def release(some: list[str], tx: Transaction) -> None:
        keep_drawn_subjects(tx, corpus, some, vocabulary)
        tx.run(_DELETE_EDGES, corpus=corpus, ids=some, vocab=vocabulary)
        relink(tx, corpus, some, remaining)
        tx.changed_documents(corpus, some)

    ids = document_ids(graph, corpus)
    graph.execute(_MARK_OUTDATED, corpus=corpus, vocab=vocabulary)
    with task(f"Removing {vocabulary} from {corpus}", len(ids)) as advance:
        for some in batches(ids, _DOCUMENTS_A_READ):
            degrees = dict(graph.read(_DEGREES, corpus=corpus, ids=some, vocab=vocabulary)[0][0])
            for group in by_weight(degrees, degrees.__getitem__, _EDGES_A_TRANSACTION):
                graph.write(partial(release, group))
            advance(len(some))
    graph.execute(_UNLINK, corpus=corpus, vocab=vocabulary)
