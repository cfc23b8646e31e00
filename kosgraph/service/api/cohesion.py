"""The cohesion of word lists, with similarities from a corpus, a space or a given matrix."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats, several
from kosgraph.errors import NotFoundError
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.number_tables import read_matrix, read_word_lists, symmetric_matrix
from kosgraph.queries.cohesion import Cohesion, Cohesions, check_list, cohesion, random_lists


class CohesionQuestions(ABC):
    """The cohesion methods that corpora, spaces and similarity matrices share."""

    def cohesion(self, words: Iterable[Any], **options: Any) -> Cohesion:
        """Measure how similar the words in a list are, and find the word that fits least.

        Args:
            words: Two or more words. A corpus also accepts any other sets.
            **options: For a corpus only: `by` ("dice", "jaccard" or "profile") and the options of
                `ScopeOptions`.

        Example:
            result = kg.corpus("demo").cohesion(["wheat", "harvest", "copper"])
            print(result.ssa, result.least_fitting)
        """
        return self.cohesions([several(words)], **options).results[0]

    def cohesions(
        self,
        lists: Iterable[Iterable[Any]] | FilePath,
        *,
        encoding: str | None = None,
        **options: Any,
    ) -> Cohesions:
        """Measure the cohesion of several lists.

        Args:
            lists: The word lists, or the path of a file with one list in each row.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
            **options: For a corpus only: `by` and the options of `ScopeOptions`, as in `cohesion`.
        """
        given = read_word_lists(lists, encoding) if isinstance(lists, str | PathLike) else lists
        checked = [several(words) for words in given]
        for words in checked or [[]]:
            check_list(words)
        matrices = self._similarities(checked, **options)
        pairs = zip(checked, matrices, strict=True)
        return Cohesions(tuple(cohesion(list(map(str, words)), values) for words, values in pairs))

    def random_cohesions(
        self, lists: int = 16, *, size: int = 5, pool: int = 100, seed: int = 0, **options: Any
    ) -> Cohesions:
        """Measure the cohesion of random word lists, as a baseline for other lists.

        Args:
            lists: How many lists to draw.
            size: The number of words in each list.
            pool: The number of random words that the lists are drawn from.
            seed: The random seed. The same seed draws the same lists.
            **options: For a corpus only: `by` and the options of `ScopeOptions`, as in `cohesion`.
        """
        drawn = random_lists(self._words(**options), lists, size, pool, seed)
        return self.cohesions(drawn, **options)

    @abstractmethod
    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        """For each list, a symmetric matrix from 0 to 1 with ones on its diagonal."""

    @abstractmethod
    def _words(self, **options: Any) -> Sequence[Any]:
        """The words that random lists are drawn from."""


class SimilarityMatrix(CohesionQuestions):
    """Word similarities that you supply, for measuring cohesion without a database.

    Args:
        words: The words, in the order of the rows and columns. Case is ignored.
        values: A symmetric matrix of similarities from 0 to 1, with 1 on the diagonal.

    Example:
        from kosgraph import SimilarityMatrix

        matrix = SimilarityMatrix(["gold", "silver"], [[1, 0.8], [0.8, 1]])
        print(matrix.cohesion(["gold", "silver"]).ssa)
    """

    def __init__(self, words: Sequence[str], values: ArrayLike) -> None:
        self.words = list(words)
        self._number = {word.casefold(): at for at, word in enumerate(words)}
        self.values = symmetric_matrix(self.words, values, "similarity", diagonal=1, most=1)

    @classmethod
    def read(cls, file: FilePath, encoding: str | None = None) -> Self:
        """Read a similarity matrix from a table.

        Args:
            file: The path of a table with the words in its first row and its first column.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
        """
        return cls(*read_matrix(file, encoding))

    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        for words in lists:
            rows = [self._row(word) for word in words]
            yield self.values[np.ix_(rows, rows)]

    def _words(self, **options: Any) -> Sequence[str]:
        return self.words

    def _row(self, word: str) -> int:
        if word.casefold() not in self._number:
            from kosgraph.text.spelling import did_you_mean

            raise NotFoundError(f"The matrix has no word {word!r}.{did_you_mean(word, self.words)}")
        return self._number[word.casefold()]
