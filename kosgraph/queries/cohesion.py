"""Cohesion (Jo's semantic operations on strings): how similar the words in a list are."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Bar, Block, Table, facts
from kosgraph.errors import InputError, require_positive
from kosgraph.exports import write_csv
from kosgraph.queries.sets.measures import Matrix
from kosgraph.records import Record, Results


class Cohesion(Record, eq=False):
    """The cohesion of one word list.

    Attributes:
        ssa: The mean similarity of all pairs.
        ssv: The variance of these similarities.
        deviation: The square root of `ssv`.
        least_fitting: The word with the lowest `fit`, or None if all words fit equally well.
        fit: Each word's mean similarity to the other words.
        similarities: The similarity of each pair, in the order of `words`.
        distances: The semantic distance of each pair, which is 1 minus its similarity.
    """

    words: tuple[str, ...]
    ssa: float
    ssv: float
    deviation: float
    least_fitting: str | None
    fit: tuple[float, ...]
    similarities: Floats
    distances: Floats

    def distance_matrix(self) -> Matrix:
        """Return the semantic distances as a table of words by words."""
        return Matrix("distance", self.words, self.distances)

    def blocks(self) -> Iterable[Block]:
        figures = {"SSA": self.ssa, "SSV": self.ssv, "deviation": self.deviation}
        yield facts({**figures, "fits least": self.least_fitting})
        yield from self._matrix().blocks()

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write the similarity matrix as CSV.

        Args:
            file: The path of the file to write.
        """
        self._matrix().to_csv(file)

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Draw SSA and SSV as a bar chart.

        Args:
            file: The path of the PNG or SVG file to write.
        """
        Cohesions((self,)).plot(file)

    def _matrix(self) -> Matrix:
        return Matrix("similarity", self.words, self.similarities)


class Cohesions(Results[Cohesion]):
    """The cohesion of several word lists, in the order of the lists."""

    def blocks(self) -> Iterable[Block]:
        best = max(one.ssa for one in self) or 1
        rows = [(c.words, c.ssa, Bar(c.ssa / best), c.ssv, c.least_fitting) for c in self]
        yield Table(("words", "SSA", "", "SSV", "fits least"), rows)

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write a CSV file with one row for each list.

        Args:
            file: The path of the file to write.
        """
        rows = ((", ".join(c.words), c.ssa, c.ssv, c.deviation, c.least_fitting) for c in self)
        write_csv(file, ("words", "ssa", "ssv", "deviation", "least_fitting"), rows)

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Draw the SSA and SSV of each list as a bar chart.

        Args:
            file: The path of the PNG or SVG file to write.
        """
        from kosgraph.plotting import figure, grouped_bars

        with figure(file, width=10, height=1.5 + 0.4 * len(self)) as drawing:
            axes = drawing.subplots()
            series = [("SSA", [one.ssa for one in self]), ("SSV", [one.ssv for one in self])]
            grouped_bars(axes, [", ".join(one.words) for one in self], series)
            axes.set(title="Cohesion", xlabel="Mean (SSA) and variance (SSV) of pair similarity")


def check_list(words: Sequence[object]) -> None:
    if len(words) < 2:
        problem = f"the list has only {str(words[0])!r}" if words else "the list is empty"
        raise InputError(f"Cohesion needs at least two words, but {problem}.")


def cohesion(words: Sequence[str], similarities: Floats) -> Cohesion:
    n = len(words)
    pairs = similarities[np.triu_indices(n, 1)]
    fit = (similarities.sum(axis=1) - similarities.diagonal()) / (n - 1)
    return Cohesion(
        tuple(words),
        float(pairs.mean()),
        float(pairs.var()),
        float(pairs.std()),
        words[fit.argmin()] if np.ptp(fit) > 1e-12 else None,
        tuple(fit.tolist()),
        similarities,
        1 - similarities,
    )


def random_lists(
    candidates: Sequence[str], lists: int, size: int, pool: int, seed: int
) -> list[list[str]]:
    """Draw a random pool of words, then random lists from that pool, as in the paper."""
    require_positive(lists=lists, size=size, pool=pool)
    pool = min(pool, len(candidates))
    if size > pool:
        raise InputError(f"Cannot draw lists of {size} words from a pool of {pool}.")
    generator = np.random.default_rng(abs(seed))
    drawn = generator.choice(len(candidates), pool, replace=False)
    return [
        [candidates[at] for at in generator.choice(drawn, size, replace=False)]
        for _ in range(lists)
    ]
