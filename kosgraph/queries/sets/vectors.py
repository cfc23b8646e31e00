"""Convert vectors to weighted sets and back (Theorem 2), and a corpus's sets to vectors."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from kosgraph.arrays import Floats, Sparse, top
from kosgraph.blocks import Block, Table
from kosgraph.errors import InputError
from kosgraph.exports import write_csv
from kosgraph.progress import task
from kosgraph.queries.sets import choices
from kosgraph.queries.sets.measures import MAX_SETS, Matrix
from kosgraph.queries.sets.profiles import all_profiles, stem_sets
from kosgraph.queries.sets.scope import Scope
from kosgraph.records import Record

MAX_SPACE_WORDS = 200_000

_POWER_ITERATIONS = 2
_OVERSAMPLING = 20


class WeightedSets(Record, eq=False):
    """Sets for words, with weights that make q equal to the distance between the words.

    Attributes:
        distance: The distance that q reproduces: "euclidean", "cosine" or "given".
        weights: `weights[i, j]` is the weight of the atom that only words i and j share. Weights
            may be negative.
        error: The largest difference between q and the distance.
    """

    words: tuple[str, ...]
    distance: str
    weights: Floats
    error: float

    def q(self) -> Matrix:
        """Return q for all pairs. Each row is also the Kuratowski vector of its word."""
        return Matrix("q", self.words, q_of_weights(self.weights))

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write the weights as CSV.

        Args:
            file: The path of the file to write.
        """
        Matrix("weight", self.words, self.weights).to_csv(file)

    def blocks(self) -> Iterable[Block]:
        yield from Matrix("weight", self.words, self.weights).blocks()
        yield f"q equals the {self.distance} distance to within {self.error:.0e}."


class DistanceTable(Record):
    """The distances from one word to others, by q and in vector spaces.

    Attributes:
        distances: For q and for each distance in each space, one value for each word in `others`.
        scaled: The same columns, each scaled to have the same mean as q.
    """

    term: str
    others: tuple[str, ...]
    distances: dict[str, list[float]]
    scaled: dict[str, list[float]]

    def blocks(self) -> Iterable[Block]:
        yield f"Distances from {self.term}, each column scaled to the mean of q"
        yield Table(("", *self.scaled), list(zip(self.others, *self.scaled.values(), strict=True)))

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write the scaled distances as CSV.

        Args:
            file: The path of the file to write.
        """
        rows = zip(self.others, *self.scaled.values(), strict=True)
        write_csv(file, (self.term, *self.scaled), rows)

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Draw the scaled distances as a bar chart.

        Args:
            file: The path of the PNG or SVG file to write.
        """
        from kosgraph.plotting import figure, grouped_bars

        height = 1.5 + len(self.others) * (0.1 + 0.13 * len(self.scaled))
        with figure(file, height=height) as drawing:
            axes = drawing.subplots()
            grouped_bars(axes, self.others, list(self.scaled.items()))
            axes.set(title=f"Distances from {self.term}", xlabel="Scaled to the mean of q")


def weights_of_distances(distances: Floats) -> Floats:
    """N = (D − (n − 1) W D W) / (2(n − 2)) with W = J/(n − 1) − I, in O(n²)."""
    n = len(distances)
    if n == 2:
        return np.eye(2) * float(distances[0, 1]) / 2
    sums = distances.sum(axis=1)
    conjugated = distances.sum() / (n - 1) ** 2 - (sums[:, None] + sums) / (n - 1) + distances
    return np.asarray((distances - (n - 1) * conjugated) / (2 * (n - 2)))


def q_of_weights(weights: Floats) -> Floats:
    sizes = weights.sum(axis=1)
    distances: Floats = sizes[:, None] + sizes - 2 * weights
    np.fill_diagonal(distances, 0)
    return distances


def vector_distances(words: Sequence[str], vectors: Floats, distance: str) -> Floats:
    from scipy.spatial.distance import pdist, squareform

    choices.check(distance, choices.VECTOR_DISTANCES)
    lengths = np.linalg.norm(vectors, axis=1)
    if distance == "cosine" and not lengths.all():
        raise InputError(f"{words[lengths.argmin()]!r} has a zero vector, which has no direction.")
    return squareform(
        pdist(vectors.astype(np.float64), "cosine" if distance == "cosine" else "euclidean")
    )


def check_word_count(words: Sequence[str]) -> None:
    if not 2 <= len(words) <= MAX_SETS:
        raise InputError(f"Give 2 to {MAX_SETS:,} words, not {len(words):,}.")


def weighted_sets(words: Sequence[str], vectors: Floats, distance: str) -> WeightedSets:
    return sets_of_distances(words, vector_distances(words, vectors, distance), distance)


def sets_of_distances(words: Sequence[str], distances: Floats, distance: str) -> WeightedSets:
    weights = weights_of_distances(distances)
    error = float(np.abs(q_of_weights(weights) - distances).max())
    return WeightedSets(tuple(words), distance, weights, error)


def distance_table(q: Matrix, vectors_by_space: dict[str, Floats]) -> DistanceTable:
    """Compare the first word's q to the other words with its distances in each space (§6)."""
    columns = {"q": q.values[0, 1:]} | {
        f"{space} {distance}": vector_distances(q.names, vectors, distance)[0, 1:]
        for space, vectors in vectors_by_space.items()
        for distance in choices.VECTOR_DISTANCES
    }
    mean = columns["q"].mean()
    return DistanceTable(
        q.names[0],
        q.names[1:],
        {name: column.tolist() for name, column in columns.items()},
        {name: (column * mean / (column.mean() or 1)).tolist() for name, column in columns.items()},
    )


def term_vectors(scope: Scope, dimensions: int) -> tuple[list[str], Floats]:
    """Return the terms, most frequent first, and their stems' profiles reduced by SVD."""
    sizes = scope.family.term_measures
    rows = top(sizes, min(MAX_SPACE_WORDS, int(np.count_nonzero(sizes))))
    stems, stem_of = np.unique(stem_sets(scope).stem_of[rows], return_inverse=True)
    if len(stems) < 2:
        raise InputError(f"The corpus {scope.corpus} has too few terms to make a space.")
    vectors = _principal_coordinates(all_profiles(scope)[stems][:, stems], dimensions)[stem_of]
    kept = vectors.any(axis=1)
    return [scope.family.terms.names[row] for row in rows[kept].tolist()], vectors[kept]


def _principal_coordinates(matrix: Sparse, dimensions: int) -> Floats:
    """A seeded randomised SVD (Halko, Martinsson and Tropp 2011), as U √Σ."""
    from scipy.linalg import lu, qr, svd

    width = min(dimensions + _OVERSAMPLING, *matrix.shape)
    sample = matrix @ np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    with task("Reducing the profiles", _POWER_ITERATIONS) as advance:
        for _ in range(_POWER_ITERATIONS):
            sample = matrix @ (matrix.T @ lu(sample, permute_l=True)[0])
            advance(1)
    basis = qr(sample, mode="economic")[0]
    _, singular_values, rotation = svd(matrix.T @ basis, full_matrices=False)
    coordinates = (basis @ rotation.T * np.sqrt(singular_values))[:, :dimensions]
    coordinates[np.diff(matrix.indptr) == 0] = 0
    return np.asarray(coordinates, np.float32)
