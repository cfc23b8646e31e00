"""Why a query and a document are close: the concepts that lie close to both."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, top
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.angles.exemplars import Exemplars
from kosgraph.queries.angles.geometry import degrees, unit
from kosgraph.records import Record

_CONCEPTS = 3
_CANDIDATES = 100


@dataclass(frozen=True)
class CloseConcept(Record):
    """A concept with its raw angle to the query and to the document."""

    vocab: str
    uri: str
    label: str
    query_degrees: float
    document_degrees: float


@dataclass(frozen=True)
class AngleEvidence(Record):
    """`passage` is a model's best (start, end) span of the document's `full_text`."""

    space: str
    concepts: tuple[CloseConcept, ...]
    passage: tuple[int, int] | None = None


class CommonGround:
    """Vocabularies, each with its exemplars in the queries' space and in the documents'."""

    def __init__(self, placed: list[tuple[Thesaurus, Exemplars, Exemplars]], lang: str) -> None:
        self.placed, self._lang = placed, lang
        self._last: tuple[bytes, list[tuple[Ints, Ints]]] = b"", []

    def concepts(self, query: Floats, document: Floats) -> tuple[CloseConcept, ...]:
        if not (query.any() and document.any()):
            return ()
        by_label: dict[str, CloseConcept] = {}
        for _, concept in sorted(self._closest(query, document), key=lambda pair: -pair[0]):
            by_label.setdefault(concept.label.casefold(), concept)
        return tuple(by_label.values())[:_CONCEPTS]

    def _closest(self, query: Floats, document: Floats) -> Iterator[tuple[float, CloseConcept]]:
        candidates = self._candidates(query)
        for (thesaurus, asked, own), (here, there) in zip(self.placed, candidates, strict=True):
            closeness = np.minimum(_contrast(asked, query, here), _contrast(own, document, there))
            for at in top(closeness, _CONCEPTS):
                concept = int(asked.concepts[here[at]])
                found = CloseConcept(
                    thesaurus.name,
                    thesaurus.uris[concept],
                    thesaurus.label(concept, self._lang),
                    degrees(query[None], asked.vectors[here[at], None]).item(),
                    degrees(document[None], own.vectors[there[at], None]).item(),
                )
                if closeness[at] > 0:
                    yield float(closeness[at]), found

    def _candidates(self, query: Floats) -> list[tuple[Ints, Ints]]:
        """The rows, in either space, of the concepts closest to a query. Its hits share them."""
        if self._last[0] != query.tobytes():
            found: list[tuple[Ints, Ints]] = []
            for _, asked, own in self.placed:
                close = top(_contrast(asked, query, slice(None)), _CANDIDATES)
                _, here, there = np.intersect1d(
                    asked.concepts[close], own.concepts, assume_unique=True, return_indices=True
                )
                found.append((close[here], there))
            self._last = query.tobytes(), found
        return self._last[1]


def _contrast(among: Exemplars, vector: Floats, rows: Ints | slice) -> Floats:
    """Closeness beyond what all exemplars share, lest general concepts explain everything."""
    direction, common = unit(vector).astype(np.float32), unit(among.centre)
    return np.asarray(among.vectors[rows] @ (direction - direction @ common * common))
