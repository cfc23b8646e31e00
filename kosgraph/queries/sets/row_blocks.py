"""Process many sets in blocks of rows, so that their matrix products stay small."""

from collections.abc import Iterator

from kosgraph.arrays import Floats, Ints, Sparse, columns_of, values_of
from kosgraph.progress import task

_ROWS_PER_BLOCK = 2000


def row_blocks(matrix: Sparse, description: str) -> Iterator[Sparse]:
    with task(description, matrix.shape[0]) as advance:
        for start in range(0, matrix.shape[0], _ROWS_PER_BLOCK):
            yield (block := matrix[start : start + _ROWS_PER_BLOCK])
            advance(block.shape[0])


def overlaps_by_row(sets: Sparse, by_atom: Sparse, task_name: str) -> Iterator[tuple[Ints, Floats]]:
    """For each set, yield the columns of `by_atom` that it overlaps, and the overlaps' sizes."""
    for block in row_blocks(sets, task_name):
        overlaps = block @ by_atom
        overlaps.sort_indices()
        for row in range(block.shape[0]):
            yield columns_of(overlaps, row), values_of(overlaps, row)
