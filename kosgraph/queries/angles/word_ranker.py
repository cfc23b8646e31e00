"""Rank documents among word vectors."""

import zlib
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top
from kosgraph.graph.cache import Key, digest
from kosgraph.queries.angles.exemplars import shared
from kosgraph.queries.angles.geometry import (
    Calibration,
    bridge,
    has_direction,
    on_grid,
)
from kosgraph.queries.angles.ranker import AngleRanker
from kosgraph.queries.angles.spaces import WordSpace
from kosgraph.store.document_rows import DocumentRows, document_rows

_FEWEST_SHARED_CONCEPTS = 2
# The documents' centre is the mean of a sample that one more document seldom changes.
_SAMPLE = 1000
# It leans toward the space's centre as if by this many documents, for the sake of tiny corpora.
_PRIOR_DOCUMENTS = 10


class WordSpaceRanker(AngleRanker):
    """Cosines of centred vectors within one space, and of calibrated coordinates across two."""

    is_model = False
    _spaces: tuple[WordSpace, WordSpace]

    def can_serve(self) -> bool:
        return self._spaces[0] is self._spaces[1] or bool(self._bridge.documents.size)

    def shared_concepts(self) -> int:
        """How many concepts have an exemplar in both spaces."""
        return sum(len(shared(asked, own)[1]) for _, asked, own in self._ground.placed)

    def _place_queries(self, queries: Floats) -> Floats:
        asked, own = self._spaces
        if asked is own:
            return on_grid(queries - self._centre)
        return on_grid((queries - asked.centre) @ self._bridge.queries)

    def _matched(self, query: Floats, document: int) -> tuple[Floats, None]:
        return self._means(np.array([document]))[0], None

    def _place_documents(self) -> DocumentRows:
        asked, own = self._spaces

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            means = self._means(documents)
            centred = (means - self._centre) * has_direction(means)[:, None]
            placed = centred if asked is own else centred @ self._bridge.documents
            return np.ones(len(documents), np.int32), on_grid(placed)

        through = "" if asked is own else self._bridge_version
        basis = digest(own.version, own.language, through, self._centre.tolist())
        return document_rows(self._graph, self._snapshot, self._key("vectors"), basis, compute)

    def _key(self, what: str) -> Key:
        spaces = tuple(("Space", space.name) for space in self._spaces)
        return Key("Corpus", self._snapshot.corpus, what, spaces)

    @cached_property
    def _bridge_version(self) -> str:
        return digest([(a.fingerprint, b.fingerprint) for _, a, b in self._ground.placed])

    @cached_property
    def _bridge(self) -> Calibration:
        def build() -> Calibration:
            if self.shared_concepts() < _FEWEST_SHARED_CONCEPTS:
                return Calibration(np.empty((0, 0)), np.empty((0, 0)))
            pairs = [shared(asked, own)[1:] for _, asked, own in self._ground.placed]
            return bridge(*map(np.concatenate, zip(*pairs, strict=True)))

        return self._graph.cache.get(self._key("bridge"), self._bridge_version, Calibration, build)

    @cached_property
    def _centre(self) -> Floats:
        own, snapshot = self._spaces[1], self._snapshot

        def build() -> Floats:
            served = np.flatnonzero(self._served(np.arange(len(snapshot.ids))))
            lots = [zlib.crc32(snapshot.ids[at].encode()) for at in served.tolist()]
            means = self._means(np.sort(served[top(np.array(lots, np.float64), _SAMPLE)]))
            total = means.sum(axis=0) + _PRIOR_DOCUMENTS * own.centre
            return np.asarray(total / (has_direction(means).sum() + _PRIOR_DOCUMENTS))

        return snapshot.derive(("centre", own.version, own.language), build)

    def _means(self, documents: Ints) -> Floats:
        terms = self._snapshot.terms
        means = self._spaces[1].means(terms.by_document[documents], terms.names)
        means[~self._served(documents)] = 0
        return means

    def _served(self, documents: Ints) -> Mask:
        served = [lang for lang in self._snapshot.language_counts if self._spaces[1].serves(lang)]
        return np.isin(self._snapshot.languages[documents], served)
