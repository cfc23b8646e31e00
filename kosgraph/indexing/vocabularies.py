"""Keep each corpus's mentions and subjects up to date with its vocabularies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.indexing.mentions import (
    corpora_with_edges_to,
    link_vocabularies,
    outdated,
    release_vocabulary,
    renew_edges,
)
from kosgraph.indexing.relabelling import affected_documents
from kosgraph.indexing.spaces import index_spaces, renew_exemplars
from kosgraph.loaders.corpus.subjects import (
    documents_with_subjects,
    relinked_documents,
    renew_subjects,
)
from kosgraph.loaders.vocabulary.removal import delete_vocabulary
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.store.documents import document_ids
from kosgraph.store.thesauri import thesauri_of, thesaurus


@dataclass(frozen=True)
class Renewal:
    """How many documents changed and subjects moved, and the subjects that have no concept."""

    documents: int = 0
    subjects_moved: int = 0
    unknown_subjects: Counter[str] = field(default_factory=Counter)


def all_thesauri(
    graph: Graph, catalog: Catalog, corpus: str, more: Sequence[str]
) -> list[Thesaurus]:
    """Return the corpus's current vocabularies, if it exists, together with those in `more`."""
    held = thesauri_of(graph, catalog, corpus) if catalog.find("Corpus", corpus) else []
    names = sorted({*more, *(one.name for one in held)})
    return [thesaurus(graph, catalog, name) for name in names]


def index_vocabularies(
    graph: Graph,
    corpus: Entry,
    thesauri: Sequence[Thesaurus],
    *,
    before: Thesaurus | None = None,
    everything: bool = False,
) -> Renewal:
    """Renew a corpus's mentions and subjects. The caller holds its lock.

    If it agrees with `before`, an earlier version of one of its vocabularies, only the differences
    are looked for. `everything` checks all edges, terms too, even if no vocabulary has changed.
    """
    name, behind = corpus.name, thesauri if everything else outdated(corpus, thesauri)
    if not behind and not everything:
        return Renewal()
    if before and [one.name for one in behind] == [before.name] and not outdated(corpus, [before]):
        earlier = [before if one.name == before.name else one for one in thesauri]
        with_mentions = affected_documents(graph, name, before, behind[0])
        with_subjects = relinked_documents(graph, name, earlier, thesauri)
    else:
        with_mentions, with_subjects = None, documents_with_subjects(graph, name)
    if with_mentions is None:
        with_mentions = document_ids(graph, name)
    link_vocabularies(graph, name, behind, up_to_date=False)
    changed = renew_edges(graph, name, with_mentions, behind, terms=everything)
    subjects = renew_subjects(graph, name, with_subjects, thesauri)
    link_vocabularies(graph, name, behind, up_to_date=True)
    return Renewal(len(changed | subjects.changed), subjects.moved, subjects.unknown)


def catch_up(graph: Graph, corpus: str) -> None:
    """Apply vocabulary updates that were published while this writer first linked the corpus.

    Such an update did not see the link, so it will not index this corpus itself.
    """
    catalog = graph.probe()
    index_vocabularies(graph, catalog.get("Corpus", corpus), thesauri_of(graph, catalog, corpus))


def follow_vocabulary(graph: Graph, vocabulary: str, before: Thesaurus | None) -> int:
    """Bring every corpus of a vocabulary up to its present version. Returns the subjects moved."""
    renew_exemplars(graph, vocabulary=vocabulary)
    moved = 0
    for corpus in graph.probe().corpora_indexed_by("Vocabulary", vocabulary):
        with graph.lock("Corpus", corpus) as catalog:
            if entry := catalog.find("Corpus", corpus):
                thesauri = thesauri_of(graph, catalog, corpus)
                moved += index_vocabularies(graph, entry, thesauri, before=before).subjects_moved
                index_spaces(graph, corpus)
    return moved


def drop_vocabulary(graph: Graph, vocabulary: str) -> None:
    """Hide a vocabulary, take it out of every corpus and delete it. The caller holds its lock."""
    graph.write(lambda tx: tx.touch("Vocabulary", vocabulary, {"ready": False}))
    now = graph.probe()
    using = now.corpora_indexed_by("Vocabulary", vocabulary) + corpora_with_edges_to(
        graph, vocabulary
    )
    for corpus in (entry.name for entry in now.all("Corpus") if entry.name in using):
        with graph.lock("Corpus", corpus) as catalog:
            if catalog.find("Corpus", corpus):
                release_vocabulary(graph, corpus, vocabulary, thesauri_of(graph, catalog, corpus))
    delete_vocabulary(graph, vocabulary)
