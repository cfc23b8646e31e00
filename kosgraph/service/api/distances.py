"""Weighted sets for distances that the user supplies."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.number_tables import read_matrix, symmetric_matrix
from kosgraph.queries.sets.vectors import WeightedSets, check_word_count, sets_of_distances


class DistanceMatrix:
    """Distances between words that you supply, for constructing sets without a database.

    Args:
        words: The words, in the order of the rows and columns.
        values: A symmetric matrix of distances of 0 or more, with 0 on the diagonal.

    Example:
        from kosgraph import DistanceMatrix

        matrix = DistanceMatrix(["a", "b", "c"], [[0, 1, 2], [1, 0, 3], [2, 3, 0]])
        print(matrix.weighted_sets().weights)
    """

    def __init__(self, words: Sequence[str], values: ArrayLike) -> None:
        self.words = list(words)
        check_word_count(self.words)
        self.values = symmetric_matrix(self.words, values, "distance", diagonal=0, most=np.inf)

    @classmethod
    def read(cls, file: FilePath, encoding: str | None = None) -> Self:
        """Read a distance matrix from a table.

        Args:
            file: The path of a table with the words in its first row and its first column.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
        """
        return cls(*read_matrix(file, encoding))

    def weighted_sets(self) -> WeightedSets:
        """Construct weighted sets whose metric q equals these distances."""
        return sets_of_distances(self.words, self.values, "given")
