"""Rank documents by a model's encodings of their passages."""

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.graph.encodings import Encoding, encodings_of
from kosgraph.queries.angles.document_vectors import DocumentVectors, document_vectors
from kosgraph.queries.angles.geometry import (
    CELLS_A_PRODUCT,
    unit,
)
from kosgraph.queries.angles.ranker import AngleRanker

WHOLE_TEXT_WEIGHT = 0.5


class ModelRanker(AngleRanker):
    """The cosine to the best passage, plus half of that to the whole text."""

    is_model = True

    def like(self, document: int) -> Floats:
        return self._scores(self.documents.first(document)).ravel()

    def _scores(self, queries: Floats) -> Floats:
        placed = self.documents
        wholes, with_passages = placed.starts, placed.starts[placed.counts > 1]
        scores = np.empty((len(queries), len(wholes)), np.float32)
        step = max(CELLS_A_PRODUCT // max(len(placed.vectors), 1), 1)
        for start in range(0, len(queries) if len(wholes) else 0, step):
            cosines = unit(queries[start : start + step]) @ placed.vectors.T
            whole = cosines[:, wholes]
            cosines[:, with_passages] = -np.inf
            best = np.maximum.reduceat(cosines, wholes, axis=1)
            scores[start : start + step] = best + WHOLE_TEXT_WEIGHT * whole
        return self._masked(scores, queries)

    def _matched(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        for vectors, spans in self._encodings(np.array([document])).values():
            best = 1 + int(np.argmax(vectors[1:] @ query)) if len(vectors) > 1 else 0
            return vectors[best], (int(spans[best, 0]), int(spans[best, 1]))
        return np.zeros_like(query), None

    def _place_documents(self) -> DocumentVectors:
        own, snapshot = self._spaces[1], self._snapshot
        nothing = np.zeros((1, own.dimensions), np.float32)

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            found = self._encodings(documents)
            ids = (snapshot.ids[at] for at in documents.tolist())
            rows = [found[id_].vectors if id_ in found else nothing for id_ in ids]
            return np.array([len(one) for one in rows], np.int32), np.concatenate(
                rows or [nothing[:0]]
            )

        graph, catalog = self._graph, self._catalog
        return document_vectors(graph, catalog, snapshot, own.name, own.version, compute)

    def _encodings(self, documents: Ints) -> dict[str, Encoding]:
        snapshot, version = self._snapshot, self._spaces[1].version
        ids = [snapshot.ids[at] for at in documents.tolist()]
        return encodings_of(self._graph, snapshot.corpus, self.space, version, ids)
