"""The direction that best separates two groups of opposing words."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats

# A singular value or score below this share of the largest singular value is rounding error.
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Direction:
    """`normal` has length 1 and points from the poles' `centre` to the positive side.

    `alpha` is 1 if every pole word is on the correct side. `poles` contains the pole words' scores.
    """

    centre: Floats
    normal: Floats
    alpha: float
    poles: Floats


def direction(positive: Floats, negative: Floats) -> Direction | None:
    """The singular vector with the highest α, or None if no direction separates the sides.

    The hyperplane through all singular vectors but one has the omitted vector as its normal, so the
    paper's cofactor expansion is not needed. In a tie, the larger singular value wins.
    """
    poles = np.vstack([positive, negative]).astype(np.float64)
    sides = np.repeat([1, -1], [len(positive), len(negative)])
    centre = poles.mean(axis=0)
    _, values, normals = np.linalg.svd(poles - centre, full_matrices=False)
    tolerance = _TOLERANCE * max(values[0], np.abs(poles).max())
    normals = normals[values > tolerance]
    scores = (poles - centre) @ normals.T
    scores[np.abs(scores) <= tolerance] = 0
    alphas = sides @ np.sign(scores) / len(poles)
    if not alphas.any():
        return None
    best = int(np.abs(alphas).argmax())
    sign = np.sign(alphas[best])
    return Direction(centre, sign * normals[best], float(abs(alphas[best])), sign * scores[:, best])
