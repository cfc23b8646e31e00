"""Lipschitz extension (§3.1, §3.2): estimate values for terms from the values of other terms."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError
from kosgraph.queries.sets.expressions import Set
from kosgraph.queries.sets.measures import MAX_SETS, pairs
from kosgraph.queries.sets.scope import Scope
from kosgraph.records import Record, Results, table_of


class Estimate(Record):
    """The estimated value of one term.

    Attributes:
        value: The midpoint of `least` and `greatest`.
        least: The smallest value that does not increase the Lipschitz constant.
        greatest: The largest value that does not increase it.
    """

    term: str
    value: float
    least: float
    greatest: float


class Extension(Results[Estimate]):
    """The estimates, and how well the given values agree with the distance q.

    Attributes:
        lip: The Lipschitz constant: the largest difference in value per unit of q.
        kat: The Katětov constant, or None if it is undefined.
        com: The compatibility index, or None if it is undefined.
        steepest: The pair of terms that determines `lip`.
        notes: Why `kat` or `com` is undefined.
    """

    lip: float
    kat: float | None
    com: float | None
    steepest: tuple[str, str]
    notes: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield facts({"Lip": self.lip, "Kat": self.kat, "Com": self.com, "steepest": self.steepest})
        yield from self.notes
        yield table_of(self.results)


def slopes(values: Floats, distances: Floats) -> Floats:
    """|φ(a) − φ(b)| / q(a, b) for all pairs. Lip is the largest."""
    rise = np.abs(values[:, None] - values)
    with np.errstate(divide="ignore"):
        return np.divide(rise, distances, out=np.zeros_like(rise), where=rise > 0)


def katetov(values: Floats, distances: Floats) -> float | None:
    """The largest q(a, b) / (φ(a) + φ(b)); None unless every such sum is positive."""
    a, b = np.triu_indices(len(values), 1)
    sums = values[a] + values[b]
    return float((distances[a, b] / sums).max()) if (sums > 0).all() else None


def compatibility(values: Floats, distances: Floats) -> float | None:
    """Lip · Kat after shifting the minimum to 0; None unless the minimum is unique."""
    kat = katetov(values - values.min(), distances)
    return None if kat is None else float(slopes(values, distances).max()) * kat


def mcshane_whitney(values: Floats, lip: float, distances: Floats) -> tuple[Floats, Floats]:
    """Return the lower and upper bounds. `distances` is new terms × terms with values."""
    return (values - lip * distances).max(axis=1), (values + lip * distances).min(axis=1)


def extend(scope: Scope, given: Mapping[str, float], terms: Sequence[Set | str]) -> Extension:
    if not 2 <= len(given) <= MAX_SETS:
        raise InputError(f"Give values for 2 to {MAX_SETS:,} terms, not for {len(given):,}.")
    names, values = list(given), np.array(list(given.values()), np.float64)
    if not np.isfinite(values).all():
        raise InputError(f"The value of {names[np.isfinite(values).argmin()]!r} is not a number.")
    known, wanted = [scope.find(name) for name in names], [scope.find(term) for term in terms]
    distances = pairs(scope, known, known, "q")
    steepness = slopes(values, distances)
    a, b = divmod(int(steepness.argmax()), len(values)) if steepness.any() else (0, 1)
    if np.isinf(lip := float(steepness[a, b])):
        raise InputError(
            f"{names[a]!r} and {names[b]!r} have the same set and different values, "
            "so Lip is infinite. Remove one of them."
        )
    least, greatest = mcshane_whitney(values, lip, pairs(scope, wanted, known, "q"))
    estimates = tuple(
        Estimate(one.name, (low + high) / 2, low, high)
        for one, low, high in zip(wanted, least.tolist(), greatest.tolist(), strict=True)
    )
    kat, com = katetov(values, distances), compatibility(values, distances)
    reasons = {
        "Kat is undefined, because two of the values add up to 0 or less.": kat,
        "Com is undefined, because several terms have the smallest value.": com,
    }
    notes = tuple(reason for reason, value in reasons.items() if value is None)
    return Extension(estimates, lip, kat, com, (names[a], names[b]), notes)
