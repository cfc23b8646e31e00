"""Read one vector that was computed elsewhere: a document's or a query's."""

from typing import Any

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import InputError
from kosgraph.store.documents import Document

MAX_DIMENSIONS = 65_536


class EmbeddedDocument(Document):
    """A document of the input, with its vector as float32 bytes."""

    vector: bytes = b""


def read_vector(value: Any, subject: str) -> Floats:
    """A float32 vector from numbers or their text. `subject` starts the message of an error."""
    try:
        with np.errstate(over="ignore"):
            vector = np.asarray(_numbers(value) if isinstance(value, str) else value, np.float32)
    except (TypeError, ValueError, OverflowError):
        vector = np.empty(0, np.float32)
    if vector.ndim == 2 and len(vector) == 1:  # a model's answer to a batch of one text
        vector = vector[0]
    if vector.ndim != 1 or not 2 <= len(vector) <= MAX_DIMENSIONS:
        raise InputError(
            f"{subject} must be a list of 2 to {MAX_DIMENSIONS:,} numbers, such as [0.1, -0.2]."
        )
    if not (finite := np.isfinite(vector)).all():
        place = f"as number {finite.argmin() + 1:,}"
        raise InputError(f"{subject} has NaN, null or infinity {place}. Compute it again.")
    if not vector.any():
        raise InputError(f"{subject} is all zeros, so it has no direction. Compute it again.")
    return vector


def is_blank(value: Any) -> bool:
    """Whether a field has no vector, as JSON, a table or a data frame says so."""
    if isinstance(value, float):
        return bool(np.isnan(value))
    if isinstance(value, str):
        return not _numbers(value)
    return value is None or (isinstance(value, list | tuple) and not value)


def _numbers(cell: str) -> list[str]:
    """JSON, NumPy and PostgreSQL each write a vector with their own brackets and separators."""
    inner = cell.strip().strip("[]{}()")
    return inner.split("," if "," in inner else None)
