"""Plain BM25 on the stems that a query and a document share, which evaluations compare with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Sparse, binary, occurrences, only_columns, sparse
from kosgraph.queries.multilingual.partitions import LanguagePartition, language_partition
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.base import Scorer, SearchContext
from kosgraph.queries.translation.links import Links, cells_of
from kosgraph.text.words import words


@dataclass(frozen=True)
class PlainBm25(Scorer):
    name = "baseline"

    counts: Sparse  # terms × documents
    partitions: list[LanguagePartition]

    @classmethod
    def of(cls, context: SearchContext) -> "PlainBm25":
        graph, snapshot = context.graph, context.snapshot
        languages = snapshot.language_counts
        partitions = [language_partition(graph, snapshot, language) for language in languages]
        return cls(snapshot.terms.counts, partitions)

    def scores(self, queries: Sequence[str]) -> Iterator[Floats]:
        distinct, in_queries = occurrences([words(text) for text in queries])
        terms, documents = self.counts.shape
        pooled = sparse([], [], (len(distinct), documents))
        for one in self.partitions:
            word, stem, _ = Links.exact(one.lexicon.find(distinct))
            link, cell = cells_of(one.lexicon.members, stem)
            rows = one.terms[one.lexicon.members.indices[cell]]
            found = sparse(word[link], rows, (len(distinct), terms)) @ self.counts
            own = found if one.documents is None else only_columns(found, one.documents)
            pooled = pooled + own
        norms = bm25.length_norms(np.ones(terms, np.float32) @ self.counts)
        impacts = bm25.impacts(pooled, bm25.idf(bm25.frequencies(pooled), documents), norms)
        yield from (binary(in_queries).T.tocsr() @ impacts).toarray()
