"""What the words and the concepts of some queries match, and what each match scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, columns_of, values_of
from kosgraph.queries.search.signals.words.label_index import QueryConcept
from kosgraph.queries.search.signals.words.query_words import QueryWord
from kosgraph.queries.translation.corpus_translator import Translation
from kosgraph.queries.translation.links import Links


class Expansion(NamedTuple):
    """The terms that stand for the query's words in the documents of one language."""

    links: Links  # from the words to rows of the postings
    causes: Ints  # for each link, the link of the translation, or without one its `FormDifference`s
    translation: Translation | None = None


@dataclass(frozen=True)
class Matches:
    """The scores of some queries are `queries @ impacts`. One doubtful match alone is no hit."""

    words: list[QueryWord]
    concepts: list[QueryConcept]
    queries: Sparse  # queries × (words, then concepts)
    impacts: Sparse  # (words, then concepts) × documents
    doubtful: Sparse  # words × documents: the impacts that only unreliable translations give
    expansions: dict[str, Expansion]  # by the documents' language
    corrections: dict[str, list[str]]

    def scores(self, query: int) -> Floats:
        rows = columns_of(self.queries, query)
        own = self.impacts if len(rows) == self.impacts.shape[0] else self.impacts[rows]
        found: Floats = np.ones(len(rows), np.float32) @ own
        for word in rows[rows < len(self.words)].tolist() if self.doubtful.nnz else ():
            documents = columns_of(self.doubtful, word)
            found[documents[found[documents] == values_of(self.doubtful, word)]] = 0
        return found
