"""Score documents by the words and the concepts that they share with queries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack

from kosgraph.arrays import Floats, Mask, Sparse, columns_of, only_columns, sparse
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import (
    LanguagePartition,
    corpus_translator,
    language_partition,
)
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.base import Query, QueryResult, SearchContext, Signal
from kosgraph.queries.search.signals.words.explainer import Explainer
from kosgraph.queries.search.signals.words.label_index import LabelIndex, QueryConcept, label_index
from kosgraph.queries.selection import concept_documents
from kosgraph.queries.translation.corpus_translator import CorpusTranslator, Translation
from kosgraph.queries.translation.links import cells_of
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.words import words

# It is low because the words of a concept's label have already been counted.
_CONCEPT_WEIGHT = 0.125
_KEYWORDS_PER_DOCUMENT = 40


@dataclass(frozen=True)
class Matches:
    """The scores of some queries are `queries @ impacts`."""

    words: list[str]
    concepts: list[QueryConcept]
    queries: Sparse  # queries × (words, then concepts)
    impacts: Sparse  # (words, then concepts) × documents
    translations: dict[str, Translation]  # by the documents' language

    def scores(self, query: int) -> Floats:
        rows = columns_of(self.queries, query)
        own = self.impacts if len(rows) == self.impacts.shape[0] else self.impacts[rows]
        found: Floats = np.ones(len(rows), np.float32) @ own
        return found


@dataclass(frozen=True)
class WordSignal(Signal):
    name = "words"

    snapshot: Snapshot
    thesauri: Sequence[Thesaurus]
    labels: LabelIndex
    partitions: dict[str, LanguagePartition]
    translators: dict[str, CorpusTranslator]  # for the partitions in other languages
    norms: Floats

    @classmethod
    def of(cls, context: SearchContext, language: str, *, translate: bool = True) -> "WordSignal":
        """Languages in which no document passes the filters are skipped."""
        graph, snapshot, thesauri = context.graph, context.snapshot, context.thesauri
        allowed, partitions, translators = context.allowed, {}, {}
        translator_into = partial(corpus_translator, graph, snapshot, thesauri, language)
        for name in snapshot.language_counts:
            one = language_partition(graph, snapshot, name)
            if allowed is None or one.documents is None or (allowed & one.documents).any():
                partitions[name] = one
                if translate and name != language:
                    translators[name] = translator_into(one.lexicon)
        labels = label_index(graph, thesauri if translate else [], language)
        norms = snapshot.derive("length norms", lambda: bm25.length_norms(_lengths(snapshot)))
        return cls(snapshot, thesauri, labels, partitions, translators, norms)

    @property
    def is_sparse(self) -> bool:
        # The many translations of a query reach most documents.
        return not self.translators

    def search(self, query: Query) -> QueryResult:
        matches = self._match([query.text], only_keywords=query.document is not None)
        explainer = Explainer(self, matches, query.text)
        unmatched = explainer.unmatched() if self.partitions else ()
        return QueryResult(matches.scores(0), explainer.explain, explainer.concepts(), unmatched)

    def scores(self, queries: Sequence[str]) -> Iterator[Floats]:
        return map(self._match(queries).scores, range(len(queries)))

    def best(self, queries: Sequence[str], allowed: Mask | None, k: int) -> list[bm25.Ranked]:
        matches = self._match(queries)
        impacts = matches.impacts if allowed is None else only_columns(matches.impacts, allowed)
        return bm25.best_of_each(matches.queries, impacts, k)

    def _match(self, texts: Sequence[str], *, only_keywords: bool = False) -> Matches:
        word_lists = [self._keywords(text) if only_keywords else words(text) for text in texts]
        concept_lists = [self.labels.find(text) if self.labels.keys else [] for text in texts]
        distinct = sorted({word for some in word_lists for word in some})
        concepts = sorted({concept for some in concept_lists for concept in some})
        row_of: dict[object, int] = {key: at for at, key in enumerate([*distinct, *concepts])}
        rows = [
            {row_of[key] for key in (*its_words, *its_concepts)}
            for its_words, its_concepts in zip(word_lists, concept_lists, strict=True)
        ]
        queries = sparse(
            np.repeat(np.arange(len(rows)), [len(some) for some in rows]),
            [row for some in rows for row in some],
            (len(rows), len(row_of)),
        )
        translations = {
            name: self.translators[name].translate(distinct)
            if name in self.translators
            else Translation.by_stem(distinct, one.lexicon)
            for name, one in self.partitions.items()
        }
        count = len(distinct)
        parts = [self._impacts(self.partitions[n], one, count) for n, one in translations.items()]
        impacts = reduce(add, parts or [sparse([], [], (count, len(self.norms)))])
        if concepts:
            impacts = vstack([impacts, self._concept_impacts(concepts)], format="csr")
        return Matches(distinct, concepts, queries, impacts, translations)

    def _keywords(self, text: str) -> list[str]:
        """The words of a document that have the highest TF-IDF."""
        counts = Counter(words(text))
        sizes = np.array([len(self.snapshot.terms.documents(word)) for word in counts])
        weights = np.sqrt(list(counts.values())) * bm25.idf(sizes, len(self.norms))
        distinct = list(counts)
        return [distinct[at] for at in bm25.best(weights, _KEYWORDS_PER_DOCUMENT)[0]]

    def _impacts(self, partition: LanguagePartition, translation: Translation, size: int) -> Sparse:
        word, stem, weight = translation.links
        total = len(self.norms)
        confidence = translation.links.peaks(size)
        members = partition.lexicon.members
        link, cell = cells_of(members, stem)
        terms = sparse(
            word[link],
            partition.terms[members.indices[cell]],
            (size, len(self.snapshot.terms.names)),
            (weight / confidence[word])[link],
        )
        pooled = terms @ self.snapshot.terms.counts
        frequencies = bm25.frequencies(pooled)
        if partition.documents is not None:
            # A word that is common in a small partition must not count as rare in the corpus.
            pooled = only_columns(pooled, partition.documents)
            within = (bm25.frequencies(pooled) - 1) * total / partition.size
            frequencies = np.maximum(frequencies, within)
        return bm25.impacts(pooled, np.sqrt(confidence) * bm25.idf(frequencies, total), self.norms)

    def _concept_impacts(self, concepts: list[QueryConcept]) -> Sparse:
        postings = [
            concept_documents(self.snapshot, self.thesauri[one.thesaurus], [one.concept])
            for one in concepts
        ]
        sizes, total = np.array([len(some) for some in postings]), len(self.norms)
        weights = _CONCEPT_WEIGHT * np.array([one.weight for one in concepts])
        impacts = bm25.on_grid(weights * bm25.idf(sizes, total)).astype(np.float32)
        starts = np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
        cells = np.repeat(impacts, sizes), np.concatenate(postings), starts
        return csr_array(cells, (len(concepts), total))


def _lengths(snapshot: Snapshot) -> Floats:
    lengths: Floats = np.ones(len(snapshot.terms.names), np.float32) @ snapshot.terms.counts
    return lengths
