"""What the signals of all kinds of space have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from kosgraph.arrays import Floats, Mask
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.queries.angles.exemplars import exemplars
from kosgraph.queries.angles.geometry import has_direction
from kosgraph.queries.angles.spaces import VectorSpace
from kosgraph.queries.search import snippets
from kosgraph.queries.search.evidence import AngleEvidence
from kosgraph.queries.search.signals import base
from kosgraph.queries.search.signals.angles.close_concepts import CloseConceptFinder
from kosgraph.queries.search.signals.angles.standing_out import (
    ALONE,
    BESIDE_WORDS,
    average,
    least_match,
    topical_words,
)
from kosgraph.store.document_rows import DocumentRows
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.thesauri import thesauri_of


@dataclass(frozen=True)
class VectorScorer(base.Scorer):
    """Scores query vectors against the documents' vectors."""

    name = "angles"
    highest: ClassVar[float] = 1.0  # the score of a document that equals the query

    documents: DocumentRows
    language: str  # of the queries

    def scores(self, queries: Floats) -> Floats:
        """Queries × documents. A score is -inf if the query or the document has no vector."""
        scores = self._similarities(queries)
        scores[:, self.documents.blank] = -np.inf
        scores[~has_direction(queries)] = -np.inf
        return scores

    def floor(self, scores: Floats, text: str, *, alone: bool) -> float:
        length = topical_words(text, self.language)
        return least_match(scores, self.highest, length, ALONE if alone else BESIDE_WORDS)

    def weighted(
        self, scores: Floats, allowed: Mask | None, earlier: Mapping[str, Floats]
    ) -> Floats:
        """Only the excess over the average counts, so a space with uniform scores adds little."""
        known = scores[np.isfinite(scores)]
        return np.asarray(self._weight(known, earlier) * np.maximum(scores - average(known), 0))

    @abstractmethod
    def _similarities(self, queries: Floats) -> Floats: ...

    @abstractmethod
    def _weight(self, scores: Floats, earlier: Mapping[str, Floats]) -> float: ...


@dataclass(eq=False, repr=False)
class AngleSignal(base.Signal):
    """Scores the documents of one space. The queries may be in another space."""

    name = VectorScorer.name

    _graph: Graph
    _catalog: Catalog
    _snapshot: Snapshot
    _lang: str
    _query_space: VectorSpace
    _space: VectorSpace
    _vectors: dict[str, Floats] = field(default_factory=dict)  # of the latest queries

    @property
    @abstractmethod
    def scorer(self) -> VectorScorer: ...

    def queries(self, texts: Sequence[str]) -> Floats:
        """The vectors that `scorer` takes. A text that has no vector gets zeros."""
        vectors = self._query_space.query_vectors(texts)
        self._vectors = dict(zip(texts, vectors, strict=True))
        projected = self._project(vectors)
        projected[~has_direction(vectors)] = 0
        return projected

    def scores(self, queries: Sequence[str]) -> Floats:
        return self.scorer.scores(self.queries(queries))

    def like(self, document: int) -> Floats:
        """The scores when the document at this position is the query."""
        return self.scorer.scores(self.scorer.documents.first(document)).ravel()

    def search(self, query: base.Query) -> base.QueryResult:
        def explain(hits: Sequence[tuple[base.HitText, float]]) -> Iterator[base.Explanation]:
            for hit, _ in hits:
                found = self.explain(query.text, hit.document)
                focus = found.passage and snippets.displayed_offset(*hit.stored, found.passage[0])
                yield base.Explanation([base.Contribution(self.name, None, [found])], focus)

        text, document = query.text, query.document
        scores = self.scores([text])[0] if document is None else self.like(document)
        return base.QueryResult(scores, explain)

    def explain(self, text: str, document: int) -> AngleEvidence:
        query = self._vector_of(text)
        vector, passage = self._best_match(query, document)
        return AngleEvidence(self._space.name, self._finder.concepts(query, vector), passage)

    def _vector_of(self, text: str) -> Floats:
        if text not in self._vectors:
            self._vectors[text] = self._query_space.query_vectors([text])[0]
        return self._vectors[text]

    @abstractmethod
    def _project(self, queries: Floats) -> Floats:
        """Make query vectors comparable with the scorer's document vectors."""

    @abstractmethod
    def _best_match(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        """The vector of the document or of its best passage, and the span of that passage."""

    @cached_property
    def _finder(self) -> CloseConceptFinder:
        load = partial(exemplars, self._graph, self._catalog)
        thesauri = thesauri_of(self._graph, self._catalog, self._snapshot.corpus)
        found = [(one, load(self._query_space, one), load(self._space, one)) for one in thesauri]
        return CloseConceptFinder(found, self._lang)
