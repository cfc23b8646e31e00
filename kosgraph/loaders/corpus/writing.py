"""Add documents to a corpus or replace them. The caller holds the corpus's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.batching import Writer, transactions
from kosgraph.loaders.corpus import edges
from kosgraph.loaders.corpus.analysis import Analysis, analyse
from kosgraph.loaders.corpus.removal import drop_corpus
from kosgraph.loaders.corpus.shared_nodes import shared_and_never_loaded
from kosgraph.loaders.corpus.staging import Staged, Staging
from kosgraph.loaders.corpus.subjects import relink
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import Advance, task
from kosgraph.store.axes import axes_scored_in, no_scores
from kosgraph.store.documents import full_text, vector_properties
from kosgraph.store.embeddings import changed_embeddings, supplied_space, write_embeddings
from kosgraph.store.metadata import JSON_FIELDS, META, as_properties, json_fields
from kosgraph.store.patterns import CORPUS, DOCUMENTS_BY_ID, DOCUMENTS_BY_NODE

_DOCUMENTS_A_READ = 10_000

_HAS_DOCUMENTS = "EXISTS { MATCH (d:Document {corpus: $corpus}) WHERE d.id IS NOT NULL }"
HAS_TERMS = """
EXISTS { MATCH (t:Term {corpus: $corpus}) WHERE t.text IS NOT NULL AND t.lang IS NOT NULL }
"""
_NAME_IN_USE = f"RETURN {_HAS_DOCUMENTS} OR {HAS_TERMS}"
_DIGESTS = f"{DOCUMENTS_BY_ID} RETURN collect(id), collect(coalesce(d.digest, ''))"
_FORMER = f"""
{DOCUMENTS_BY_ID} RETURN collect([id, coalesce(d.source_fields, []), coalesce(d.title, '')])
"""
_CREATE_DOCUMENTS = """
UNWIND $documents AS properties CREATE (d:Document) SET d = properties RETURN collect(id(d))
"""
# This runs last, because it waits until the previous transaction unlocks the corpus's node.
_JOIN_CORPUS = f"{CORPUS} {DOCUMENTS_BY_NODE} CREATE (d)-[:IN_CORPUS]->(c)"
# The node stays, with whatever properties and relationships the input did not give it.
_REPLACE_DOCUMENTS = f"""
{CORPUS} UNWIND $documents AS properties
MERGE (d:Document {{corpus: $corpus, id: properties.id}})
ON MATCH SET d.adopted = CASE WHEN d.digest IS NULL OR d.adopted THEN true END
SET d += properties
FOREACH (_ IN CASE WHEN (d)-[:IN_CORPUS]->() THEN [] ELSE [1] END | CREATE (d)-[:IN_CORPUS]->(c))
RETURN collect(id(d))
"""


@dataclass
class Tally:
    """What a load did."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    languages: Counter[str] = field(default_factory=Counter)
    unknown_subjects: Counter[str] = field(default_factory=Counter)


class _DocumentWrite(NamedTuple):
    """`stale` has the properties to remove, and is None for a new document."""

    document: Staged
    stale: list[str] | None = None
    kept_title: str = ""  # added in Cypher, where the input has none


@dataclass(frozen=True)
class _Batch:
    """The first `replaced` documents are in the graph already."""

    replaced: int
    properties: list[dict[str, Any]]
    edges: edges.BatchEdges
    vectors: dict[str, bytes]


def create_corpus(graph: Graph, catalog: Catalog, name: str, properties: dict[str, Any]) -> None:
    if ("Corpus", name) in catalog.entries:
        drop_corpus(graph, name)  # left by an interrupted drop
    elif graph.read(_NAME_IN_USE, corpus=name)[0][0]:
        raise InputError(
            f"The database has other Document or Term nodes whose corpus is {name!r}. "
            f"Choose another name, or make them a corpus with `kosgraph corpus index {name}`."
        )

    def create(tx: Transaction) -> None:
        tx.create_entry("Corpus", name, ready=True)
        tx.annotate("Corpus", name, properties)

    graph.write(create)


def overwritten_user_nodes(graph: Graph, corpus: str, staging: Staging) -> list[str]:
    """The ids of users' own nodes that have a value which this input would replace."""
    shared = {
        node["id"]: node
        for some in batches(staging.last_place, _DOCUMENTS_A_READ)
        for node in shared_and_never_loaded(graph, corpus, some)
    }
    return [
        one.id
        for one in (staging.documents(None) if shared else ())
        if one.id in shared
        and any(shared[one.id].get(key, value) != value for key, value in _content(one).items())
    ]


def write_documents(
    graph: Graph, catalog: Catalog, name: str, staging: Staging, thesauri: Sequence[Thesaurus]
) -> Tally:
    """Write the new and changed documents, each in the same transaction as its edges."""
    tally = Tally()
    space = own.name if (own := supplied_space(catalog, name)) else ""
    graph.declare_properties(META + meta for meta in staging.meta_names)
    documents = staging.documents(catalog.get("Corpus", name).properties.get("lang"))
    scores = no_scores(axes_scored_in(catalog, name))
    vectors = vector_properties(catalog.get("Corpus", name))
    derived = [*scores, *vectors, "source_fields", "source_subjects", JSON_FIELDS]
    with task(f"Loading {name}", len(staging)) as advance, Writer(graph) as writer:
        if graph.read(f"RETURN {_HAS_DOCUMENTS}", corpus=name)[0][0]:
            changes = _changes(graph, name, space, documents, derived, tally, advance)
        else:
            changes = map(_DocumentWrite, documents)
        groups = transactions(changes, lambda change: change.document.length())
        for batch in graph.workers.map(_prepared, (name, thesauri), groups):
            writer.write(partial(_write, name, space, thesauri, batch), alone=batch.replaced > 0)
            tally.replaced += batch.replaced
            tally.added += len(batch.properties) - batch.replaced
            tally.languages.update(one["lang"] for one in batch.properties)
            for one in batch.properties:
                if "unlinked_subjects" in one:
                    tally.unknown_subjects.update(one["unlinked_subjects"])
            advance(len(batch.properties))
    return tally


def _changes(
    graph: Graph,
    corpus: str,
    space: str,
    documents: Iterable[Staged],
    derived: list[str],
    tally: Tally,
    advance: Advance,
) -> Iterator[_DocumentWrite]:
    """The documents that differ from the graph's. Each loses its `derived` properties."""
    for some in transactions(documents, Staged.length):
        ids, digests = graph.read(_DIGESTS, corpus=corpus, ids=[one.id for one in some])[0]
        stored = dict(zip(ids, digests, strict=True))
        if vectors := _vectors(some):
            moved = changed_embeddings(graph, corpus, space, vectors)
            stored |= dict.fromkeys(moved & stored.keys())
        changed = [one for one in some if stored.get(one.id) != one.digest]
        tally.languages.update(one.lang for one in some if stored.get(one.id) == one.digest)
        tally.unchanged += len(some) - len(changed)
        advance(len(some) - len(changed))
        replaced = [one.id for one in changed if one.id in stored]
        rows = graph.read(_FORMER, corpus=corpus, ids=replaced)[0][0] if replaced else []
        former = {
            id_: ([*fields, *derived], "" if "title" in fields else title)
            for id_, fields, title in rows
        }
        yield from (_DocumentWrite(one, *former.get(one.id, ())) for one in changed)


def _prepared(shared: tuple[str, Sequence[Thesaurus]], group: list[_DocumentWrite]) -> _Batch:
    corpus, thesauri = shared
    changes = sorted(group, key=lambda change: change.stale is None)
    texts = (
        (one.lang, full_text(one.title or kept_title, one.text), one.subjects)
        for one, _, kept_title in changes
    )
    analysed, every = analyse(texts, thesauri), range(len(changes))
    replaced = sum(change.stale is not None for change in changes)
    return _Batch(
        replaced,
        [_properties(corpus, *pair) for pair in zip(changes, analysed.documents, strict=True)],
        edges.BatchEdges(analysed, every, every, every[replaced:]),
        _vectors(change.document for change in changes),
    )


def _write(
    corpus: str, space: str, thesauri: Sequence[Thesaurus], batch: _Batch, tx: Transaction
) -> None:
    def put(statement: str, documents: list[dict[str, Any]]) -> list[int]:
        if not documents:
            return []
        return list(tx.run(statement, corpus=corpus, documents=documents)[0][0])

    ids = [one["id"] for one in batch.properties]
    replaced = put(_REPLACE_DOCUMENTS, batch.properties[: batch.replaced])
    former_terms = edges.clear_terms(tx, replaced)
    if replaced:
        edges.clear_mentions(tx, replaced, [one.name for one in thesauri])
        edges.clear_near(tx, replaced)
        relink(tx, corpus, ids[: batch.replaced], thesauri)
    created = put(_CREATE_DOCUMENTS, batch.properties[batch.replaced :])
    batch.edges.write(tx, corpus, replaced + created)
    edges.delete_unused_terms(tx, former_terms)
    if batch.vectors:
        write_embeddings(tx, corpus, space, batch.vectors)
    if created:
        tx.run(_JOIN_CORPUS, corpus=corpus, nodes=created)
    tx.changed_documents(corpus, ids)


def _vectors(documents: Iterable[Staged]) -> dict[str, bytes]:
    return {one.id: one.vector for one in documents if one.vector}


def _content(document: Staged) -> dict[str, Any]:
    content = as_properties(document.meta)
    if document.title:
        content["title"] = document.title
    return content | {"text": document.text}


def _properties(corpus: str, change: _DocumentWrite, analysis: Analysis) -> dict[str, Any]:
    document, content = change.document, _content(change.document)
    lists = {
        "source_fields": sorted(content.keys() - {"text"}),
        JSON_FIELDS: json_fields(document.meta),
        "source_subjects": document.subjects,
        "unlinked_subjects": analysis.unlinked,
    }
    return {
        **dict.fromkeys(change.stale or ()),
        **content,
        **{key: values for key, values in lists.items() if values},
        "corpus": corpus,
        "id": document.id,
        "lang": document.lang,
        "digest": document.digest,
    }
