"""Score placed queries against placed documents."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.queries.angles.geometry import CELLS_A_PRODUCT, has_direction
from kosgraph.store.document_rows import DocumentRows

WHOLE_TEXT_WEIGHT = 0.5


@dataclass(frozen=True)
class VectorScorer:
    """It holds only data, so it can travel to a cluster's workers."""

    documents: DocumentRows
    is_model: bool

    def scores(self, queries: Floats) -> Floats:
        """Queries by documents, in float32; -inf where either has no vector."""
        scores = self._by_passage(queries) if self.is_model else queries @ self.documents.rows.T
        scores[:, self.documents.blank] = -np.inf
        scores[~has_direction(queries)] = -np.inf
        return scores

    def _by_passage(self, queries: Floats) -> Floats:
        """The cosine to the best passage, plus half of that to the whole text."""
        placed = self.documents
        wholes, with_passages = placed.starts, placed.starts[placed.counts > 1]
        scores = np.empty((len(queries), len(wholes)), np.float32)
        step = max(CELLS_A_PRODUCT // max(len(placed.rows), 1), 1)
        for start in range(0, len(queries) if len(wholes) else 0, step):
            cosines = queries[start : start + step] @ placed.rows.T
            whole = cosines[:, wholes]
            cosines[:, with_passages] = -np.inf
            best = np.maximum.reduceat(cosines, wholes, axis=1)
            scores[start : start + step] = best + WHOLE_TEXT_WEIGHT * whole
        return scores
