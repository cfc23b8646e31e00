"""What the words and the concepts of some queries match, and what each match scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from kosgraph.arrays import Floats, Ints, Mask, Sparse, columns_of, only_columns, sparse, values_of
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.words.label_index import QueryConcept
from kosgraph.queries.search.signals.words.query_words import QueryWord
from kosgraph.queries.search.signals.words.weighted_terms import WeightedTerms
from kosgraph.queries.translation.corpus_translator import Translation
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.reasons import Reason
from kosgraph.store.text_index import PassageIndex

_BEST_PASSAGE_SHARE = 0.75  # of a long document's score
_PASSAGE_SCORES_AT_ONCE = 1 << 22


class Expansion(NamedTuple):
    """The terms that stand for the query's words in the documents of one language."""

    links: Links  # from the words to rows of the postings
    causes: Ints  # for each link, the link of the translation, or without one its `FormDifference`s
    translation: Translation | None = None

    def pools(self) -> list[Links]:
        """The links that count as one term of each word. A compound's last part is another."""
        if self.translation:
            last = self.translation.reasons[self.causes] == Reason.LAST_PART
            if last.any():
                return [self.links.only(~last), self.links.only(last)]
        return [self.links]


@dataclass(frozen=True)
class Matches:
    """The scores of some queries are `queries @ impacts`. One doubtful match alone is no hit."""

    words: list[QueryWord]
    concepts: list[QueryConcept]
    queries: Sparse  # queries × (words, then concepts)
    impacts: Sparse  # (words, then concepts) × documents
    doubtful: Sparse  # words × documents: the impacts that only unreliable translations give
    expansions: dict[str, Expansion]  # by the documents' language
    weighted: list[WeightedTerms]
    corrections: dict[str, list[str]]
    passages: PassageIndex  # of the long documents

    def scores(self, query: int) -> Floats:
        rows = columns_of(self.queries, query)
        found = _sum_of_rows(self.impacts, rows)
        for word in rows[rows < len(self.words)].tolist() if self.doubtful.nnz else ():
            documents = columns_of(self.doubtful, word)
            found[documents[found[documents] == values_of(self.doubtful, word)]] = 0
        if len(long := self.passages.documents):
            found[long] = self._blended(found[long], _sum_of_rows(self._passage_impacts, rows))
        return found

    def best(self, allowed: Mask | None, k: int) -> list[bm25.Ranked]:
        """Each query's k best documents, if no match is doubtful."""
        long = self.passages.documents
        if len(long):
            short = np.ones(self.impacts.shape[1], bool) if allowed is None else allowed.copy()
            is_allowed, short[long] = short[long], False
            found = bm25.best_of_each(self.queries, only_columns(self.impacts, short), k)
            rankings = zip(found, self._scores_of_long_documents(), strict=True)
            return [_merged(one, (long, scores * is_allowed), k) for one, scores in rankings]
        impacts = self.impacts if allowed is None else only_columns(self.impacts, allowed)
        return bm25.best_of_each(self.queries, impacts, k)

    def passage_impacts(self, passages: PassageIndex) -> Sparse:
        """(Words, then concepts) × passages. Concepts add nothing."""
        nothing = sparse([], [], (len(self.words), len(passages.owners)))
        impacts = sum((one.passage_impacts(passages) for one in self.weighted), nothing)
        return vstack([impacts, sparse([], [], (len(self.concepts), impacts.shape[1]))], "csr")

    def passage_scores(self, passages: PassageIndex) -> Floats:
        """For one query. A word that is in few of a document's passages tells them apart best."""
        word, passage, impact = Links.of(self.passage_impacts(passages))
        owners = passages.owners[passage]
        _, pair, containing = np.unique(
            Links(word, owners, impact).pairs(), return_inverse=True, return_counts=True
        )
        rarity = bm25.idf(containing[pair], np.bincount(passages.owners)[owners])
        return np.bincount(passage, impact * np.sqrt(rarity), len(passages.owners)).astype(float)

    @cached_property
    def _passage_impacts(self) -> Sparse:
        return self.passage_impacts(self.passages)

    def _scores_of_long_documents(self) -> Iterator[Floats]:
        wholes = self.impacts[:, self.passages.documents]
        step = _PASSAGE_SCORES_AT_ONCE // len(self.passages.owners) + 1
        for start in range(0, self.queries.shape[0], step):
            some = self.queries[start : start + step]
            yield from self._blended(
                (some @ wholes).toarray(), (some @ self._passage_impacts).toarray()
            )

    def _blended(self, wholes: Floats, passages: Floats) -> Floats:
        best = np.maximum.reduceat(passages, self.passages.starts, axis=-1)
        blended: Floats = (wholes + _BEST_PASSAGE_SHARE * (best - wholes)) * (wholes > 0)
        return blended


def _sum_of_rows(matrix: Sparse, rows: Ints) -> Floats:
    own = matrix if len(rows) == matrix.shape[0] else matrix[rows]
    total: Floats = np.ones(len(rows), np.float32) @ own
    return total


def _merged(first: bm25.Ranked, second: bm25.Ranked, k: int) -> bm25.Ranked:
    """The k best of two sets of scored documents. Only the first is ranked already."""
    (documents, scores), (others, other_scores) = first, second
    chosen = other_scores >= scores[-1] if len(scores) == k else other_scores > 0
    documents = np.concatenate([documents, others[chosen]])
    scores = np.concatenate([scores, other_scores[chosen]])
    order = np.lexsort((documents, -scores))[:k]
    return documents[order], scores[order]
