"""Features (§3.1, §3.2): how well numbers given to some terms fit q, and estimates for others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError
from kosgraph.queries.sets.expressions import Set
from kosgraph.queries.sets.measures import MAX_SETS, pairs
from kosgraph.queries.sets.scope import Scope
from kosgraph.records import Record, Results, table_of


@dataclass(frozen=True)
class Estimate(Record):
    """`value` is midway between the least and the greatest value that keep Lip as it is."""

    term: str
    value: float
    least: float
    greatest: float


@dataclass(frozen=True)
class Extension(Results[Estimate]):
    """`steepest` is the pair that sets Lip. `notes` say why Kat or Com is undefined."""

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
    """Lip · Kat once the least value is 0; None unless exactly one term has that value."""
    kat = katetov(values - values.min(), distances)
    return None if kat is None else float(slopes(values, distances).max()) * kat


def mcshane_whitney(values: Floats, lip: float, distances: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest extension, for new terms × valued terms of `distances`."""
    return (values - lip * distances).max(axis=1), (values + lip * distances).min(axis=1)


def extend(scope: Scope, given: Mapping[str, float], terms: Sequence[Set | str]) -> Extension:
    if not 2 <= len(given) <= MAX_SETS:
        raise InputError(f"Give values for 2 to {MAX_SETS:,} terms, not for {len(given):,}.")
    names, values = list(given), np.array(list(given.values()), np.float64)
    if not np.isfinite(values).all():
        raise InputError(f"The value of {names[np.isfinite(values).argmin()]!r} is not a number.")
    known, wanted = [scope.find(name) for name in names], [scope.find(term) for term in terms]
    distances = pairs(scope.family, known, known, "q")
    steepness = slopes(values, distances)
    a, b = divmod(int(steepness.argmax()), len(values)) if steepness.any() else (0, 1)
    if np.isinf(lip := float(steepness[a, b])):
        raise InputError(
            f"{names[a]!r} and {names[b]!r} have the same set and different values, "
            "so Lip is infinite. Leave one of them out."
        )
    least, greatest = mcshane_whitney(values, lip, pairs(scope.family, wanted, known, "q"))
    estimates = tuple(
        Estimate(one.name, (low + high) / 2, low, high)
        for one, low, high in zip(wanted, least.tolist(), greatest.tolist(), strict=True)
    )
    kat, com = katetov(values, distances), compatibility(values, distances)
    reasons = {
        "Kat is undefined, because two of the values add up to 0 or less.": kat,
        "Com is undefined, because several terms share the least value.": com,
    }
    notes = tuple(reason for reason, value in reasons.items() if value is None)
    return Extension(estimates, lip, kat, com, (names[a], names[b]), notes)
