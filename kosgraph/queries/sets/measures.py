"""Measures of one pair of sets, and of all pairs in a list."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Bar, Block, Table, facts
from kosgraph.errors import InputError
from kosgraph.exports import write_csv
from kosgraph.queries.sets import choices, formulas
from kosgraph.queries.sets.expressions import Set
from kosgraph.queries.sets.profiles import similarity_matrix
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record, table_of

MAX_SETS = 5000

_COLUMNS_SHOWN = 12


class SharedAtom(Record):
    """A document or a headword that is in both sets. A headword has an empty title."""

    id: str
    title: str


class Measure(Record):
    """All measures of two sets, A and B.

    Attributes:
        atoms: What the sets contain: "documents", "windows" or "headwords".
        size_a: The number of atoms in A, or their total weight.
        size_b: The same for B.
        shared: The size of the intersection.
        index_a: The semantic index P_A(B): the share of A that is in B.
        index_b: The share of B that is in A.
        q_left: The size of the part of A that is not in B.
        q_right: The size of the part of B that is not in A.
        q: The sum of `q_left` and `q_right`, which is a distance.
        q_max: The larger of `q_left` and `q_right`.
        jaccard: The size of the intersection divided by the size of the union.
        steinhaus: 1 minus `jaccard`.
        dice: The size of the intersection divided by the mean size of the sets.
        examples: Some documents or headwords that are in both sets.
    """

    a: str
    b: str
    atoms: str
    size_a: float
    size_b: float
    shared: float
    index_a: float
    index_b: float
    q_left: float
    q_right: float
    q: float
    q_max: float
    jaccard: float
    steinhaus: float
    dice: float
    examples: tuple[SharedAtom, ...]

    def blocks(self) -> Iterable[Block]:
        yield Table(
            ("set", self.atoms, "shared", "semantic index", ""),
            [
                (self.a, self.size_a, self.shared, self.index_a, Bar(self.index_a)),
                (self.b, self.size_b, self.shared, self.index_b, Bar(self.index_b)),
            ],
        )
        distances = {"q": self.q, "q left": self.q_left, "q right": self.q_right}
        yield facts({**distances, "Jaccard": self.jaccard})
        yield Table(("in both", ""), table_of(self.examples).rows)


class Matrix(Record, eq=False):
    """One measure for all pairs of sets.

    Attributes:
        by: The name of the measure.
        values: `values[i, j]` is the measure for A = `names[i]` and B = `names[j]`.
    """

    by: str
    names: tuple[str, ...]
    values: Floats

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write the matrix as CSV, with the names in the first row and the first column.

        Args:
            file: The path of the file to write.
        """
        rows = ((name, *row.tolist()) for name, row in zip(self.names, self.values, strict=True))
        write_csv(file, (self.by, *self.names), rows)

    def blocks(self) -> Iterable[Block]:
        names, values = self.names[:_COLUMNS_SHOWN], self.values[:_COLUMNS_SHOWN, :_COLUMNS_SHOWN]
        integral = bool((values == values.round()).all())
        cells = (values.astype(int) if integral else values).tolist()
        rows = [(name, *row) for name, row in zip(names, cells, strict=True)]
        yield Table((self.by, *names), rows)
        if len(self.names) > len(names):
            yield f"Showing {len(names)} of {len(self.names):,} sets. Use CSV or JSON to get all."


def measure(scope: Scope, a: Set, b: Set, examples: int) -> Measure:
    first, second, family = scope.find(a), scope.find(b), scope.family
    both = family.combined("&", first.atoms, second.atoms)
    sizes = first.measure, second.measure, family.measure(both)
    values = {
        name: np.asarray(formula(*sizes)).item() for name, formula in formulas.FORMULAS.items()
    }
    shown = tuple(SharedAtom(*source) for source in family.sources(both, max(examples, 0)))
    return Measure(first.name, second.name, family.atom_name, *sizes[:2], **values, examples=shown)


def matrix(scope: Scope, sets: Sequence[Set | str], by: str) -> Matrix:
    choices.check(by, choices.MATRIX)
    if not 0 < len(sets) <= MAX_SETS:
        raise InputError(f"A matrix takes 1 to {MAX_SETS:,} sets, not {len(sets):,}.")
    found = [scope.find(one) for one in sets]
    values = similarity_matrix(scope, found) if by == "profile" else pairs(scope, found, found, by)
    return Matrix(by, tuple(one.name for one in found), values)


def pairs(scope: Scope, rows: Sequence[NamedSet], columns: Sequence[NamedSet], by: str) -> Floats:
    """Compute one formula for every A of `rows` and B of `columns`."""
    left = scope.family.stacked([one.atoms for one in rows])
    right = left if columns is rows else scope.family.stacked([one.atoms for one in columns])
    a, b = (np.array([one.measure for one in side], np.float64) for side in (rows, columns))
    # Weights are summed in different orders. Rounding must not give a set a distance to itself.
    shared = scope.family.overlaps(left, right)
    smaller = np.minimum(a[:, None], b)
    shared = np.where(shared > smaller * (1 - 1e-12), smaller, shared)
    return np.asarray(formulas.FORMULAS[by](a[:, None], b, shared))
