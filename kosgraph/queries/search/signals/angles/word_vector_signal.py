"""Score documents by the mean of their word vectors."""

import zlib
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top
from kosgraph.graph.cache import Key, digest
from kosgraph.queries.angles.exemplars import shared
from kosgraph.queries.angles.geometry import Calibration, calibrate_spaces, has_direction, on_grid
from kosgraph.queries.angles.spaces import WordSpace
from kosgraph.queries.search.signals.angles.angle_signal import AngleSignal, VectorScorer
from kosgraph.store.document_rows import document_rows

_MIN_SHARED_CONCEPTS = 2
# The documents' centre is the mean of a sample, so one more document rarely changes it.
_SAMPLE = 1000
# The space's centre counts as this many documents in that mean, which helps tiny corpora.
_PRIOR_DOCUMENTS = 10
# Word vectors change a combined score by about this much, however widely their cosines vary.
_TARGET_SPREAD = 0.05
_MIN_SPREAD = 0.08


class CosineScorer(VectorScorer):
    def _similarities(self, queries: Floats) -> Floats:
        return np.asarray(queries @ self.documents.rows.T)

    def _weight(self, scores: Floats, earlier: Mapping[str, Floats]) -> float:
        """The weight is small, so word vectors only reorder documents with similar scores."""
        return _TARGET_SPREAD / max(float(np.append(scores, 0).std()), _MIN_SPREAD)


class WordVectorSignal(AngleSignal):
    """Cosines of centred vectors within one space, and of calibrated coordinates across two."""

    _query_space: WordSpace
    _space: WordSpace

    def is_usable(self) -> bool:
        return self._query_space is self._space or bool(self._calibration.documents.size)

    def shared_concepts(self) -> int:
        """How many concepts have an exemplar in both spaces."""
        return sum(len(shared(a, b)[1]) for _, a, b in self._finder.exemplars)

    def _project(self, queries: Floats) -> Floats:
        if self._query_space is self._space:
            return on_grid(queries - self._centre)
        return on_grid((queries - self._query_space.centre) @ self._calibration.queries)

    def _best_match(self, query: Floats, document: int) -> tuple[Floats, None]:
        return self._means(np.array([document]))[0], None

    @cached_property
    def scorer(self) -> CosineScorer:
        space, same_space = self._space, self._query_space is self._space

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            means = self._means(documents)
            centred = (means - self._centre) * has_direction(means)[:, None]
            projected = centred if same_space else centred @ self._calibration.documents
            return np.ones(len(documents), np.int32), on_grid(projected)

        calibration = "" if same_space else self._calibration_version
        basis = digest(space.version, space.language, calibration, self._centre.tolist())
        key = self._key("vectors")
        rows = document_rows(self._graph, self._snapshot, key, basis, compute, reads_graph=False)
        return CosineScorer(rows, self._lang)

    def _key(self, what: str) -> Key:
        spaces = tuple(("Space", space.name) for space in (self._query_space, self._space))
        return Key("Corpus", self._snapshot.corpus, what, spaces)

    @cached_property
    def _calibration_version(self) -> str:
        return digest([(a.fingerprint, b.fingerprint) for _, a, b in self._finder.exemplars])

    @cached_property
    def _calibration(self) -> Calibration:
        def build() -> Calibration:
            if self.shared_concepts() < _MIN_SHARED_CONCEPTS:
                return Calibration(np.empty((0, 0)), np.empty((0, 0)))
            pairs = [shared(a, b)[1:] for _, a, b in self._finder.exemplars]
            return calibrate_spaces(*map(np.concatenate, zip(*pairs, strict=True)))

        key = self._key("calibration")
        return self._graph.cache.get(key, self._calibration_version, Calibration, build)

    @cached_property
    def _centre(self) -> Floats:
        space, snapshot = self._space, self._snapshot

        def build() -> Floats:
            served = np.flatnonzero(self._served(np.arange(len(snapshot.ids))))
            hashes = [zlib.crc32(snapshot.ids[at].encode()) for at in served.tolist()]
            means = self._means(np.sort(served[top(np.array(hashes, np.float64), _SAMPLE)]))
            total = means.sum(axis=0) + _PRIOR_DOCUMENTS * space.centre
            return np.asarray(total / (has_direction(means).sum() + _PRIOR_DOCUMENTS))

        return snapshot.derive(("centre", space.version, space.language), build)

    def _means(self, documents: Ints) -> Floats:
        terms = self._snapshot.terms
        means = self._space.means(terms.by_document[documents], terms.names)
        means[~self._served(documents)] = 0
        return means

    def _served(self, documents: Ints) -> Mask:
        served = [lang for lang in self._snapshot.language_counts if self._space.serves(lang)]
        return np.isin(self._snapshot.languages[documents], served)
