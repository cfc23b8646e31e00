"""An item's coordinates: its raw angle to each concept's exemplar, as the paper defines it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.blocks import Bar, Block, Table
from kosgraph.errors import NotFoundError, listed
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.angles.documents import vectors_of_documents
from kosgraph.queries.angles.exemplars import Exemplars
from kosgraph.queries.angles.geometry import CELLS_A_PRODUCT, degrees, has_direction, nearest
from kosgraph.queries.angles.spaces import VectorSpace
from kosgraph.records import Record, Results

NEAR_CONCEPTS = 5
DECIMALS = 4


@dataclass(frozen=True)
class Angle(Record):
    uri: str
    label: str
    degrees: float
    exemplar: str


@dataclass(frozen=True)
class Angles(Results[Angle]):
    """`unknown_words` are the text's words that have no vector, and so did not count."""

    space: str
    vocab: str
    unknown_words: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        rows = [(a.label, a.degrees, Bar(1 - a.degrees / 90), a.exemplar, a.uri) for a in self]
        yield Table(("concept", "degrees", "", "exemplar", "uri"), rows)
        if self.unknown_words:
            yield f"Not in {self.space}: {listed(self.unknown_words, 10)}."


@dataclass(frozen=True)
class AngleMatrix(Record):
    """Degrees, documents by concepts. Documents `without_vector` have no row."""

    ids: tuple[str, ...]
    uris: tuple[str, ...]
    labels: tuple[str, ...]
    degrees: Floats
    without_vector: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield f"Degrees of {len(self.ids):,} documents to {len(self.uris):,} concepts."


@dataclass(frozen=True)
class Frame:
    """A vocabulary's concepts, placed in a space."""

    space: VectorSpace
    thesaurus: Thesaurus
    exemplars: Exemplars
    lang: str | None

    def uri(self, row: int) -> str:
        return self.thesaurus.uris[int(self.exemplars.concepts[row])]

    def label(self, row: int) -> str:
        concept = int(self.exemplars.concepts[row])
        return self.thesaurus.label(concept, self.lang or self.space.language)

    def rows(self, concepts: Sequence[str]) -> Ints:
        """The exemplars of the named concepts; all of them if none is named."""
        held = self.exemplars.concepts
        if not concepts:
            return np.arange(len(held))
        wanted = [resolve_concept([self.thesaurus], name)[1] for name in concepts]
        if lacking := [
            repr(name) for name, at in zip(concepts, wanted, strict=True) if at not in held
        ]:
            raise NotFoundError(
                f"The space {self.space.name} has no exemplar for {listed(lacking)}. "
                "Choose one with `kosgraph space pin`."
            )
        return np.searchsorted(held, wanted)

    def angles(self, text: str, vector: Floats, k: int, concepts: Sequence[str]) -> Angles:
        """To the k closest concepts, or else to the named ones in their order."""
        if not vector.any():
            raise self.space.no_vector(text)
        if concepts:
            rows = self.rows(concepts)
            found = degrees(vector[None], self.exemplars.vectors[rows])[0]
        else:
            rows, found = next(nearest(vector[None], self.exemplars.vectors, k))
        results = tuple(
            Angle(self.uri(row), self.label(row), angle, self.exemplars.keys[row])
            for row, angle in zip(rows.tolist(), found.tolist(), strict=True)
        )
        unknown = tuple(self.space.unknown_words(text))
        return Angles(results, self.space.name, self.thesaurus.name, unknown)

    def matrix_parts(
        self, corpus: str, ids: Sequence[str], rows: Ints
    ) -> Iterator[tuple[list[str], Floats]]:
        """A few documents at a time, leaving out those without a vector."""
        chosen, step = self.exemplars.vectors[rows], max(CELLS_A_PRODUCT // len(rows), 1)
        for some, vectors in vectors_of_documents(self.space, corpus, ids):
            placed = np.flatnonzero(has_direction(vectors))
            for start in range(0, len(placed), step):
                part = placed[start : start + step]
                yield [some[at] for at in part], degrees(vectors[part], chosen)


def near_concepts(
    frames: Sequence[tuple[Thesaurus, Exemplars]], documents: tuple[list[str], Floats]
) -> dict[str, list[tuple[str, str, float]]]:
    """By id, (vocabulary, URI, degrees) of each document's closest concepts in each vocabulary."""
    ids, vectors = documents
    near: list[list[tuple[str, str, float]]] = [[] for _ in vectors]
    for thesaurus, placed in frames:
        closest = nearest(vectors, placed.vectors, NEAR_CONCEPTS)
        for own, (rows, angles) in zip(near, closest, strict=True):
            pairs = zip(placed.concepts[rows].tolist(), angles.tolist(), strict=True)
            own += [(thesaurus.name, thesaurus.uris[at], round(a, DECIMALS)) for at, a in pairs]
    return dict(zip(ids, near, strict=True))
