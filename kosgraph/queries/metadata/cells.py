"""A field's values as cached arrays. After a write, only the changed documents are read again.

A cell is one value of one document. How `1,234` or `01/02/2024` is meant depends on the rest of
its column, so a cell keeps both readings and `Column` chooses.
"""

import json
import math
from collections.abc import Collection
from decimal import Decimal
from enum import IntEnum
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np

from kosgraph.arrays import Ints
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.store.document_rows import DocumentRows, Rows, document_rows
from kosgraph.store.fields import holders, no_such_field, read_field
from kosgraph.store.metadata import META, json_text
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.dates import locales_of, read_date
from kosgraph.text.numbers import is_code, read_number

CELL = np.dtype([("hash", np.int64), ("kind", np.int8), ("readings", np.complex128, 2)])
UNREADABLE = complex(math.nan)
# A document's own properties, which stand in if its corpus has no such metadata.
STAND_INS = {f"{META}id": "id", f"{META}lang": "lang"}


class CellKind(IntEnum):
    TEXT = 0
    NUMBER = 1
    DATE = 2
    CODE = 3  # digits with a leading zero
    UNCLEAR_MONTH = 4  # `listopada` is November in Polish and October in Croatian
    OBJECT = 5


def written_values(graph: Graph, snapshot: Snapshot, path: str) -> DocumentRows:
    """The bytes of each document's distinct values, as one line of JSON for each value."""

    def compute(documents: Ints) -> tuple[Ints, Rows]:
        if path not in STAND_INS and not holders(graph, path):  # a typo takes no room in the cache
            raise no_such_field(graph, snapshot.corpus, path.removeprefix(META))
        ids = [snapshot.ids[at] for at in documents.tolist()]
        found = read_field(graph, snapshot.corpus, path, ids)
        lines = [_lines(found[id_]) if id_ in found else b"" for id_ in ids]
        return np.array([*map(len, lines)], np.int32), np.frombuffer(b"".join(lines), np.uint8)

    return document_rows(
        graph, snapshot, Key("Corpus", snapshot.corpus, f"field/{path}"), "", compute
    )


def cells_of(graph: Graph, snapshot: Snapshot, path: str, written: DocumentRows) -> DocumentRows:
    """A row of the type `CELL` for each line of `written`."""

    def compute(documents: Ints) -> tuple[Ints, Rows]:
        spans = zip(
            written.starts[documents].tolist(), written.counts[documents].tolist(), strict=True
        )
        lines = [written.rows[at : at + size].tobytes().splitlines() for at, size in spans]
        read = cache(lambda line: cell(json.loads(line)))
        cells = np.array([read(line) for some in lines for line in some], CELL)
        return np.array([*map(len, lines)], np.int32), cells

    return document_rows(
        graph, snapshot, Key("Corpus", snapshot.corpus, f"cells/{path}"), "", compute
    )


def cell(value: Any, locales: Collection[str] = ()) -> tuple[int, CellKind, tuple[complex, ...]]:
    text = as_text(value)
    if isinstance(value, dict):
        kind = CellKind.OBJECT
    elif any(one is not None for one in numbers_in(value)):
        return text_hash(text), CellKind.NUMBER, tuple(map(number_key, numbers_in(value)))
    elif is_code(text):
        kind = CellKind.CODE
    elif any(periods := read_date(text, locales)):
        starts = tuple(one.start if one else UNREADABLE for one in periods)
        return text_hash(text), CellKind.DATE, starts
    else:
        kind = CellKind.UNCLEAR_MONTH if locales_of(text) else CellKind.TEXT
    return text_hash(text), kind, (UNREADABLE, UNREADABLE)


def numbers_in(value: Any) -> tuple[Decimal | None, Decimal | None]:
    """Like `read_number`, for a value of any type."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return read_number(as_text(value))
    number = Decimal(str(value))
    return (None, None) if number.is_nan() else (number, number)


def number_key(number: Decimal | None) -> complex:
    """The nearest float, and what a large integer differs from it by.

    numpy orders complex numbers by their real and then their imaginary part, so 64-bit ids and
    times in nanoseconds compare exactly.
    """
    if number is None:
        return UNREADABLE
    nearest = float(number)
    return complex(nearest, int(number) - int(nearest) if 2**53 <= abs(nearest) < math.inf else 0)


def as_text(value: Any) -> str:
    """One spelling for a JSON value and a table's cell, so that `year=1987` matches both."""
    text = json_text(value) if isinstance(value, bool | dict) else str(value).strip()
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text


def text_hash(text: str) -> int:
    digest = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _lines(values: list[Any]) -> bytes:
    distinct = {as_text(value): value for value in values}.values()
    return "".join(f"{json.dumps(value, default=str)}\n" for value in distinct).encode()
