"""Rank a corpus's documents by their angle to a query, in each space that indexes it."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.encodings import Encoding, encodings_of
from kosgraph.graph.snapshot import Snapshot
from kosgraph.ontology.stored import thesauri_of
from kosgraph.queries.angles.document_vectors import DocumentVectors, document_vectors
from kosgraph.queries.angles.evidence import AngleEvidence, CommonGround
from kosgraph.queries.angles.exemplars import exemplars, shared
from kosgraph.queries.angles.geometry import (
    CELLS_A_PRODUCT,
    Bridge,
    bridge,
    has_direction,
    on_grid,
    unit,
)
from kosgraph.queries.angles.spaces import (
    ModelSpace,
    VectorSpace,
    WordSpace,
    language_of_space,
    open_space,
)
from kosgraph.text.languages import primary

WHOLE_TEXT_WEIGHT = 0.5

_FEWEST_SHARED_CONCEPTS = 2
# The documents' centre is the mean of a sample that one more document seldom changes.
_SAMPLE = 1000
# It leans toward the space's centre as if by this many documents, so that a lone one has an angle.
_PRIOR_DOCUMENTS = 2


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
        vectors = self._spaces[0].text_vectors(texts)
        self._queries = dict(zip(texts, vectors, strict=True))
        return self._scores(vectors)

    @abstractmethod
    def like(self, document: int) -> Floats:
        """The scores with a document, by its position, as the query."""

    def explain(self, text: str, document: int) -> AngleEvidence:
        if text not in self._queries:
            self._queries[text] = self._spaces[0].text_vectors([text])[0]
        query = self._queries[text]
        vector, passage = self._matched(query, document)
        return AngleEvidence(self.space, self._ground.concepts(query, vector), passage)

    @abstractmethod
    def _scores(self, queries: Floats) -> Floats: ...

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

    def _spread(self, scores: Floats, queries: Floats, documents: DocumentVectors) -> Floats:
        """From the documents that have a vector to all of them."""
        if not documents.present.all():
            scores, known = np.full((len(scores), len(documents.ids)), -np.inf, np.float32), scores
            scores[:, documents.present] = known
        scores[~has_direction(queries)] = -np.inf
        return scores


class _WordRanker(AngleRanker):
    """Cosines of centred vectors within one space, and of calibrated coordinates across two."""

    is_model = False
    _spaces: tuple[WordSpace, WordSpace]

    def like(self, document: int) -> Floats:
        placed = self._documents
        query = placed.of(document).sum(axis=0, keepdims=True)
        return self._spread(query @ placed.vectors.T, query, placed).ravel()

    def can_serve(self) -> bool:
        return self._spaces[0] is self._spaces[1] or bool(self._bridge.documents.size)

    def _scores(self, queries: Floats) -> Floats:
        asked, own = self._spaces
        if asked is own:
            placed = on_grid(queries - self._centre)
        else:
            placed = on_grid((queries - asked.centre) @ self._bridge.queries)
        return self._spread(placed @ self._documents.vectors.T, queries, self._documents)

    def _matched(self, query: Floats, document: int) -> tuple[Floats, None]:
        return self._means(np.array([document]))[0], None

    @cached_property
    def _documents(self) -> DocumentVectors:
        asked, own = self._spaces

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            means = self._means(documents)
            present = has_direction(means)
            centred = means[present] - self._centre
            placed = centred if asked is own else centred @ self._bridge.documents
            return present.astype(np.int32), on_grid(placed)

        through = "" if asked is own else self._bridge_version
        basis = digest(own.version, own.language, through, self._centre.tolist())
        what = f"{own.name}/{asked.name}"
        return document_vectors(self._graph, self._catalog, self._snapshot, what, basis, compute)

    @cached_property
    def _bridge_version(self) -> str:
        return digest([(a.fingerprint, b.fingerprint) for _, a, b in self._ground.placed])

    @cached_property
    def _bridge(self) -> Bridge:
        def build() -> Bridge:
            pairs = [shared(asked, own)[1:] for _, asked, own in self._ground.placed]
            if sum(len(asked) for asked, _ in pairs) < _FEWEST_SHARED_CONCEPTS:
                return Bridge(np.empty((0, 0)), np.empty((0, 0)))
            return bridge(*map(np.concatenate, zip(*pairs, strict=True)))

        key = Key("Corpus", self._snapshot.corpus, f"bridge/{self.space}/{self._spaces[0].name}")
        return self._graph.cache.get(key, self._bridge_version, Bridge, build)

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


class _ModelRanker(AngleRanker):
    """The cosine to the best passage, plus half of that to the whole text."""

    is_model = True

    def like(self, document: int) -> Floats:
        return self._scores(self._documents.of(document)[:1].sum(axis=0, keepdims=True)).ravel()

    def _scores(self, queries: Floats) -> Floats:
        placed = self._documents
        wholes = placed.starts[placed.present]
        with_passages = placed.starts[placed.counts > 1]
        scores = np.empty((len(queries), len(wholes)), np.float32)
        step = max(CELLS_A_PRODUCT // max(len(placed.vectors), 1), 1)
        for start in range(0, len(queries) if len(wholes) else 0, step):
            cosines = unit(queries[start : start + step]) @ placed.vectors.T
            whole = cosines[:, wholes]
            cosines[:, with_passages] = -np.inf
            best = np.maximum.reduceat(cosines, wholes, axis=1)
            scores[start : start + step] = best + WHOLE_TEXT_WEIGHT * whole
        return self._spread(scores, queries, placed)

    def _matched(self, query: Floats, document: int) -> tuple[Floats, tuple[int, int] | None]:
        for vectors, spans in self._encodings(np.array([document])).values():
            best = 1 + int(np.argmax(vectors[1:] @ query)) if len(vectors) > 1 else 0
            return vectors[best], (int(spans[best, 0]), int(spans[best, 1]))
        return np.zeros_like(query), None

    @cached_property
    def _documents(self) -> DocumentVectors:
        own, snapshot = self._spaces[1], self._snapshot
        nothing = np.empty((0, own.dimensions), np.float32)

        def compute(documents: Ints) -> tuple[Ints, Floats]:
            found = self._encodings(documents)
            ids = (snapshot.ids[at] for at in documents.tolist())
            rows = [found[id_].vectors if id_ in found else nothing for id_ in ids]
            rows = [one if one.any() else nothing for one in rows]
            return np.array([len(one) for one in rows], np.int32), np.concatenate([nothing, *rows])

        graph, catalog = self._graph, self._catalog
        return document_vectors(graph, catalog, snapshot, own.name, own.version, compute)

    def _encodings(self, documents: Ints) -> dict[str, Encoding]:
        snapshot, version = self._snapshot, self._spaces[1].version
        ids = [snapshot.ids[at] for at in documents.tolist()]
        return encodings_of(self._graph, snapshot.corpus, self.space, version, ids)


def angle_rankers(
    graph: Graph, catalog: Catalog, snapshot: Snapshot, lang: str
) -> list[AngleRanker]:
    """One for each space that indexes the corpus and can serve a query in this language."""
    rankers: list[AngleRanker] = []
    for entry in _spaces_of(catalog, snapshot.corpus):
        own = open_space(graph, catalog, entry.name)
        if isinstance(own, ModelSpace):
            rankers.append(_ModelRanker(graph, catalog, snapshot, lang, own, own))
            continue
        for name in [own.name] if own.serves(lang) else _speaking(catalog, snapshot.corpus, lang):
            asked = open_space(graph, catalog, name)
            ranker = _WordRanker(graph, catalog, snapshot, lang, asked, own)
            if ranker.can_serve():
                rankers.append(ranker)
                break
    return rankers


def angle_languages(catalog: Catalog, corpus: str) -> list[str] | None:
    """The languages in which the corpus can be searched by angles; None if in any."""
    spaces = _spaces_of(catalog, corpus)
    if None in map(language_of_space, spaces):
        return None
    if spaces and catalog.get("Corpus", corpus).indexed_by("Vocabulary"):
        spaces = catalog.all("Space")
    return sorted(set(filter(None, map(language_of_space, spaces))))


def _spaces_of(catalog: Catalog, corpus: str) -> list[Entry]:
    names = catalog.get("Corpus", corpus).indexed_by("Space")
    return [entry for entry in catalog.all("Space") if entry.name in names]


def _speaking(catalog: Catalog, corpus: str, lang: str) -> list[str]:
    """The word spaces of a language: the corpus's own first, and then the largest."""
    own = catalog.get("Corpus", corpus).indexed_by("Space")
    found = [entry for entry in catalog.all("Space") if language_of_space(entry) == primary(lang)]
    found.sort(key=lambda entry: (entry.name not in own, -entry.properties["size"]))
    return [entry.name for entry in found]
