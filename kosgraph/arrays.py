"""The array types that the layers pass around, and the few operations that they all need."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"

T = TypeVar("T")


def sparse(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike | None = None
) -> Sparse:
    """A float32 matrix from its cells, which hold 1 unless given. Repeated cells add up."""
    at = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(at[0]), np.float32) if values is None else np.asarray(values, np.float32)
    return csr_array((data, at), shape=shape)


def with_values(matrix: Sparse, values: ArrayLike) -> Sparse:
    """The same cells with other values. It shares its index arrays with `matrix`."""
    data = np.asarray(values, np.float32)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(matrix: Sparse) -> Sparse:
    return with_values(matrix, matrix.data != 0)


def columns_of(matrix: Sparse, row: int) -> Ints:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def values_of(matrix: Sparse, row: int) -> Floats:
    values: Floats = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
    return values


def top(scores: Floats, k: int) -> Ints:
    """Positions of the k highest scores, best first. Ties go to the lower position."""
    if k < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    else:
        candidates = np.arange(len(scores))
    return candidates[np.argsort(-scores[candidates], kind="stable")[:k]]


def position(ordered: Sequence[str], name: str) -> int | None:
    """Where a name is in a sorted list. Bisection needs no index, so a cold start is quick."""
    at = bisect_left(ordered, name)
    return at if at < len(ordered) and ordered[at] == name else None


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
