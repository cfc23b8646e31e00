"""Named sets of documents or passages, as a sparse matrix whose names are sorted."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Ints, Mask, Sparse, columns_of, numbered, position, sparse


@dataclass(frozen=True)
class Membership:
    """Named sets of documents. `counts[i, j]` is how often name i occurs in document j."""

    names: list[str]
    counts: Sparse

    def row(self, name: str) -> int | None:
        return position(self.names, name)

    def documents(self, name: str) -> Ints:
        row = self.row(name)
        return np.empty(0, np.int32) if row is None else columns_of(self.counts, row)

    def within(self, documents: Mask | None) -> tuple[list[str], Ints]:
        """The names that occur in these documents, and their rows. None stands for all."""
        if documents is None:
            return self.names, np.arange(len(self.names))
        rows = np.flatnonzero(self.counts @ documents.astype(np.float32))
        return [self.names[row] for row in rows.tolist()], rows

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.counts.indptr)

    @cached_property
    def by_document(self) -> Sparse:
        return self.counts.T.tocsr()

    def merged(self, keep: Mask, kept_at: Ints, new: "Membership", new_at: Ints) -> "Membership":
        """Move the columns to `keep` and those of `new` to these places, which are in order."""
        names, old_rows, new_rows = union(self.names, new.names)
        shape = len(names), len(kept_at) + len(new_at)
        kept = self.counts if keep.all() else self.counts[:, np.flatnonzero(keep)]
        counts = _spread(kept, old_rows, kept_at, shape)
        return _without_empty(names, counts + _spread(new.counts, new_rows, new_at, shape))


class MembershipBuilder:
    """Collects the words of one column after another."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._words, self._counts, self._sizes = array("i"), array("i"), array("i")

    def add(self, words: Iterable[str]) -> None:
        counts, numbers = Counter(words), self._numbers
        self._words.extend([numbers.setdefault(word, len(numbers)) for word in counts])
        self._counts.extend(counts.values())
        self._sizes.append(len(counts))

    def built(self, places: Ints, columns: int) -> Membership:
        """`places` has the final position of each column that was added."""
        names, rows = numbered(list(self._numbers))
        cells = rows[np.asarray(self._words)], places.repeat(self._sizes)
        return Membership(names, sparse(*cells, (len(names), columns), self._counts))


def union(many: list[str], few: list[str]) -> tuple[list[str], Ints, Ints]:
    """Return the sorted union of two sorted lists, and the new positions of each list's items."""
    added = [name for name in few if position(many, name) is None]
    names = sorted(many + added) if added else many
    from_many = np.ones(len(names), bool)
    from_many[[bisect_left(names, name) for name in added]] = False
    few_at = np.array([bisect_left(names, name) for name in few], np.int32)
    return names, np.flatnonzero(from_many).astype(np.int32), few_at


def _spread(matrix: Sparse, rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """Move rows and columns to new places, which are in the same order."""
    lengths = np.zeros(shape[0] + 1, matrix.indptr.dtype)
    lengths[rows + 1] = np.diff(matrix.indptr)
    starts = np.cumsum(lengths, dtype=lengths.dtype)
    return csr_array((matrix.data, columns[matrix.indices], starts), shape=shape)


def _without_empty(names: list[str], counts: Sparse) -> Membership:
    used = np.diff(counts.indptr) > 0
    if used.all():
        return Membership(names, counts)
    return Membership(list(compress(names, used.tolist())), counts[np.flatnonzero(used)])
