"""The measures of two sets, from their sizes μ(A) and μ(B) and their overlap μ(A∩B).

Each function takes numbers, or arrays that broadcast.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Formula: TypeAlias = Callable[[Any, Any, Any], Any]

# The lift threshold is the corpus size to this power, because a small corpus cannot have large
# lifts. It is 1.8 for 60 documents and 5.6 for 100,000.
_LIFT_EXPONENT = 0.15


def overlap(a: Any, b: Any, shared: Any) -> Any:
    return shared


def index_a(a: Any, b: Any, shared: Any) -> Any:
    """The semantic index P_A(B): the share of A that lies in B."""
    return shared / a


def index_b(a: Any, b: Any, shared: Any) -> Any:
    return shared / b


def q_left(a: Any, b: Any, shared: Any) -> Any:
    """μ(A∖B), a quasi-metric."""
    return a - shared


def q_right(a: Any, b: Any, shared: Any) -> Any:
    return b - shared


def q(a: Any, b: Any, shared: Any) -> Any:
    """The measure of the symmetric difference, a metric."""
    return q_left(a, b, shared) + q_right(a, b, shared)


def q_max(a: Any, b: Any, shared: Any) -> Any:
    return np.maximum(a, b) - shared


def jaccard(a: Any, b: Any, shared: Any) -> Any:
    return shared / (a + b - shared)


def steinhaus(a: Any, b: Any, shared: Any) -> Any:
    return 1 - jaccard(a, b, shared)


def dice(a: Any, b: Any, shared: Any) -> Any:
    return 2 * shared / (a + b)


def association(a: Any, b: Any, shared: Any, whole: float) -> Any:
    """Return one coordinate of A's profile: the log of B's lift in A, above a threshold.

    The square root of the overlap gives less weight to a lift that is based on few atoms.
    """
    lift = shared * whole / (a * b)
    return np.maximum(np.log(lift) - _LIFT_EXPONENT * np.log(max(whole, 1)), 0) * np.sqrt(shared)


FORMULAS: dict[str, Formula] = {"shared": overlap} | {
    formula.__name__: formula
    for formula in (index_a, index_b, q_left, q_right, q, q_max, jaccard, steinhaus, dice)
}
