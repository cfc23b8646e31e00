"""Add documents to a corpus or replace them. The caller holds the corpus's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kosgraph.errors import InputError
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.documents import META, document_count, full_text
from kosgraph.graph.patterns import CORPUS, DOCUMENTS_BY_ID, DOCUMENTS_BY_NODE
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders import edges
from kosgraph.loaders.analysis import Analysis, analyse
from kosgraph.loaders.corpus_removal import drop_corpus
from kosgraph.loaders.pacing import Writer, transactions
from kosgraph.loaders.staging import Staged, Staging
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import Advance, task

_NAME_IN_USE = """
RETURN EXISTS { MATCH (d:Document {corpus: $corpus}) WHERE d.id IS NOT NULL }
    OR EXISTS { MATCH (t:Term {corpus: $corpus}) WHERE t.text IS NOT NULL AND t.lang IS NOT NULL }
"""
_STORED_DIGESTS = f"{DOCUMENTS_BY_ID} RETURN collect(id), collect(coalesce(d.digest, ''))"
_CREATE_DOCUMENTS = """
UNWIND $documents AS properties CREATE (d:Document) SET d = properties RETURN collect(id(d))
"""
# Apart and last, because it waits for the transaction before, which has the corpus's node locked.
_JOIN_CORPUS = f"{CORPUS} {DOCUMENTS_BY_NODE} CREATE (d)-[:IN_CORPUS]->(c)"
# The node stays, so that relationships which users drew to it stay too.
_REPLACE_DOCUMENTS = """
UNWIND $documents AS properties
MERGE (d:Document {corpus: $corpus, id: properties.id}) SET d = properties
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


@dataclass(frozen=True)
class _Batch:
    """The first `replaced` documents are in the graph already."""

    replaced: int
    properties: list[dict[str, Any]]
    edges: edges.Edges


def create_corpus(graph: Graph, catalog: Catalog, name: str, properties: dict[str, Any]) -> None:
    if ("Corpus", name) in catalog.entries:
        drop_corpus(graph, name)  # a drop that was cut off
    elif graph.read(_NAME_IN_USE, corpus=name)[0][0]:
        raise InputError(
            f"The database has other Document or Term nodes whose corpus is {name!r}. "
            "Choose another name."
        )

    def create(tx: Transaction) -> None:
        tx.create_entry("Corpus", name, ready=True)
        tx.annotate("Corpus", name, properties)

    graph.write(create)


def write_documents(
    graph: Graph, catalog: Catalog, name: str, staging: Staging, thesauri: Sequence[Thesaurus]
) -> Tally:
    """Write what is new or changed, each document whole with its edges."""
    tally = Tally()
    graph.declare_properties(META + meta for meta in staging.meta_names)
    documents = staging.documents(catalog.get("Corpus", name).properties.get("lang"))
    with task(f"Loading {name}", len(staging)) as advance, Writer(graph) as writer:
        if document_count(graph, name):
            changed = _changed(graph, name, documents, tally, advance)
        else:
            changed = ((document, False) for document in documents)
        groups = transactions(changed, lambda pair: pair[0].length())
        for batch in graph.workers.map(_prepared, (name, thesauri), groups):
            writer.write(partial(_write, corpus=name, batch=batch), alone=batch.replaced > 0)
            tally.replaced += batch.replaced
            tally.added += len(batch.properties) - batch.replaced
            tally.languages.update(one["lang"] for one in batch.properties)
            for one in batch.properties:
                if "unlinked_subjects" in one:
                    tally.unknown_subjects.update(one["unlinked_subjects"])
            advance(len(batch.properties))
    return tally


def _changed(
    graph: Graph, corpus: str, documents: Iterable[Staged], tally: Tally, advance: Advance
) -> Iterator[tuple[Staged, bool]]:
    """The documents that differ from the graph's, each with whether the graph has its id."""
    for some in transactions(documents, Staged.length):
        ids, digests = graph.read(_STORED_DIGESTS, corpus=corpus, ids=[one.id for one in some])[0]
        stored = dict(zip(ids, digests, strict=True))
        changed = [(one, one.id in stored) for one in some if stored.get(one.id) != one.digest]
        tally.languages.update(one.lang for one in some if stored.get(one.id) == one.digest)
        tally.unchanged += len(some) - len(changed)
        advance(len(some) - len(changed))
        yield from changed


def _prepared(shared: tuple[str, Sequence[Thesaurus]], group: list[tuple[Staged, bool]]) -> _Batch:
    corpus, thesauri = shared
    documents = [document for document, _ in sorted(group, key=lambda pair: not pair[1])]
    texts = ((one.lang, full_text(one.title, one.text), one.subjects) for one in documents)
    analysed, every = analyse(texts, thesauri), range(len(documents))
    return _Batch(
        sum(stored for _, stored in group),
        [_properties(corpus, *pair) for pair in zip(documents, analysed.documents, strict=True)],
        edges.Edges(analysed, every, every, every),
    )


def _write(tx: Transaction, corpus: str, batch: _Batch) -> None:
    def put(statement: str, documents: list[dict[str, Any]]) -> list[int]:
        if not documents:
            return []
        return list(tx.run(statement, corpus=corpus, documents=documents)[0][0])

    replaced = put(_REPLACE_DOCUMENTS, batch.properties[: batch.replaced])
    former_terms = edges.clear_terms(tx, replaced)
    edges.clear_concept_edges(tx, replaced)
    created = put(_CREATE_DOCUMENTS, batch.properties[batch.replaced :])
    batch.edges.write(tx, corpus, replaced + created)
    edges.delete_unused_terms(tx, former_terms)
    tx.run(_JOIN_CORPUS, corpus=corpus, nodes=created)
    tx.changed_documents(corpus, [one["id"] for one in batch.properties])


def _properties(corpus: str, document: Staged, analysis: Analysis) -> dict[str, Any]:
    properties = {META + name: value for name, value in document.meta.items()}
    properties.update(
        corpus=corpus,
        id=document.id,
        lang=document.lang,
        text=document.text,
        digest=document.digest,
    )
    if document.title:
        properties["title"] = document.title
    if analysis.unlinked:
        properties["unlinked_subjects"] = analysis.unlinked
    return properties
