"""Angles, and the calibration that makes them comparable between two spaces."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top

# The ridge of the whitening, as a share of the mean eigenvalue.
RIDGE = 0.1

_CELLS_PER_PRODUCT = 1 << 23
_GRID = 2.0**11
_ROUNDING = 1e-5


def rows_per_product(columns: int) -> int:
    """How many rows of a matrix product to compute at a time, to limit its memory."""
    return max(_CELLS_PER_PRODUCT // max(columns, 1), 1)


def has_direction(vectors: Floats) -> Mask:
    return np.asarray(vectors.any(axis=-1))


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def degrees(items: Floats, exemplars: Floats) -> Floats:
    """The angle of each item to each exemplar. It is NaN if either vector is zero."""
    cosines = unit(items.astype(np.float64)) @ unit(exemplars.astype(np.float64)).T
    defined = np.outer(has_direction(items), has_direction(exemplars))
    return np.where(defined, _angle(cosines), np.nan)


def nearest(items: Floats, exemplars: Floats, k: int) -> Iterator[tuple[Ints, Floats]]:
    """For each item, the rows of the k closest unit exemplars, and the angles to them.

    A fast float32 product selects the candidates, which are then ranked by their exact angles. In a
    tie, the earlier exemplar wins.
    """
    k, step = min(k, len(exemplars)), rows_per_product(len(exemplars))
    for start in range(0, len(items), step):
        some = unit(items[start : start + step].astype(np.float64))
        for item, rough in zip(some, some.astype(np.float32) @ exemplars.T, strict=True):
            if not (k and item.any()):
                yield np.empty(0, np.intp), np.empty(0)
                continue
            close = np.flatnonzero(rough >= np.partition(rough, -k)[-k] - _ROUNDING)
            cosines = (unit(exemplars[close].astype(np.float64)) * item).sum(axis=1)
            best = top(cosines, k)
            yield close[best], _angle(cosines[best])


def _angle(cosines: Floats) -> Floats:
    return np.asarray(np.degrees(np.arccos(np.clip(cosines, -1, 1))))


def on_grid(vectors: Floats) -> Floats:
    """Unit vectors rounded to multiples of 2⁻¹¹, so that their dot products are exact in float32.

    The order of summation then does not matter: a query gets exactly the same score alone and in a
    batch, and equal documents tie. The rounding changes a cosine by about 0.0002.
    """
    return (np.round(unit(vectors) * _GRID) / _GRID).astype(np.float32)


def calibration(exemplars: Floats) -> Floats:
    """The concepts × dimensions matrix that maps a centred item to its calibrated coordinates.

    It is A (AᵀA + λI)^(−½), where A contains the exemplars, centred and scaled to length 1.
    """
    spread = unit(exemplars - exemplars.mean(axis=0, dtype=np.float64))
    values, directions = np.linalg.eigh(spread.T @ spread)
    ridge = RIDGE * values.mean() or 1
    return np.asarray(spread @ (directions / np.sqrt(values + ridge)) @ directions.T)


@dataclass(frozen=True)
class Calibration:
    """Maps centred queries and documents from their own spaces into a common space.

    Dot products in the common space equal the dot products of the calibrated coordinates. The
    coordinates have one number for each concept, but their rank is at most the number of dimensions
    of the documents' space, so the common space needs only that many.
    """

    queries: Floats
    documents: Floats


def calibrate_spaces(query_exemplars: Floats, document_exemplars: Floats) -> Calibration:
    """The calibration between two spaces, from the exemplars of the same concepts in both."""
    basis, within = np.linalg.qr(calibration(document_exemplars))
    return Calibration(calibration(query_exemplars).T @ basis, within.T)
