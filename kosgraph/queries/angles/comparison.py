"""The paper's experiment: the same documents in two spaces, seen from the same concepts."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from kosgraph.arrays import Floats, top
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError, listed
from kosgraph.exports import write_csv
from kosgraph.queries.angles.coordinates import Frame
from kosgraph.queries.angles.exemplars import shared
from kosgraph.queries.angles.geometry import CELLS_A_PRODUCT, calibration, degrees, has_direction
from kosgraph.records import Record, table_of

# Below this, in squared degrees, a variance is only rounding.
_CONSTANT = 1e-9


@dataclass(frozen=True)
class Differences(Record):
    """`deviation` is the population's. `largest` and `smallest` go by size and keep their sign."""

    mean: float
    deviation: float
    positive: int
    negative: int
    largest: float
    smallest: float


@dataclass(frozen=True)
class PairAngles(Record):
    """A pair's mean angle to the concepts in each space."""

    id: str
    first: float
    second: float
    difference: float


@dataclass(frozen=True)
class ConceptAgreement(Record):
    """A concept with the keys of its exemplars in the `first` and the `second` space.

    `correlation` is that of the pairs' angles to it, and None where those do not vary.
    `agreement` is near 1 if its two exemplars stand alike toward all the other concepts.
    """

    uri: str
    label: str
    first: str
    second: str
    correlation: float | None
    agreement: float


@dataclass(frozen=True)
class Comparison(Record):
    """`least_alike` names the concepts whose two labels deserve a curator's look."""

    first: str
    second: str
    differences: Differences
    pairs: tuple[PairAngles, ...]
    concepts: tuple[ConceptAgreement, ...]
    least_alike: tuple[ConceptAgreement, ...]
    only_in_first: tuple[str, ...]
    only_in_second: tuple[str, ...]
    without_vector: tuple[str, ...]

    @property
    def correlations(self) -> list[float]:
        return [one.correlation for one in self.concepts if one.correlation is not None]

    def blocks(self) -> Iterable[Block]:
        yield (
            f"Mean angle in {self.first} minus mean angle in {self.second}, in degrees, for "
            f"{len(self.pairs):,} pairs and {len(self.concepts):,} concepts:"
        )
        correlation = float(np.median(self.correlations)) if self.correlations else None
        yield facts(
            vars(self.differences)
            | {
                "median correlation": correlation,
                f"concepts only in {self.first}": len(self.only_in_first) or None,
                f"concepts only in {self.second}": len(self.only_in_second) or None,
                "pairs without a vector": listed(self.without_vector),
            }
        )
        yield "The concepts whose two labels behave least alike:"
        yield table_of(self.least_alike, "label", "first", "second", "agreement", "correlation")

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """The concepts, the least alike first."""
        ordered = sorted(self.concepts, key=lambda one: one.agreement)
        header = ("uri", "label", self.first, self.second, "correlation", "agreement")
        write_csv(file, header, map(astuple, ordered))

    def plot(self, file: str | os.PathLike[str]) -> None:
        from kosgraph.plotting import BLUE, GREY, ORANGE, figure

        differences = sorted(pair.difference for pair in self.pairs)
        with figure(file, 11, 4.5) as drawing:
            left, right = drawing.subplots(1, 2, width_ratios=(3, 2))
            edges = range(len(differences) + 1)
            left.stairs([max(one, 0) for one in differences], edges, fill=True, color=BLUE)
            left.stairs([min(one, 0) for one in differences], edges, fill=True, color=ORANGE)
            mean = self.differences.mean
            left.axhline(mean, color=GREY, linestyle="--", label=f"mean {mean:.2f}°")
            left.set(
                title=f"Mean angle in {self.first} minus that in {self.second}",
                xlabel=f"{len(differences):,} pairs, in order",
                ylabel="degrees",
                xticks=[],
            )
            left.legend(loc="best")
            right.hist(self.correlations, bins=40, range=(-1, 1), color=BLUE)
            right.set(
                title="How alike the pairs lie to each concept",
                xlabel="correlation of the angles in the two spaces",
                ylabel="concepts",
                xticks=[-1, -0.5, 0, 0.5, 1],
            )


def summarise(differences: Floats) -> Differences:
    sizes = np.abs(differences)
    return Differences(
        float(differences.mean()),
        float(differences.std()),
        int((differences > 0).sum()),
        int((differences < 0).sum()),
        float(differences[sizes.argmax()]),
        float(differences[sizes.argmin()]),
    )


def agreement(first: Floats, second: Floats) -> Floats:
    """For each class, the cosine between its two exemplars' calibrated coordinates."""
    a, b = calibration(first), calibration(second)

    def products(x: Floats, y: Floats) -> Floats:
        """The diagonal of (x xᵀ)(y yᵀ), which would be classes by classes."""
        return np.asarray((x @ (x.T @ y) * y).sum(axis=1))

    lengths = np.sqrt(products(a, a) * products(b, b))
    return np.asarray(products(a, b) / np.where(lengths > 0, lengths, 1))


def compare(
    frames: tuple[Frame, Frame], pairs: Iterable[tuple[Sequence[str], Floats, Floats]], k: int
) -> Comparison:
    """`pairs` comes in batches: the ids, and their vectors in either space."""
    first, second = frames
    thesaurus, names = first.thesaurus, (first.space.name, second.space.name)
    concepts, here, there = shared(first.exemplars, second.exemplars)
    if not len(concepts):
        raise InputError(
            f"No concept of {thesaurus.name} has an exemplar in both {names[0]} and {names[1]}. "
            "Choose some with `kosgraph space pin`."
        )
    moments, step = np.zeros((5, len(concepts))), max(CELLS_A_PRODUCT // 8 // len(concepts), 1)
    angles: list[PairAngles] = []
    unplaced: list[str] = []
    for ids, ones, others in pairs:
        placed = has_direction(ones) & has_direction(others)
        unplaced += [ids[at] for at in np.flatnonzero(~placed).tolist()]
        for part in np.split(np.flatnonzero(placed), range(step, placed.sum(), step)):
            x, y = degrees(ones[part], here), degrees(others[part], there)
            moments += [one.sum(axis=0) for one in (x, y, x * x, y * y, x * y)]
            means = zip(part, x.mean(axis=1).tolist(), y.mean(axis=1).tolist(), strict=True)
            angles += [PairAngles(ids[at], a, b, a - b) for at, a, b in means]
    if not angles:
        raise InputError(
            f"No pair has a vector in both {names[0]} and {names[1]}. Check that the first of "
            f"each pair is in the language of {names[0]}."
        )
    alike = agreement(here, there)
    rows = zip(concepts.tolist(), _correlations(moments / len(angles)), alike.tolist(), strict=True)
    results = tuple(
        ConceptAgreement(
            thesaurus.uris[concept],
            thesaurus.label(concept, first.space.language),
            first.exemplars.key_of(concept),
            second.exemplars.key_of(concept),
            correlation,
            likeness,
        )
        for concept, correlation, likeness in rows
    )
    only = (np.setdiff1d(frame.exemplars.concepts, concepts) for frame in frames)
    only_first, only_second = (tuple(thesaurus.uris[at] for at in some) for some in only)
    return Comparison(
        *names,
        summarise(np.array([pair.difference for pair in angles])),
        tuple(angles),
        results,
        tuple(results[at] for at in top(-alike, k)),
        only_first,
        only_second,
        tuple(unplaced),
    )


def _correlations(moments: Floats) -> list[float | None]:
    x, y, xx, yy, xy = moments
    spread_x, spread_y = xx - x * x, yy - y * y
    varies = np.minimum(spread_x, spread_y) > _CONSTANT
    values = np.clip((xy - x * y) / np.sqrt(np.where(varies, spread_x * spread_y, 1)), -1, 1)
    return [value if ok else None for value, ok in zip(values.tolist(), varies, strict=True)]
