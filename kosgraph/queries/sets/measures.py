"""Two sets measured against each other, and all pairs of many."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Bar, Block, Table, facts
from kosgraph.errors import InputError
from kosgraph.exports import write_csv
from kosgraph.queries.sets import formulas
from kosgraph.queries.sets.expressions import Set
from kosgraph.queries.sets.family import Family
from kosgraph.queries.sets.profiles import profile_similarities
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record, table_of

MAX_SETS = 5000
MATRIX_MEASURES = (*formulas.FORMULAS, "profile")

_COLUMNS_SHOWN = 12


@dataclass(frozen=True)
class Example(Record):
    """A document, or a headword, that lies in both sets."""

    id: str
    title: str


@dataclass(frozen=True)
class Measure(Record):
    """`index_a` is P_A(B), the share of A that lies in B."""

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
    examples: tuple[Example, ...]

    def blocks(self) -> Iterable[Block]:
        yield Table(
            ("set", self.atoms, "shared", "semantic index", ""),
            [
                (self.a, self.size_a, self.shared, self.index_a, Bar(self.index_a)),
                (self.b, self.size_b, self.shared, self.index_b, Bar(self.index_b)),
            ],
        )
        yield facts(
            {"q": self.q, "q left": self.q_left, "q right": self.q_right, "Jaccard": self.jaccard}
        )
        yield Table(("in both", ""), table_of(self.examples).rows)


@dataclass(frozen=True, eq=False)
class Matrix(Record):
    """`values[i, j]` measures A = `names[i]` against B = `names[j]`."""

    by: str
    names: tuple[str, ...]
    values: Floats

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        rows = ((name, *row.tolist()) for name, row in zip(self.names, self.values, strict=True))
        write_csv(file, (self.by, *self.names), rows)

    def blocks(self) -> Iterable[Block]:
        names, values = self.names[:_COLUMNS_SHOWN], self.values[:_COLUMNS_SHOWN, :_COLUMNS_SHOWN]
        whole = bool((values == values.round()).all())
        cells = (values.astype(int) if whole else values).tolist()
        yield Table(
            (self.by, *names), [(name, *row) for name, row in zip(names, cells, strict=True)]
        )
        if len(self.names) > len(names):
            yield f"The first {len(names)} of {len(self.names):,}. CSV and JSON have them all."


def measure(scope: Scope, a: Set, b: Set, examples: int) -> Measure:
    first, second, family = scope.find(a), scope.find(b), scope.family
    both = family.combined("&", first.atoms, second.atoms)
    sizes = first.measure, second.measure, family.measure(both)
    values = {
        name: np.asarray(formula(*sizes)).item() for name, formula in formulas.FORMULAS.items()
    }
    shown = tuple(Example(*source) for source in family.sources(both, max(examples, 0)))
    return Measure(first.name, second.name, family.atoms_are, *sizes[:2], **values, examples=shown)


def matrix(scope: Scope, sets: Sequence[Set | str], by: str) -> Matrix:
    formulas.choose(by, MATRIX_MEASURES)
    if not 0 < len(sets) <= MAX_SETS:
        raise InputError(f"A matrix takes 1 to {MAX_SETS:,} sets, not {len(sets):,}.")
    found = [scope.find(one) for one in sets]
    values = (
        profile_similarities(scope, found)
        if by == "profile"
        else pairs(scope.family, found, found, by)
    )
    return Matrix(by, tuple(one.name for one in found), values)


def pairs(family: Family, rows: Sequence[NamedSet], columns: Sequence[NamedSet], by: str) -> Floats:
    """One of the formulas for every A of `rows` and B of `columns`."""
    left = family.stacked([one.atoms for one in rows])
    right = left if columns is rows else family.stacked([one.atoms for one in columns])
    a, b = (np.array([one.measure for one in side], np.float64) for side in (rows, columns))
    # Weights are summed in two orders, whose rounding must not leave a set apart from itself.
    shared = family.overlaps(left, right)
    least = np.minimum(a[:, None], b)
    shared = np.where(shared > least * (1 - 1e-12), least, shared)
    return np.asarray(formulas.FORMULAS[by](a[:, None], b, shared))
