"""An item's coordinates: its uncalibrated angle to each concept's exemplar (Kausch)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, batches
from kosgraph.blocks import Bar, Block, Table
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.angles.documents import vectors_of_documents
from kosgraph.queries.angles.exemplars import Exemplars
from kosgraph.queries.angles.geometry import degrees, has_direction, nearest, rows_per_product
from kosgraph.queries.angles.spaces import VectorSpace
from kosgraph.records import Record, Results

NEAR_CONCEPTS = 5
DECIMALS = 4


class Angle(Record):
    """The angle between a text and one concept.

    Attributes:
        degrees: The angle, from 0 to 180. A smaller angle means a closer meaning.
        exemplar: The key or text that represents the concept in the space.
    """

    uri: str
    label: str
    degrees: float
    exemplar: str


class Angles(Results[Angle]):
    """The angles between a text and some concepts, as a list of `Angle`.

    Attributes:
        unknown_words: The words of the text that were ignored because they have no vector.
    """

    space: str
    vocab: str
    unknown_words: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        rows = [(a.label, a.degrees, Bar(1 - a.degrees / 90), a.exemplar, a.uri) for a in self]
        yield Table(("concept", "degrees", "", "exemplar", "uri"), rows)
        if self.unknown_words:
            yield f"Not in {self.space}: {listed(self.unknown_words, 10)}."


class AngleMatrix(Record):
    """The angles between the documents of a corpus and some concepts.

    Attributes:
        ids: The document of each row.
        uris: The concept of each column.
        labels: The label of each column.
        degrees: The angles, as a documents × concepts array.
        without_vector: The ids of the documents that have no vector, and therefore no row.
    """

    ids: tuple[str, ...]
    uris: tuple[str, ...]
    labels: tuple[str, ...]
    degrees: Floats
    without_vector: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield f"The angles of {len(self.ids):,} documents to {len(self.uris):,} concepts."


@dataclass(frozen=True)
class Frame:
    """A frame of reference: a vocabulary's concepts with their exemplars in one space."""

    space: VectorSpace
    thesaurus: Thesaurus
    exemplars: Exemplars
    lang: str | None

    def __post_init__(self) -> None:
        if not self.exemplars.keys:
            raise InputError(
                f"No concept of {self.thesaurus.name} has an exemplar in the space "
                f"{self.space.name}. Use a space in a language of its labels, or choose "
                "exemplars with `kosgraph space pin`."
            )

    def uri(self, row: int) -> str:
        return self.thesaurus.uris[int(self.exemplars.concepts[row])]

    def label(self, row: int) -> str:
        concept = int(self.exemplars.concepts[row])
        return self.thesaurus.label(concept, self.lang or self.space.language)

    def rows(self, concepts: Sequence[str]) -> Ints:
        """The exemplar rows of the named concepts, or of all concepts if none is named."""
        available = self.exemplars.concepts
        if not concepts:
            return np.arange(len(available))
        wanted = {name: resolve_concept([self.thesaurus], name)[1] for name in concepts}
        if missing := [repr(name) for name in concepts if wanted[name] not in available]:
            raise NotFoundError(
                f"The space {self.space.name} has no exemplar for {listed(missing)}. "
                "Choose one with `kosgraph space pin`."
            )
        return np.searchsorted(available, [wanted[name] for name in concepts])

    def angles(self, text: str, vector: Floats, k: int, concepts: Sequence[str]) -> Angles:
        """The angles to the named concepts in the given order, or else to the k closest."""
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
        """Batches of document ids with their angles. Documents without a vector are left out."""
        chosen, step = self.exemplars.vectors[rows], rows_per_product(len(rows))
        for some, vectors in vectors_of_documents(self.space, corpus, ids):
            for part in batches(np.flatnonzero(has_direction(vectors)).tolist(), step):
                yield [some[at] for at in part], degrees(vectors[part], chosen)


def near_concepts(
    frames: Sequence[tuple[Thesaurus, Exemplars]], documents: tuple[list[str], Floats]
) -> dict[str, list[tuple[str, str, float]]]:
    """For each document id, its closest concepts as (vocabulary, URI, degrees)."""
    ids, vectors = documents
    near: list[list[tuple[str, str, float]]] = [[] for _ in vectors]
    for thesaurus, exemplars in frames:
        closest = nearest(vectors, exemplars.vectors, NEAR_CONCEPTS)
        for own, (rows, angles) in zip(near, closest, strict=True):
            pairs = zip(exemplars.concepts[rows].tolist(), angles.tolist(), strict=True)
            own += [(thesaurus.name, thesaurus.uris[at], round(a, DECIMALS)) for at, a in pairs]
    return dict(zip(ids, near, strict=True))
