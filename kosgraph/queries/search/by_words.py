"""Score documents by the words and the concepts that they share with queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack

from kosgraph.arrays import Floats, Ints, Mask, Sparse, columns_of, only_columns, sparse
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import (
    LanguagePartition,
    corpus_translator,
    language_partition,
)
from kosgraph.queries.search import bm25
from kosgraph.queries.search.concepts import LabelIndex, QueryConcept, label_index
from kosgraph.queries.selection import concept_documents
from kosgraph.queries.translation.corpus_translator import CorpusTranslator, Translation
from kosgraph.queries.translation.links import cells_of
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.words import words

# A concept's label is made of words that have been counted already.
_CONCEPT_WEIGHT = 0.125


@dataclass(frozen=True)
class Query:
    text: str
    words: list[str]
    concepts: list[QueryConcept]


@dataclass(frozen=True)
class Matches:
    """The scores of some queries are `asked @ impacts`, whose rows are words and then concepts."""

    words: list[str]
    concepts: list[QueryConcept]
    asked: Sparse
    impacts: Sparse
    translations: dict[str, Translation]  # by the documents' language

    def scores(self, query: int) -> Floats:
        rows = columns_of(self.asked, query)
        own = self.impacts if len(rows) == self.impacts.shape[0] else self.impacts[rows]
        found: Floats = np.ones(len(rows), np.float32) @ own
        return found


@dataclass(frozen=True)
class WordRanker:
    """For queries in one language. It holds only data, so it can travel to a cluster's workers."""

    snapshot: Snapshot
    thesauri: Sequence[Thesaurus]
    labels: LabelIndex
    sections: dict[str, LanguagePartition]
    bridges: dict[str, CorpusTranslator]  # to the sections in other languages
    norms: Floats

    @classmethod
    def of(
        cls,
        graph: Graph,
        snapshot: Snapshot,
        thesauri: Sequence[Thesaurus],
        language: str,
        allowed: Mask | None = None,
        *,
        translate: bool = True,
    ) -> "WordRanker":
        """Languages that have no `allowed` document are left out."""
        every = {
            name: language_partition(graph, snapshot, name) for name in snapshot.language_counts
        }
        sections = {
            name: one
            for name, one in every.items()
            if allowed is None or one.documents is None or (allowed & one.documents).any()
        }
        bridges = {
            name: corpus_translator(graph, snapshot, thesauri, language, one.lexicon)
            for name, one in sections.items()
            if translate and name != language
        }
        labels = label_index(graph, thesauri if translate else [], language)
        return cls(snapshot, thesauri, labels, sections, bridges, _length_norms(snapshot))

    def query(self, text: str) -> Query:
        return Query(text, words(text), self.labels.find(text) if self.labels.keys else [])

    def match(self, queries: Sequence[Query]) -> Matches:
        distinct = sorted({word for query in queries for word in query.words})
        named = sorted({concept for query in queries for concept in query.concepts})
        row_of: dict[object, int] = {key: at for at, key in enumerate([*distinct, *named])}
        rows = [{row_of[key] for key in (*query.words, *query.concepts)} for query in queries]
        asked = sparse(
            np.repeat(np.arange(len(rows)), [len(some) for some in rows]),
            [row for some in rows for row in some],
            (len(rows), len(row_of)),
        )
        translations = {
            name: self.bridges[name].translate(distinct)
            if name in self.bridges
            else Translation.by_stem(distinct, one.lexicon)
            for name, one in self.sections.items()
        }
        count = len(distinct)
        parts = [self._impacts(self.sections[n], one, count) for n, one in translations.items()]
        impacts = reduce(add, parts or [sparse([], [], (count, len(self.norms)))])
        if named:
            impacts = vstack([impacts, self._concept_impacts(named)], format="csr")
        return Matches(distinct, named, asked, impacts, translations)

    def _impacts(
        self, documents: LanguagePartition, translation: Translation, count: int
    ) -> Sparse:
        word, stem, weight = translation.links
        total = len(self.norms)
        confidence = translation.links.peaks(count)
        members = documents.lexicon.members
        link, cell = cells_of(members, stem)
        terms = sparse(
            word[link],
            documents.terms[members.indices[cell]],
            (count, len(self.snapshot.terms.names)),
            (weight / confidence[word])[link],
        )
        pooled = terms @ self.snapshot.terms.counts
        frequencies = bm25.frequencies(pooled)
        if documents.documents is not None:
            # A word is as common as it is within its language, however small a part that is.
            pooled = only_columns(pooled, documents.documents)
            within = (bm25.frequencies(pooled) - 1) * total / documents.size
            frequencies = np.maximum(frequencies, within)
        return bm25.impacts(pooled, np.sqrt(confidence) * bm25.idf(frequencies, total), self.norms)

    def _concept_impacts(self, named: list[QueryConcept]) -> Sparse:
        held: list[Ints] = [
            concept_documents(self.snapshot, self.thesauri[one.thesaurus], [one.concept])
            for one in named
        ]
        sizes, total = np.array([len(some) for some in held]), len(self.norms)
        weights = _CONCEPT_WEIGHT * np.array([one.weight for one in named]) * bm25.idf(sizes, total)
        values = np.repeat(bm25.on_grid(weights).astype(np.float32), sizes)
        starts = np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
        return csr_array((values, np.concatenate(held), starts), (len(named), total))


def _length_norms(snapshot: Snapshot) -> Floats:
    def build() -> Floats:
        counts: Sparse = snapshot.terms.counts
        lengths = np.ones(counts.shape[0], np.float32) @ counts
        return bm25.length_norms(lengths) if len(lengths) else lengths

    return snapshot.derive("length norms", build)


def best_by_words(
    shared: tuple[WordRanker, Mask | None, int], texts: Sequence[str]
) -> list[bm25.Ranked]:
    """The k best allowed documents for each text."""
    ranker, allowed, k = shared
    matches = ranker.match([ranker.query(text) for text in texts])
    impacts = matches.impacts if allowed is None else only_columns(matches.impacts, allowed)
    return bm25.best_of_each(matches.asked, impacts, k)
