"""Keep each corpus's derived edges in step with the vocabularies and spaces that index it."""

from collections.abc import Sequence

from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.loaders.corpus_index import outdated, release_vocabulary, renew_edges
from kosgraph.loaders.relabelling import affected_documents
from kosgraph.ontology.stored import thesauri_of, thesaurus
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.service.api.space_index import index_spaces, renew_exemplars


def all_thesauri(
    graph: Graph, catalog: Catalog, corpus: str, more: Sequence[str]
) -> list[Thesaurus]:
    """The vocabularies that a corpus has, if it exists, and those that it is to get."""
    held = thesauri_of(graph, catalog, corpus) if catalog.find("Corpus", corpus) else []
    names = sorted({*more, *(one.name for one in held)})
    return [thesaurus(graph, catalog, name) for name in names]


def follow_vocabulary(graph: Graph, vocabulary: str, before: Thesaurus | None) -> None:
    """Bring every corpus that a vocabulary indexes up to its present version.

    In a corpus that agreed with the version `before`, only the differences are looked for.
    """
    renew_exemplars(graph, vocabulary=vocabulary)
    for corpus in graph.probe().corpora_indexed_by("Vocabulary", vocabulary):
        with graph.lock("Corpus", corpus) as catalog:
            if entry := catalog.find("Corpus", corpus):
                _renew_mentions(graph, entry, thesauri_of(graph, catalog, corpus), before)
                index_spaces(graph, corpus)


def _renew_mentions(
    graph: Graph, corpus: Entry, thesauri: list[Thesaurus], before: Thesaurus | None
) -> None:
    behind, only = outdated(corpus, thesauri), None
    if before and [one.name for one in behind] == [before.name] and not outdated(corpus, [before]):
        only = affected_documents(graph, corpus.name, before, behind[0])
    if behind:
        renew_edges(graph, corpus.name, behind, terms=False, only=only)


def forget_vocabulary(graph: Graph, vocabulary: str) -> None:
    """Take a vocabulary out of every corpus, before it is dropped."""
    for corpus in graph.probe().corpora_indexed_by("Vocabulary", vocabulary):
        with graph.lock("Corpus", corpus):
            release_vocabulary(graph, corpus, vocabulary)
