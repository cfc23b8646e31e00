"""A corpus as a family of sets: the interface that all measures use, for any kind of atom."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from kosgraph.arrays import Floats, Ints, Sparse, binary, columns_of, sparse
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.selection import By
from kosgraph.store.membership import Membership
from kosgraph.store.snapshot import Snapshot


class SetFamily(ABC):
    """The sets of one corpus. `terms` contains the set of every term.

    By default, a set is a sorted array of atoms, and several sets are the rows of a matrix whose
    values are ignored. A subclass may use another representation, so callers must not inspect sets.
    """

    atom_name: ClassVar[str]

    def __init__(self, snapshot: Snapshot, terms: Membership, weights: Floats | None) -> None:
        self.snapshot = snapshot
        self.terms = terms
        self.weights = weights
        self.atom_count = terms.counts.shape[1]

    @abstractmethod
    def of_words(self, words: list[str]) -> Ints:
        """The set of a word or a phrase, given as normal forms."""

    @abstractmethod
    def of_concepts(self, thesaurus: Thesaurus, concepts: Sequence[int], by: By) -> Ints:
        """The union of some concepts' sets."""

    @abstractmethod
    def concept_sets(self, thesaurus: Thesaurus) -> Sparse:
        """Concepts × atoms."""

    @abstractmethod
    def sources(self, atoms: Ints, limit: int) -> list[tuple[str, str]]:
        """Return (id, title) for the documents or headwords of the first `limit` atoms."""

    def member(self, sets: Sparse, row: int) -> Ints:
        """One row as a set."""
        return columns_of(sets, row)

    def combined(self, operator: str, a: Ints, b: Ints) -> Ints:
        """The intersection (`&`), union (`|`) or difference (`-`) of two sets."""
        if operator == "|":
            return np.union1d(a, b)
        in_b = np.zeros(self.atom_count, bool)
        in_b[b] = True
        return a[in_b[a] if operator == "&" else ~in_b[a]]

    def grouped_terms(self, group_of: Ints, count: int) -> Sparse:
        """Groups × atoms: the union of the sets of each group's terms."""
        grouping = sparse(group_of, np.arange(len(group_of)), (count, len(group_of)))
        sets = binary(grouping @ self.terms.counts)
        sets.sort_indices()
        return sets

    def measure(self, atoms: Ints) -> float:
        """Return μ, the total weight. It is an integer if the atoms have no weights."""
        return len(atoms) if self.weights is None else float(self.weights[atoms].sum())

    def measures(self, sets: Sparse) -> Floats:
        """μ of each row."""
        if self.weights is None:
            return np.diff(sets.indptr).astype(np.float64)
        return np.asarray(binary(sets) @ self.weights)

    @cached_property
    def whole(self) -> float:
        return self.atom_count if self.weights is None else float(self.weights.sum())

    @cached_property
    def term_measures(self) -> Floats:
        return self.measures(self.terms.counts)

    def stacked(self, sets: Sequence[Ints]) -> Sparse:
        """Sets as the rows of a matrix of ones."""
        starts = np.cumsum([0, *map(len, sets)], dtype=np.int32)
        atoms = np.concatenate([np.empty(0, np.int32), *sets], dtype=np.int32)
        shape = len(sets), self.atom_count
        return csr_array((np.ones(len(atoms), np.float32), atoms, starts), shape=shape)

    def overlaps(self, rows: Sparse, columns: Sparse) -> Floats:
        """μ(A∩B) for every A of `rows` and B of `columns`."""
        if columns is rows and self.weights is None:
            return _shared_atoms(rows)
        return np.asarray((self._weighted(rows) @ columns.T).toarray(), np.float64)

    def sparse_overlaps(self, rows: Sparse, by_atom: Sparse) -> Sparse:
        """Like `overlaps`, where `by_atom` is the other sets transposed."""
        shared = self._weighted(rows) @ by_atom
        shared.eliminate_zeros()
        return shared

    def overlaps_with_terms(self, atoms: Ints) -> Floats:
        """μ(A∩t) for every term t. It visits only the terms of A's own atoms."""
        members = self.terms.by_document[atoms]
        weights = None
        if self.weights is not None:
            weights = np.repeat(self.weights[atoms], np.diff(members.indptr))
        return np.bincount(members.indices, weights, len(self.terms.names)).astype(np.float64)

    def _weighted(self, sets: Sparse) -> Sparse:
        """Replace each 1 in a binary matrix with the weight of its atom."""
        if self.weights is None:
            return sets
        return csr_array((self.weights[sets.indices], sets.indices, sets.indptr), shape=sets.shape)


def _shared_atoms(sets: Sparse) -> Floats:
    """Count the shared atoms of all pairs. Large sets use bit sets, which are much faster."""
    count, words = sets.shape[0], -(-sets.shape[1] // 64)
    is_large = np.diff(sets.indptr) > words
    small, large = np.flatnonzero(~is_large), np.flatnonzero(is_large)
    shared = np.empty((count, count))
    shared[small] = (sets[small] @ sets.T).toarray()
    shared[:, small] = shared[small].T
    bits = np.empty((len(large), words), np.uint64)
    for at, row in enumerate(large.tolist()):
        members = np.zeros(64 * words, bool)
        members[columns_of(sets, row)] = True
        bits[at] = np.packbits(members).view(np.uint64)
        counts = np.bitwise_count(bits[: at + 1] & bits[at]).sum(axis=1)
        shared[row, large[: at + 1]] = shared[large[: at + 1], row] = counts
    return shared
