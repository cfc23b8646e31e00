"""Score documents by a model's encodings of their passages."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.graph.cache import Key
from kosgraph.queries.angles.geometry import rows_per_product, unit
from kosgraph.queries.search.signals.angles.angle_signal import AngleSignal, VectorScorer
from kosgraph.queries.search.signals.base import HitText, Query, QueryResult
from kosgraph.store.document_rows import document_rows
from kosgraph.store.documents import full_text
from kosgraph.store.encodings import Encoding, encodings_of
from kosgraph.store.text_index import PassageIndex

_WHOLE_TEXT_WEIGHT = 0.5
_MODEL_WEIGHT = 1.5
_MAX_CONTENDERS = 6


class PassageScorer(VectorScorer):
    highest = 1 + _WHOLE_TEXT_WEIGHT

    def _similarities(self, queries: Floats) -> Floats:
        """The cosine to the best passage, plus half of the cosine to the whole text."""
        documents = self.documents
        wholes, with_passages = documents.starts, documents.starts[documents.counts > 1]
        scores = np.empty((len(queries), len(wholes)), np.float32)
        step = rows_per_product(len(documents.rows))
        for start in range(0, len(queries) if len(wholes) else 0, step):
            cosines = queries[start : start + step] @ documents.rows.T
            whole = cosines[:, wholes]
            cosines[:, with_passages] = -np.inf
            best = np.maximum.reduceat(cosines, wholes, axis=1)
            scores[start : start + step] = best + _WHOLE_TEXT_WEIGHT * whole
        return scores

    def _weight(self, scores: Floats, earlier: Mapping[str, Floats]) -> float:
        return model_weight(earlier)


def model_weight(earlier: Mapping[str, Floats]) -> float:
    """The weight grows with the number of documents that are close to the best by words."""
    contenders = np.square(np.square(earlier.get("words", 0))).sum()
    return _MODEL_WEIGHT * math.pow(np.clip(contenders, 1, _MAX_CONTENDERS), 0.5)


class ModelSignal(AngleSignal):
    def search(self, query: Query) -> QueryResult:
        return super().search(query)._replace(score_passages=partial(self._passages, query.text))

    def _passages(self, text: str, passages: PassageIndex, hits: Sequence[HitText]) -> Floats:
        """A passage's score is the best cosine of the encoded runs whose middle it contains."""
        scores, query = np.zeros(len(passages.owners)), unit(self._vector_of(text)[None])[0]
        encodings = self._encodings(np.array([hit.document for hit in hits], int))
        for hit in hits:
            own, found = (
                passages.of_document(hit.document),
                encodings.get(self._snapshot.ids[hit.document]),
            )
            if found and own.stop > own.start:
                runs = slice(len(found.vectors) > 1, None)  # the first vector is of the whole text
                middles = (
                    found.spans[runs].mean(axis=1)
                    - len(full_text(*hit.stored))
                    + len(hit.stored[1])
                )
                places = np.searchsorted(passages.spans[own, 0], middles, "right").clip(1) - 1
                np.maximum.at(scores[own], places, found.vectors[runs] @ query)
        return scores

    def _project(self, queries: Floats) -> Floats:
        return unit(queries)

    def _best_match(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        for vectors, spans in self._encodings(np.array([document])).values():
            best = 1 + int(np.argmax(vectors[1:] @ query)) if len(vectors) > 1 else 0
            return vectors[best], (int(spans[best, 0]), int(spans[best, 1]))
        return np.zeros_like(query), None

    @cached_property
    def scorer(self) -> PassageScorer:
        space, snapshot = self._space, self._snapshot
        blank = np.zeros((1, space.dimensions), np.float32)

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            found = self._encodings(documents)
            ids = (snapshot.ids[at] for at in documents.tolist())
            rows = [found[id_].vectors if id_ in found else blank for id_ in ids]
            counts = np.array([len(one) for one in rows], np.int32)
            return counts, np.concatenate([blank[:0], *rows])

        key = Key("Corpus", snapshot.corpus, "vectors", (("Space", space.name),))
        rows = document_rows(self._graph, snapshot, key, space.version, compute)
        return PassageScorer(rows, self._lang)

    def _encodings(self, documents: Ints) -> dict[str, Encoding]:
        snapshot, space = self._snapshot, self._space
        ids = [snapshot.ids[at] for at in documents.tolist()]
        return encodings_of(self._graph, snapshot.corpus, space.name, space.version, ids)
