"""Rank documents by a model's encodings of their passages."""

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.graph.cache import Key
from kosgraph.queries.angles.geometry import unit
from kosgraph.queries.angles.ranker import AngleRanker
from kosgraph.store.document_rows import DocumentRows, document_rows
from kosgraph.store.encodings import Encoding, encodings_of


class ModelRanker(AngleRanker):
    is_model = True

    def _place_queries(self, queries: Floats) -> Floats:
        return unit(queries)

    def _matched(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        for vectors, spans in self._encodings(np.array([document])).values():
            best = 1 + int(np.argmax(vectors[1:] @ query)) if len(vectors) > 1 else 0
            return vectors[best], (int(spans[best, 0]), int(spans[best, 1]))
        return np.zeros_like(query), None

    def _place_documents(self) -> DocumentRows:
        own, snapshot = self._spaces[1], self._snapshot
        nothing = np.zeros((1, own.dimensions), np.float32)

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            found = self._encodings(documents)
            ids = (snapshot.ids[at] for at in documents.tolist())
            rows = [found[id_].vectors if id_ in found else nothing for id_ in ids]
            counts = np.array([len(one) for one in rows], np.int32)
            return counts, np.concatenate([nothing[:0], *rows])

        key = Key("Corpus", snapshot.corpus, "vectors", (("Space", own.name),))
        return document_rows(self._graph, snapshot, key, own.version, compute)

    def _encodings(self, documents: Ints) -> dict[str, Encoding]:
        snapshot, version = self._snapshot, self._spaces[1].version
        ids = [snapshot.ids[at] for at in documents.tolist()]
        return encodings_of(self._graph, snapshot.corpus, self.space, version, ids)
