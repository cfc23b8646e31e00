"""An axis: its pole words, and the direction that they give in its space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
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
from kosgraph.queries.qualities.subspace import Direction, direction
from kosgraph.records import Record

# The five qualities of the paper.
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

_FEWEST_POLE_WORDS = 2


@dataclass(frozen=True)
class AxisSummary(Record):
    """A built-in axis has no space of its own: it works in any."""

    name: str
    space: str | None
    positive: tuple[str, ...]
    negative: tuple[str, ...]


@dataclass(frozen=True)
class AxisDetails(AxisSummary):
    """`alpha` is 1 if no pole word is on the `wrong_side`. `poles` holds each one's score."""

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
    """The stored axes, and the built-in ones whose names are free."""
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


def built_in(name: str) -> AxisSummary:
    positive, negative = (tuple(side.split()) for side in BUILT_IN[name])
    return AxisSummary(name, None, positive, negative)


def open_axis(graph: Graph, catalog: Catalog, name: str, space: str | None) -> Axis:
    """An axis in its own space, or its pole words in another."""
    known = definitions(catalog)
    name = name if name in known else name.replace("/", "-")
    if name not in known:
        raise NotFoundError(
            f"There is no axis named {name!r}. There is: {listed(list(known), 10)}."
        )
    definition = known[name]
    opened = open_space(graph, catalog, space or definition.space or _only_space(catalog, name))
    key = Key("Axis", name, opened.name)
    version = digest(opened.version, opened.language, definition.to_json())
    return graph.cache.memo(key, version, lambda: placed(definition, opened))


def placed(definition: AxisSummary, space: VectorSpace) -> Axis:
    name = definition.name
    sides = {"positive": definition.positive, "negative": definition.negative}
    if both := [repr(word) for word in definition.positive if word in definition.negative]:
        raise InputError(f"{listed(both)} cannot be on both sides of {name}. Choose one.")
    words = [*definition.positive, *definition.negative]
    vectors = {
        word: one for word, one in zip(words, _pole_vectors(space, words), strict=True) if one.any()
    }
    for side, own in sides.items():
        _require_enough(name, space, side, own, [word for word in own if word not in vectors])
    positive, negative = ([word for word in own if word in vectors] for own in sides.values())
    found = direction(*(np.array([vectors[word] for word in own]) for own in (positive, negative)))
    if found is None:
        raise InputError(f"No direction in {space.name} parts the poles of {name}. Choose others.")
    poles = dict(zip(vectors, found.poles.tolist(), strict=True))
    wrong = [w for w in positive if poles[w] <= 0] + [w for w in negative if poles[w] >= 0]
    unknown = tuple(word for word in words if word not in vectors)
    summary = vars(replace(definition, space=space.name))
    details = AxisDetails(
        **summary, alpha=found.alpha, unknown=unknown, wrong_side=tuple(wrong), poles=poles
    )
    return Axis(details, found, space)


def _pole_vectors(space: VectorSpace, words: Sequence[str]) -> Floats:
    """Zero for an unknown word. A model's are at length 1, as the texts that it scores will be."""
    if isinstance(space, ModelSpace):
        return unit(space.exemplar_vectors(words))
    vectors, known = np.zeros((len(words), space.dimensions)), [*map(space.knows, words)]
    vectors[np.flatnonzero(known)] = space.word_vectors([*compress(words, known)])
    return vectors


def _require_enough(
    name: str, space: VectorSpace, side: str, words: Sequence[str], unknown: Sequence[str]
) -> None:
    if len(words) - len(unknown) < _FEWEST_POLE_WORDS:
        lacking = f" {space.not_found(unknown)}" if unknown else ""
        raise InputError(
            f"The {side} pole of {name} needs at least {_FEWEST_POLE_WORDS} words with a vector, "
            f"and has {len(words) - len(unknown)}.{lacking}"
        )


def _only_space(catalog: Catalog, axis: str) -> str:
    names = [
        entry.name for entry in catalog.all("Space") if language_of_space(entry) in ("en", None)
    ]
    if len(names) != 1:
        advice = f"Name a `space`: {listed(names)}" if names else "Run `kosgraph space load`"
        raise InputError(f"The built-in axis {axis} needs a space with English words. {advice}.")
    return names[0]
