"""An axis: its pole words, and the direction that they define in a space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Block, Table, facts
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.queries.angles.geometry import unit
from kosgraph.queries.angles.spaces import ModelSpace, VectorSpace, language_of_space, open_space
from kosgraph.queries.qualities.direction import Direction, direction
from kosgraph.records import Record
from kosgraph.store.embeddings import computed_spaces

# The five qualities of Otsuka's paper.
BUILT_IN = {
    "yes-no": ("yes absolutely positive", "no never negative"),
    "sentiment": (
        "good nice beautiful awesome happy love fun",
        "bad unpleasant ugly horrible sad hate boring",
    ),
    "war-peace": ("war fight violence", "peace love romance"),
    "modern-classic": ("futuristic innovative modern", "classical old-fashioned traditional"),
    "art-pop": ("art documentary academic", "entertainment pop commercial"),
}

_MIN_POLE_WORDS = 2


class AxisSummary(Record):
    """The definition of an axis.

    Attributes:
        space: The name of its space. It is None for a built-in axis, which works in any space.
        positive: The words of the positive pole.
        negative: The words of the negative pole.
    """

    name: str
    space: str | None
    positive: tuple[str, ...]
    negative: tuple[str, ...]


class AxisDetails(AxisSummary):
    """An axis in one space, and how well it separates its pole words.

    Attributes:
        alpha: The pole words on the correct side minus the pole words on the wrong side, divided by
            their total. It is 1 if all are on the correct side.
        unknown: The pole words that have no vector.
        wrong_side: The pole words whose score is 0 or has the wrong sign.
        poles: The score of each pole word.
    """

    alpha: float
    unknown: tuple[str, ...]
    wrong_side: tuple[str, ...]
    poles: dict[str, float]

    def blocks(self) -> Iterable[Block]:
        yield f"The axis {self.name} in the space {self.space}."
        yield facts({"α": self.alpha, "unknown": self.unknown, "wrong side": self.wrong_side})
        rows = [
            (word, "positive" if word in self.positive else "negative", score)
            for word, score in sorted(self.poles.items(), key=lambda pair: -pair[1])
        ]
        yield Table(("pole word", "side", "score"), rows)


@dataclass(frozen=True)
class Axis:
    details: AxisDetails
    direction: Direction
    space: VectorSpace


def definitions(catalog: Catalog) -> dict[str, AxisSummary]:
    """The stored axes, and the built-in axes that no stored axis replaces."""
    stored = {
        entry.name: AxisSummary(
            entry.name,
            entry.properties["space"],
            tuple(entry.properties["positive"]),
            tuple(entry.properties["negative"]),
        )
        for entry in catalog.all("Axis")
    }
    return stored | {name: built_in(name) for name in BUILT_IN if name not in stored}


def built_in(name: str, space: str | None = None) -> AxisSummary:
    positive, negative = (tuple(side.split()) for side in BUILT_IN[name])
    return AxisSummary(name, space, positive, negative)


def open_axis(graph: Graph, catalog: Catalog, name: str, space: str | None) -> Axis:
    """An axis in its own space, or built from its pole words in the given space."""
    known = definitions(catalog)
    name = name if name in known else name.replace("/", "-")
    if name not in known:
        raise NotFoundError(f"There is no axis named {name!r}. Choose from {listed([*known], 10)}.")
    definition = known[name]
    opened = open_space(graph, catalog, space or definition.space or _only_space(catalog, name))
    key = Key("Axis", name, opened.name)
    version = digest(opened.version, opened.language, definition.to_json())
    return graph.cache.memo(key, version, lambda: build_axis(definition, opened))


def build_axis(definition: AxisSummary, space: VectorSpace) -> Axis:
    name = definition.name
    sides = {"positive": definition.positive, "negative": definition.negative}
    if both := [repr(word) for word in definition.positive if word in definition.negative]:
        raise InputError(f"{listed(both)} cannot be on both sides of {name}. Keep one side.")
    words = [*definition.positive, *definition.negative]
    rows = zip(words, _pole_vectors(space, words), strict=True)
    vectors = {word: vector for word, vector in rows if vector.any()}
    positive, negative = (_known_words(name, space, *side, vectors) for side in sides.items())
    found = direction(*(np.array([vectors[word] for word in own]) for own in (positive, negative)))
    if found is None:
        raise InputError(f"{space.name} cannot separate the poles of {name}. Choose other words.")
    poles = dict(zip(vectors, found.poles.tolist(), strict=True))
    wrong = [w for w in positive if poles[w] <= 0] + [w for w in negative if poles[w] >= 0]
    unknown = tuple(word for word in words if word not in vectors)
    summary = name, space.name, definition.positive, definition.negative
    details = AxisDetails(*summary, found.alpha, unknown, tuple(wrong), poles)
    return Axis(details, found, space)


def _pole_vectors(space: VectorSpace, words: Sequence[str]) -> Floats:
    """Zero for an unknown word. A model's vectors get length 1, like the texts that it scores."""
    if isinstance(space, ModelSpace):
        return unit(space.exemplar_vectors(words))
    vectors, known = np.zeros((len(words), space.dimensions)), [*map(space.knows, words)]
    vectors[np.flatnonzero(known)] = space.word_vectors([*compress(words, known)])
    return vectors


def _known_words(
    name: str, space: VectorSpace, side: str, words: Sequence[str], vectors: dict[str, Floats]
) -> list[str]:
    """The words of one pole that have a vector. Raises an error if there are too few."""
    known = [word for word in words if word in vectors]
    if len(known) < _MIN_POLE_WORDS:
        unknown = [word for word in words if word not in vectors]
        raise InputError(
            f"The {side} pole of {name} needs at least {_MIN_POLE_WORDS} words with a vector, "
            f"but has {len(known)}." + (f" {space.not_found(unknown)}" if unknown else "")
        )
    return known


def _only_space(catalog: Catalog, axis: str) -> str:
    names = [one.name for one in computed_spaces(catalog) if language_of_space(one) in ("en", None)]
    if len(names) != 1:
        advice = f"Choose a `space`: {listed(names)}" if names else "Run `kosgraph space load`"
        raise InputError(f"The built-in axis {axis} needs a space with English words. {advice}.")
    return names[0]
