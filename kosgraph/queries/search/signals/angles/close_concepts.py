"""Explain a hit by angles: find the concepts that are close to both the query and the document."""

from collections.abc import Iterator

import numpy as np

from kosgraph.arrays import Floats, Ints, top
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.angles.exemplars import Exemplars
from kosgraph.queries.angles.geometry import degrees, unit
from kosgraph.queries.search.evidence import CloseConcept

_CONCEPTS = 3
_CANDIDATES = 100


class CloseConceptFinder:
    """`exemplars` has each thesaurus with its exemplars in the query and document spaces."""

    def __init__(self, exemplars: list[tuple[Thesaurus, Exemplars, Exemplars]], lang: str) -> None:
        self.exemplars, self._lang = exemplars, lang
        self._last: tuple[bytes, list[tuple[Ints, Ints]]] = b"", []

    def concepts(self, query: Floats, document: Floats) -> tuple[CloseConcept, ...]:
        if not (query.any() and document.any()):
            return ()
        by_label: dict[str, CloseConcept] = {}
        for _, concept in sorted(self._closest(query, document), key=lambda pair: -pair[0]):
            by_label.setdefault(concept.label.casefold(), concept)
        return tuple(by_label.values())[:_CONCEPTS]

    def _closest(self, query: Floats, document: Floats) -> Iterator[tuple[float, CloseConcept]]:
        pairs = zip(self.exemplars, self._candidates(query), strict=True)
        for (thesaurus, source, target), (rows, others) in pairs:
            to_query = _contrast(source, query, rows)
            closeness = np.minimum(to_query, _contrast(target, document, others))
            for at in top(closeness, _CONCEPTS):
                concept = int(source.concepts[rows[at]])
                found = CloseConcept(
                    thesaurus.name,
                    thesaurus.uris[concept],
                    thesaurus.label(concept, self._lang),
                    degrees(query[None], source.vectors[rows[at], None]).item(),
                    degrees(document[None], target.vectors[others[at], None]).item(),
                )
                if closeness[at] > 0:
                    yield float(closeness[at]), found

    def _candidates(self, query: Floats) -> list[tuple[Ints, Ints]]:
        """The rows in both spaces of the concepts closest to a query, kept for all of its hits."""
        if self._last[0] != query.tobytes():
            found: list[tuple[Ints, Ints]] = []
            for _, source, target in self.exemplars:
                close = top(_contrast(source, query, slice(None)), _CANDIDATES)
                _, rows, others = np.intersect1d(
                    source.concepts[close], target.concepts, assume_unique=True, return_indices=True
                )
                found.append((close[rows], others))
            self._last = query.tobytes(), found
        return self._last[1]


def _contrast(among: Exemplars, vector: Floats, rows: Ints | slice) -> Floats:
    """Cosines without the exemplars' common direction, which would favour general concepts."""
    direction, common = unit(vector).astype(np.float32), unit(among.centre)
    return np.asarray(among.vectors[rows] @ (direction - direction @ common * common))
