"""A corpus's edges as sparse arrays.

Documents and names are sorted. Equal graphs therefore give equal arrays regardless of their
history, and ties are always broken in the same way.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Ints, Mask, Sparse, columns_of, position
from kosgraph.graph.cache import Memo

T = TypeVar("T")


def concept_key(vocabulary: str, uri: str) -> str:
    """A concept's name among a snapshot's mentions and subjects."""
    return f"{vocabulary}:{uri}"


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


@dataclass(frozen=True)
class Snapshot:
    """A corpus at one revision. `version` is a cache key for whatever is derived from it."""

    corpus: str
    epoch: str
    revision: int
    stamp: str
    ids: list[str]
    languages: "np.ndarray[Any, np.dtype[np.str_]]"  # each document's primary subtag
    terms: Membership  # one row per word, shared by all languages
    mentions: Membership
    subjects: Membership
    title_terms: Membership  # these two come from the texts, since no edge states them
    hyphenated: Membership
    spellings: dict[str, str]  # readable forms that differ from the normal form
    _derived: Memo = field(default_factory=Memo, init=False, repr=False, compare=False)

    @property
    def version(self) -> str:
        return f"{self.epoch}/{self.stamp}"

    @cached_property
    def language_counts(self) -> dict[str, int]:
        """Documents by language, the commonest language first."""
        counts, rest = {}, self.languages
        while len(rest):  # with few languages, this is faster than sorting
            same = rest == rest[0]
            counts[str(rest[0])], rest = int(same.sum()), rest[~same]
        return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))

    def derive(self, key: Hashable, build: Callable[[], T]) -> T:
        """Compute a value from this snapshot once, and cache it as long as the snapshot."""
        return self._derived.get(key, build)

    def patched(self, changed: Collection[str], fresh: "Snapshot") -> "Snapshot":
        """Return a copy in which the `changed` documents are replaced by those in `fresh`."""
        keep = np.ones(len(self.ids), bool)
        keep[[at for id_ in changed if (at := position(self.ids, id_)) is not None]] = False
        ids, kept_at, fresh_at = _union(list(compress(self.ids, keep.tolist())), fresh.ids)
        languages = np.empty(len(ids), np.result_type(self.languages, fresh.languages))
        languages[kept_at], languages[fresh_at] = self.languages[keep], fresh.languages

        def merge(old: Membership, new: Membership) -> Membership:
            names, old_rows, new_rows = _union(old.names, new.names)
            shape = len(names), len(ids)
            counts = _spread(_only_columns(old.counts, keep), old_rows, kept_at, shape)
            return _without_empty(names, counts + _spread(new.counts, new_rows, fresh_at, shape))

        terms = merge(self.terms, fresh.terms)
        spellings = {
            word: spelling for word, spelling in self.spellings.items()
            if fresh.terms.row(word) is None and terms.row(word) is not None
        }  # fmt: skip
        return Snapshot(
            self.corpus,
            self.epoch,  # the unchanged documents were read in this epoch
            fresh.revision,
            fresh.stamp,
            ids,
            languages,
            terms,
            merge(self.mentions, fresh.mentions),
            merge(self.subjects, fresh.subjects),
            merge(self.title_terms, fresh.title_terms),
            merge(self.hyphenated, fresh.hyphenated),
            spellings | fresh.spellings,
        )


def _union(many: list[str], few: list[str]) -> tuple[list[str], Ints, Ints]:
    """Return the sorted union of two sorted lists, and the new positions of each list's items."""
    added = [name for name in few if position(many, name) is None]
    names = sorted(many + added) if added else many
    from_many = np.ones(len(names), bool)
    from_many[[bisect_left(names, name) for name in added]] = False
    few_at = np.array([bisect_left(names, name) for name in few], np.int32)
    return names, np.flatnonzero(from_many).astype(np.int32), few_at


def _only_columns(matrix: Sparse, keep: Mask) -> Sparse:
    return matrix if keep.all() else matrix[:, np.flatnonzero(keep)]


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
