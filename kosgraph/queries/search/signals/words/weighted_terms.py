"""Weigh the terms that stand for a query's words, and score documents and passages by them."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Mask, Sparse, only_columns, positions, sparse
from kosgraph.queries.multilingual.partitions import LanguagePartition
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.words.postings import Postings
from kosgraph.queries.translation.links import Links
from kosgraph.store.text_index import PassageIndex

# Further occurrences of a word say more than further occurrences of its possible translations.
_OWN_LANGUAGE_K1, _TRANSLATED_K1 = 1.5, 0.9


@dataclass(frozen=True)
class WeightedTerms:
    """The query's words in the documents of one language."""

    postings: Postings
    documents: Mask | None
    links: Links  # from words to rows of the postings; each word's best link weighs 1
    importance: Floats  # of each word
    k1: float
    impacts: Sparse  # words × documents

    @classmethod
    def of(
        cls,
        postings: Postings,
        partition: LanguagePartition,
        links: Links,
        repeats: Floats,
        translated: bool,
    ) -> "WeightedTerms":
        counts, size = postings.counts, len(repeats)
        total, confidence = counts.shape[1], links.peaks(size)
        links = links._replace(weight=links.weight / confidence[links.start])
        pooled = sparse(links.start, links.end, (size, counts.shape[0]), links.weight) @ counts
        frequencies = bm25.frequencies(pooled)
        if partition.documents is not None:
            # A word that is common in a small partition must not count as rare in the corpus.
            pooled = only_columns(pooled, partition.documents)
            within = (bm25.frequencies(pooled) - 1) * total / partition.size
            frequencies = np.maximum(frequencies, within)
        importance = repeats * np.sqrt(confidence) * bm25.idf(frequencies, total)
        k1 = _TRANSLATED_K1 if translated else _OWN_LANGUAGE_K1
        impacts = bm25.impacts(pooled, importance, postings.norms, k1)
        return cls(postings, partition.documents, links, importance, k1, impacts)

    def passage_impacts(self, passages: PassageIndex) -> Sparse:
        """Words × passages. A word is as important in a passage as in a document."""
        rows, row_of = np.unique(self.links.end, return_inverse=True)
        names = [self.postings.name(row) for row in rows.tolist()]
        moved = self.links._replace(end=positions(passages.words.names, names)[row_of])
        word, row, weight = moved.only(moved.end >= 0)
        counts = passages.words.counts
        pooled = sparse(word, row, (len(self.importance), counts.shape[0]), weight) @ counts
        if self.documents is not None:
            pooled = only_columns(pooled, self.documents[passages.owners])
        return bm25.impacts(pooled, self.importance, bm25.length_norms(passages.lengths), self.k1)
