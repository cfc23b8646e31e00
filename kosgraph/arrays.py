"""Array types and operations that all layers use."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"

T = TypeVar("T")

_CELLS_PER_BLOCK = 1 << 20


def sparse(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike | None = None
) -> Sparse:
    """Build a float32 matrix from cells, whose values default to 1. Repeated cells are summed."""
    at = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.ones(len(at[0]), np.float32) if values is None else np.asarray(values, np.float32)
    return csr_array((data, at), shape=shape)


def with_values(matrix: Sparse, values: ArrayLike) -> Sparse:
    """The same cells with other values. It shares its index arrays with `matrix`."""
    data = np.asarray(values, np.float32)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(matrix: Sparse) -> Sparse:
    return with_values(matrix, matrix.data != 0)


def only_columns(matrix: Sparse, wanted: Mask) -> Sparse:
    """Return a matrix of the same shape in which the other columns are empty."""
    kept = with_values(matrix, matrix.data * wanted[matrix.indices]).copy()
    kept.eliminate_zeros()
    return kept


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


def top_of_product(left: Sparse, right: Sparse, k: int) -> tuple[Ints, Ints, Floats]:
    """The k highest cells in each row of `left @ right`, as rows, columns and values.

    They come row by row, best first, and ties go to the lower column. The product is made in
    blocks of rows, so memory does not grow with the number of rows.
    """
    terms = right.indptr.take(left.indices + 1) - right.indptr.take(left.indices)
    terms_before_row = np.concatenate([[0], terms.cumsum()]).take(left.indptr[:-1])
    firsts = np.flatnonzero(np.diff(terms_before_row // _CELLS_PER_BLOCK)) + 1
    blocks = []
    for first, end in pairwise([0, *firsts.tolist(), left.shape[0]]):
        block = left[first:end] if len(firsts) else left
        rows, columns, values = _top_of_rows(block @ right, k)
        blocks.append((rows + first, columns, values))
    rows, columns, values = map(np.concatenate, zip(*blocks, strict=True))
    return rows, columns, values


def _top_of_rows(matrix: Sparse, k: int) -> tuple[Ints, Ints, Floats]:
    # Only what reaches a row's k-th highest value is sorted.
    reaches = np.ones(matrix.nnz, bool)
    for start, end in pairwise(matrix.indptr.tolist()):
        if end - start > k:
            row = matrix.data[start:end]
            np.greater_equal(row, np.partition(row, -k)[-k], out=reaches[start:end])
    cells = np.flatnonzero(reaches)
    rows = np.searchsorted(matrix.indptr, cells, side="right") - 1
    order = np.lexsort((matrix.indices[cells], -matrix.data[cells], rows))
    within_k = np.arange(len(rows)) - np.searchsorted(rows, rows) < k
    cells = cells[order[within_k]]
    return rows[within_k], matrix.indices[cells], matrix.data[cells]


def position(ordered: Sequence[str], name: str) -> int | None:
    """Find a name in a sorted list. Binary search needs no index, so start-up is quick."""
    at = bisect_left(ordered, name)
    return at if at < len(ordered) and ordered[at] == name else None


def positions(ordered: Sequence[str], names: Sequence[str]) -> Ints:
    """Find each name in a sorted list, with -1 for those that are missing."""
    found = (position(ordered, name) for name in names)
    return np.fromiter((-1 if at is None else at for at in found), np.int32, len(names))


def numbered(names: Sequence[str]) -> tuple[list[str], Ints]:
    """Return the distinct names in sorted order, and each name's position among them."""
    distinct = sorted(dict.fromkeys(names))
    place = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(place.__getitem__, names), np.int32, len(names))


def occurrences(texts: Sequence[Sequence[str]]) -> tuple[list[str], Sparse]:
    """Return the sorted distinct words of some texts, and a words × texts matrix of counts."""
    words, rows = numbered(list(chain.from_iterable(texts)))
    columns = np.arange(len(texts)).repeat([len(text) for text in texts])
    return words, sparse(rows, columns, (len(words), len(texts)))


def several(given: Any) -> list[Any]:
    """Return a list for one item or many. A string is one item."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
