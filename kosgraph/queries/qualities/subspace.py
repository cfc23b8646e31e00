"""The direction that best parts two sides of opposing words."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats

# A singular value or a score this small, against the largest singular value, is only rounding.
_NULL = 1e-6


@dataclass(frozen=True)
class Direction:
    """`normal` has length 1 and points to the positive side, seen from the poles' `centre`.

    `alpha` is 1 if every pole word is on its own side. `poles` are those words' scores.
    """

    centre: Floats
    normal: Floats
    alpha: float
    poles: Floats


def direction(positive: Floats, negative: Floats) -> Direction | None:
    """The singular vector with the highest α; None if no direction parts the sides at all.

    Leaving one singular vector out gives a hyperplane whose normal is that very vector, so the
    paper's cofactor expansion is not needed. A tie goes to the larger singular value.
    """
    poles = np.vstack([positive, negative]).astype(np.float64)
    sides = np.repeat([1, -1], [len(positive), len(negative)])
    centre = poles.mean(axis=0)
    _, values, normals = np.linalg.svd(poles - centre, full_matrices=False)
    least = _NULL * max(values[0], np.abs(poles).max())
    normals = normals[values > least]
    scores = (poles - centre) @ normals.T
    scores[np.abs(scores) <= least] = 0
    alphas = sides @ np.sign(scores) / len(poles)
    if not alphas.any():
        return None
    best = int(np.abs(alphas).argmax())
    sign = np.sign(alphas[best])
    return Direction(centre, sign * normals[best], float(abs(alphas[best])), sign * scores[:, best])
