"""Compare two spaces by the angles of equivalent documents to the same concepts (Kausch)."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple

import numpy as np

from kosgraph.arrays import Floats, top
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError, listed
from kosgraph.exports import write_csv
from kosgraph.queries.angles.coordinates import Frame
from kosgraph.queries.angles.exemplars import shared
from kosgraph.queries.angles.geometry import calibration, degrees, has_direction, rows_per_product
from kosgraph.records import Record, table_of

# A variance below this, in squared degrees, is rounding error.
_MIN_VARIANCE = 1e-9


class Differences(Record):
    """Statistics of the pairs' differences in mean angle, in degrees.

    Attributes:
        deviation: The population standard deviation.
        positive: The number of differences above 0.
        negative: The number of differences below 0.
        largest: The difference with the largest absolute value, with its sign.
        smallest: The difference with the smallest absolute value, with its sign.
    """

    mean: float
    deviation: float
    positive: int
    negative: int
    largest: float
    smallest: float


class PairAngles(Record):
    """The mean angle of a pair of documents to the concepts, in each of the two spaces.

    Attributes:
        id: The id or the text of the pair's first item.
        first: The mean angle in the first space, in degrees.
        second: The mean angle in the second space, in degrees.
        difference: `first` minus `second`.
    """

    id: str
    first: float
    second: float
    difference: float


class ConceptAgreement(Record):
    """How well two spaces agree on one concept.

    Attributes:
        first: The key of the concept's exemplar in the first space.
        second: The key of its exemplar in the second space.
        correlation: The correlation between the pairs' angles to the concept in the two spaces. It
            is None if the angles do not vary.
        agreement: The cosine between the calibrated coordinates of the two exemplars. It is near 1
            if both have similar angles to all other concepts.
    """

    uri: str
    label: str
    first: str
    second: str
    correlation: float | None
    agreement: float


class Comparison(Record):
    """The comparison of two spaces on pairs of equivalent documents.

    Attributes:
        first: The name of the first space.
        second: The name of the second space.
        concepts: The concepts that have an exemplar in both spaces.
        least_alike: The concepts with the lowest agreement. A curator should check their labels.
        only_in_first: The URIs of concepts that have an exemplar in the first space only.
        only_in_second: The URIs of concepts that have an exemplar in the second space only.
        without_vector: The ids of pairs that were left out because an item has no vector.
    """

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
        """The concepts' correlations, without the undefined ones."""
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
        yield "The concepts on which the two spaces agree least:"
        yield table_of(self.least_alike, "label", "first", "second", "agreement", "correlation")

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write the concepts as a CSV table, with the lowest agreement first.

        Args:
            file: The file to write.
        """
        ordered = sorted(self.concepts, key=lambda one: one.agreement)
        header = ("uri", "label", self.first, self.second, "correlation", "agreement")
        write_csv(file, header, map(astuple, ordered))

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Plot the pairs' differences and a histogram of the concepts' correlations.

        Args:
            file: The PNG or SVG file to write.
        """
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
                title="Agreement of the pairs' angles, by concept",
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
    """For each concept, the cosine between its two exemplars' calibrated coordinates."""
    a, b = calibration(first), calibration(second)

    def products(x: Floats, y: Floats) -> Floats:
        """The diagonal of (x xᵀ)(y yᵀ), without building that concepts × concepts matrix."""
        return np.asarray((x @ (x.T @ y) * y).sum(axis=1))

    lengths = np.sqrt(products(a, a) * products(b, b))
    return np.asarray(products(a, b) / np.where(lengths > 0, lengths, 1))


def compare(
    frames: tuple[Frame, Frame], pairs: Iterable[tuple[Sequence[str], Floats, Floats]], k: int
) -> Comparison:
    """Compare two spaces. Each batch of `pairs` has the ids and their vectors in both spaces."""
    first, second = frames
    thesaurus, names = first.thesaurus, (first.space.name, second.space.name)
    concepts, first_exemplars, second_exemplars = shared(first.exemplars, second.exemplars)
    if not len(concepts):
        raise InputError(
            f"No concept of {thesaurus.name} has an exemplar in both {names[0]} and {names[1]}. "
            "Choose exemplars with `kosgraph space pin`."
        )
    moments, step = np.zeros((5, len(concepts))), rows_per_product(8 * len(concepts))
    angles: list[PairAngles] = []
    without_vector: list[str] = []
    for ids, firsts, seconds in pairs:
        usable = has_direction(firsts) & has_direction(seconds)
        without_vector += [ids[at] for at in np.flatnonzero(~usable).tolist()]
        for part in np.split(np.flatnonzero(usable), range(step, usable.sum(), step)):
            x, y = degrees(firsts[part], first_exemplars), degrees(seconds[part], second_exemplars)
            moments += [one.sum(axis=0) for one in (x, y, x * x, y * y, x * y)]
            means = zip(part, x.mean(axis=1).tolist(), y.mean(axis=1).tolist(), strict=True)
            angles += [PairAngles(ids[at], a, b, a - b) for at, a, b in means]
    if not angles:
        raise InputError(
            f"No pair has a vector in both {names[0]} and {names[1]}. Check that the first item "
            f"of each pair is in the language of {names[0]}."
        )
    agreements = agreement(first_exemplars, second_exemplars)
    figures = zip(_correlations(moments / len(angles)), agreements.tolist(), strict=True)
    results = tuple(
        ConceptAgreement(
            thesaurus.uris[concept],
            thesaurus.label(concept, first.space.language),
            first.exemplars.key_of(concept),
            second.exemplars.key_of(concept),
            *values,
        )
        for concept, values in zip(concepts.tolist(), figures, strict=True)
    )
    only = (np.setdiff1d(frame.exemplars.concepts, concepts) for frame in frames)
    only_first, only_second = (tuple(thesaurus.uris[at] for at in some) for some in only)
    return Comparison(
        *names,
        summarise(np.array([pair.difference for pair in angles])),
        tuple(angles),
        results,
        tuple(results[at] for at in top(-agreements, k)),
        only_first,
        only_second,
        tuple(without_vector),
    )


def _correlations(moments: Floats) -> list[float | None]:
    x, y, xx, yy, xy = moments
    spread_x, spread_y = xx - x * x, yy - y * y
    varies = np.minimum(spread_x, spread_y) > _MIN_VARIANCE
    values = np.clip((xy - x * y) / np.sqrt(np.where(varies, spread_x * spread_y, 1)), -1, 1)
    return [value if ok else None for value, ok in zip(values.tolist(), varies, strict=True)]
