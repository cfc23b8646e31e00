"""The semantic projection of a set A on a universe: the vector of P_A(u)."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from kosgraph.arrays import Floats, top
from kosgraph.blocks import Bar, Block, Table, facts
from kosgraph.errors import InputError, require_positive
from kosgraph.exports import write_csv
from kosgraph.queries.sets.expressions import Set
from kosgraph.queries.sets.formulas import association, index_a
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record


class Projection(Record, eq=False):
    """The share of each set that is in each member of a universe.

    Attributes:
        universe: The terms or concepts that the sets are projected on.
        values: `values[i, j]` is P_A(u) for A = `sets[i]` and u = `universe[j]`.
        cosine: The cosine of two projections. None unless there are exactly two, both non-zero.
        correlation: Their Pearson correlation. None unless there are exactly two, both varying.
    """

    sets: tuple[str, ...]
    universe: tuple[str, ...]
    values: Floats
    cosine: float | None
    correlation: float | None

    def blocks(self) -> Iterable[Block]:
        columns = ["on", *(title for name in self.sets for title in (name, ""))]
        rows = [
            (name, *(cell for share in shares for cell in (share, Bar(share))))
            for name, shares in zip(self.universe, self.values.T.tolist(), strict=True)
        ]
        yield Table(columns, rows)
        yield facts({"cosine": self.cosine, "correlation": self.correlation})

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write a CSV file with one row for each member of the universe.

        Args:
            file: The path of the file to write.
        """
        rows = zip(self.universe, self.values.T.tolist(), strict=True)
        write_csv(file, ("on", *self.sets), ((name, *shares) for name, shares in rows))

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Draw the projections as a bar chart.

        Args:
            file: The path of the PNG or SVG file to write.
        """
        from kosgraph.plotting import figure, grouped_bars

        height = 1.5 + 0.2 * self.values.size + 0.1 * len(self.universe)
        with figure(file, height=height) as drawing:
            axes = drawing.subplots()
            grouped_bars(axes, self.universe, list(zip(self.sets, self.values, strict=True)))
            axes.set(title="Semantic projection", xlabel="Share of the set")


def project(
    scope: Scope,
    sets: Sequence[Set | str],
    on: Sequence[Set | str],
    vocab: str | None,
    k: int,
    lang: str | None,
) -> Projection:
    """Project on `on`, or else on the k most strongly associated terms or concepts of `vocab`."""
    require_positive(k=k)
    if not sets or (on and vocab):
        raise InputError("Give at least one set to project, and do not combine `on` with `vocab`.")
    family, found = scope.family, [scope.find(one) for one in sets]
    stacked = family.stacked([one.atoms for one in found])
    if on:
        members = [scope.find(one, allow_empty=True) for one in on]
        names, universe = [one.name for one in members], family.stacked([m.atoms for m in members])
        shared = family.overlaps(universe, stacked).T
    else:
        if thesaurus := scope.vocabulary(vocab) if vocab else None:
            universe = family.concept_sets(thesaurus)
            sizes, shared = family.measures(universe), family.overlaps(universe, stacked).T
        else:
            sizes = family.term_measures
            shared = np.array([family.overlaps_with_terms(one.atoms) for one in found])
        chosen = _most_associated(found, sizes, shared, family.whole, k)
        shared = shared[:, chosen]
        names = [
            thesaurus.label(at, lang) if thesaurus else family.terms.names[at] for at in chosen
        ]
    values = index_a(np.array([[one.measure] for one in found]), None, shared)
    compared = values if len(found) == 2 else np.zeros((2, 1))
    centred = compared - compared.mean(axis=1, keepdims=True)
    set_names = tuple(one.name for one in found)
    return Projection(set_names, tuple(names), values, _cosine(compared), _cosine(centred))


def _most_associated(
    found: Sequence[NamedSet], sizes: Floats, shared: Floats, whole: float, k: int
) -> list[int]:
    strength = np.zeros_like(shared)
    for row, one in enumerate(found):
        hit = shared[row] > 0
        strength[row, hit] = association(one.measure, sizes[hit], shared[row, hit], whole) + 1e-9
    total = (strength / np.maximum(strength.max(axis=1, keepdims=True), 1e-9)).sum(axis=0)
    if not total.any():
        raise InputError(f"Nothing in this universe overlaps {found[0].name!r}.")
    return [at for at in top(total, k).tolist() if total[at] > 0]


def _cosine(pair: Floats) -> float | None:
    lengths = float(np.linalg.norm(pair, axis=1).prod())
    return float(pair[0] @ pair[1]) / lengths if lengths > 1e-12 else None
