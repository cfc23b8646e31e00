"""The cohesion of word lists, from a corpus, a space or a matrix of one's own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats, several
from kosgraph.errors import InputError, NotFoundError
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.number_tables import read_similarities, read_word_lists
from kosgraph.queries.cohesion import Cohesion, Cohesions, check_list, cohesion, random_lists

_TOLERANCE = 1e-6


class CohesionQuestions(ABC):
    """Options go to the source of the similarities. A corpus takes `by` and those of its sets."""

    def cohesion(self, words: Iterable[Any], **options: Any) -> Cohesion:
        found: Cohesion = self.cohesions([several(words)], **options)[0]
        return found

    def cohesions(
        self,
        lists: Iterable[Iterable[Any]] | FilePath,
        *,
        encoding: str | None = None,
        **options: Any,
    ) -> Cohesions:
        """Many lists at once. A file has one list in each row."""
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
        """The paper's experiment: `lists` random lists of `size` words out of a random `pool`."""
        return self.cohesions(
            random_lists(self._words(**options), lists, size, pool, seed), **options
        )

    @abstractmethod
    def _similarities(self, lists: list[list[Any]], **options: Any) -> Iterable[Floats]:
        """For each list, a symmetric matrix from 0 to 1 with ones on its diagonal."""

    @abstractmethod
    def _words(self, **options: Any) -> Sequence[Any]:
        """The words that random lists are drawn from."""


class SimilarityMatrix(CohesionQuestions):
    """Similarities given by hand. It needs no database."""

    def __init__(self, words: Sequence[str], values: ArrayLike) -> None:
        self.words = list(words)
        self._number = {word.casefold(): at for at, word in enumerate(words)}
        try:
            self.values = np.asarray(values, np.float64)
        except ValueError:  # rows of different lengths
            self.values = np.empty(0)
        if self.values.shape != (len(self._number),) * 2:
            raise InputError("A similarity matrix needs one row and one column for each word.")
        faults = {
            "lie from 0 to 1": ~((self.values >= 0) & (self.values <= 1)),
            "be the same both ways": np.abs(self.values - self.values.T) > _TOLERANCE,
            "be 1": np.diag(np.abs(self.values.diagonal() - 1) > _TOLERANCE),
        }
        for rule, broken in faults.items():
            for a, b in np.argwhere(broken)[:1].tolist():
                raise InputError(f"The similarity of {words[a]!r} and {words[b]!r} must {rule}.")

    @classmethod
    def read(cls, file: FilePath, encoding: str | None = None) -> Self:
        return cls(*read_similarities(file, encoding))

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
