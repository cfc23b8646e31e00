"""Statistics of a corpus."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kosgraph.blocks import Block
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.records import Record
from kosgraph.store.documents import document_count
from kosgraph.store.snapshots import snapshot


class CorpusSummary(Record):
    """A corpus's size, and the vocabularies, spaces and dictionaries that index it.

    Attributes:
        unfinished: Whether a load or an indexing run is in progress or was interrupted.
    """

    name: str
    documents: int
    vocabularies: tuple[str, ...]
    spaces: tuple[str, ...]
    dictionaries: tuple[str, ...]
    unfinished: bool


class CorpusDetails(CorpusSummary):
    """A corpus's statistics.

    Attributes:
        languages: The number of documents in each language.
        terms: The number of distinct terms.
        memberships: The number of pairs of a term and a document that contains it.
        concepts_mentioned: The number of distinct concepts that documents mention.
        mentions: The number of pairs of a concept and a document that mentions it.
        subjects: The number of pairs of a document and one of its subjects.
    """

    languages: dict[str, int]
    terms: int
    memberships: int
    concepts_mentioned: int
    mentions: int
    documents_with_subjects: int
    subjects: int

    def blocks(self) -> Iterable[Block]:
        yield from super().blocks()
        if self.unfinished:
            yield "If no load is running, run the last one again to complete it."


def summarise_corpus(graph: Graph, entry: Entry) -> CorpusSummary:
    half_indexed = any(
        "fingerprint" not in link.properties for link in entry.links if link.kind != "Dictionary"
    )
    return CorpusSummary(
        entry.name,
        document_count(graph, entry.name),
        tuple(entry.indexed_by("Vocabulary")),
        tuple(entry.indexed_by("Space")),
        tuple(entry.indexed_by("Dictionary")),
        half_indexed or bool(entry.properties.get("unfinished")),
    )


def describe_corpus(graph: Graph, catalog: Catalog, name: str) -> CorpusDetails:
    corpus = snapshot(graph, catalog, name)
    summary = summarise_corpus(graph, catalog.get("Corpus", name))
    return CorpusDetails(
        **vars(replace(summary, documents=len(corpus.ids))),
        languages=corpus.language_counts,
        terms=len(corpus.terms.names),
        memberships=corpus.terms.counts.nnz,
        concepts_mentioned=len(corpus.mentions.names),
        mentions=corpus.mentions.counts.nnz,
        documents_with_subjects=len(np.unique(corpus.subjects.counts.indices)),
        subjects=corpus.subjects.counts.nnz,
    )
