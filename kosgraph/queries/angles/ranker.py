"""What ranking by angles has in common in every kind of space."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from kosgraph.arrays import Floats
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.queries.angles.evidence import AngleEvidence, CommonGround
from kosgraph.queries.angles.exemplars import exemplars
from kosgraph.queries.angles.geometry import has_direction
from kosgraph.queries.angles.scorer import VectorScorer
from kosgraph.queries.angles.spaces import VectorSpace
from kosgraph.store.document_rows import DocumentRows
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.thesauri import thesauri_of


class AngleRanker(ABC):
    """Scores in one space, for queries in one language. It lasts for one call of the API."""

    is_model: ClassVar[bool]

    def __init__(
        self,
        graph: Graph,
        catalog: Catalog,
        snapshot: Snapshot,
        lang: str,
        asked: VectorSpace,
        own: VectorSpace,
    ) -> None:
        self.space = own.name
        self._graph, self._catalog, self._snapshot, self._lang = graph, catalog, snapshot, lang
        self._spaces = asked, own
        self._queries: dict[str, Floats] = {}

    def scores(self, texts: Sequence[str]) -> Floats:
        """Texts by the snapshot's documents, in float32; -inf where either has no vector."""
        return self.scorer.scores(self.queries(texts))

    def queries(self, texts: Sequence[str]) -> Floats:
        """The texts as `scorer` takes them; zeros for one that has no vector."""
        vectors = self._spaces[0].query_vectors(texts)
        self._queries = dict(zip(texts, vectors, strict=True))
        placed = self._place_queries(vectors)
        placed[~has_direction(vectors)] = 0
        return placed

    def like(self, document: int) -> Floats:
        """The scores with a document, by its position, as the query."""
        return self.scorer.scores(self.scorer.documents.first(document)).ravel()

    def explain(self, text: str, document: int) -> AngleEvidence:
        if text not in self._queries:
            self._queries[text] = self._spaces[0].query_vectors([text])[0]
        query = self._queries[text]
        vector, passage = self._matched(query, document)
        return AngleEvidence(self.space, self._ground.concepts(query, vector), passage)

    @cached_property
    def scorer(self) -> VectorScorer:
        return VectorScorer(self._place_documents(), self.is_model)

    @abstractmethod
    def _place_documents(self) -> DocumentRows: ...

    @abstractmethod
    def _place_queries(self, queries: Floats) -> Floats: ...

    @abstractmethod
    def _matched(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        """The vector of the document or of its best passage, and that passage's span."""

    @cached_property
    def _ground(self) -> CommonGround:
        graph, catalog = self._graph, self._catalog
        asked, own = self._spaces
        placed = [
            (one, exemplars(graph, catalog, asked, one), exemplars(graph, catalog, own, one))
            for one in thesauri_of(graph, catalog, self._snapshot.corpus)
        ]
        return CommonGround(placed, self._lang)
