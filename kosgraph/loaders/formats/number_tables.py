"""Small tables of words and numbers: term values, rated pairs, matrices, word lists."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from kosgraph.arrays import Floats
from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.loaders.formats.tables import DelimitedFile, find_delimiter
from kosgraph.text.words import column_name

_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
# Ambiguous: the mark in 1,234 may be a thousands separator or a decimal mark.
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# In a column of numbers this is an invalid or missing value, so its row is not a header.
_NO_HEADING = re.compile(r"(?i)(?:.*\W)?\d.*|\W*|#.*|nan|-?inf(?:inity)?|n/?a|null|none")
_NAME_COLUMNS = ("term", "word", "headword", "id")
_VALUE_COLUMNS = ("value", "weight")
_TOTALS = ("total", "sum", "grand total")
_LINES_TO_RECOGNISE = 50
_TOLERANCE = 1e-6

_Row = tuple[int, list[str]]


def read_values(path: FilePath, encoding: str | None = None) -> dict[str, float]:
    """Two columns, or any table whose header names `term` and `value`."""
    sheet = _Sheet(path, encoding)
    sheet.keep_columns(_NAME_COLUMNS, _VALUE_COLUMNS)
    values: dict[str, float] = {}
    for line, (name,), (value,) in sheet.parsed(sheet.body(width=2), names=1):
        if line == sheet.rows[0][0] and column_name(name) in _NAME_COLUMNS:
            raise InputError(f"{path}, line {line}: is this a header? Start with {name},value.")
        may_be_a_total = name.casefold() in _TOTALS and len(values) > 1
        if may_be_a_total and math.isclose(value, sum(values.values())):
            raise InputError(f"{path}, line {line}: this is the sum of the rows above. Remove it.")
        if values.setdefault(name, value) != value:
            raise InputError(f"{path}, line {line}: {name!r} has a second value. Keep one.")
    return values


def read_rated_pairs(path: FilePath, encoding: str | None = None) -> list[tuple[str, str, float]]:
    sheet = _Sheet(path, encoding)
    return [(a, b, rating) for _, (a, b), (rating,) in sheet.parsed(sheet.body(width=3), names=2)]


def read_matrix(path: FilePath, encoding: str | None = None) -> tuple[list[str], Floats]:
    """A square table with the words down its first column and across the row above."""
    sheet = _Sheet(path, encoding)
    table = [row for row in sheet.rows if len(row[1]) > 1]
    if len(table) < 3:
        raise InputError(f"{path} needs a header row of words, and then one row for each word.")
    (line, header), *rows = table
    down = [cells[0].casefold() for _, cells in rows]
    # The corner cell may be absent, empty, or hold a title.
    across = [cell.casefold() for cell in header[len(header) != len(rows) or not header[0] :]]
    if sorted(across) != sorted(set(down)) or len(across) != len(down):
        odd = listed([repr(word) for word in sorted(set(across) ^ set(down))]) or "a repeated word"
        raise InputError(f"{path}, line {line}: each word needs one row and one column: {odd}.")
    values = [numbers for _, _, numbers in sheet.parsed(sheet.filled(rows, len(rows) + 1), names=1)]
    return [cells[0] for _, cells in rows], np.array(values)[:, list(map(across.index, down))]


def symmetric_matrix(
    words: Sequence[str], values: ArrayLike, what: str, *, diagonal: int, most: float
) -> Floats:
    """Check a matrix of similarities or distances, and name the first pair that breaks a rule."""
    try:
        matrix = np.asarray(values, np.float64)
    except ValueError:  # rows of different lengths
        matrix = np.empty(0)
    if not matrix.shape == (len(words),) * 2 == (len({word.casefold() for word in words}),) * 2:
        raise InputError(f"A {what} matrix needs one row and one column for each word.")
    span = f"be from 0 to {most}" if most < np.inf else "be a number of 0 or more"
    violations = {
        span: ~(np.isfinite(matrix) & (matrix >= 0) & (matrix <= most)),
        "be the same both ways": ~np.isclose(matrix, matrix.T, 0, _TOLERANCE),
        f"be {diagonal}": np.diag(np.abs(matrix.diagonal() - diagonal) > _TOLERANCE),
    }
    for rule, broken in violations.items():
        for a, b in np.argwhere(broken)[:1].tolist():
            raise InputError(f"The {what} of {words[a]!r} and {words[b]!r} must {rule}.")
    return matrix


def read_word_lists(path: FilePath, encoding: str | None = None) -> list[list[str]]:
    """Each row is one list of words."""
    return [list(filter(None, cells)) for _, cells in _Sheet(path, encoding).rows]


class _Sheet:
    """A table's rows, without the empty cells that spreadsheets pad them with."""

    def __init__(self, path: FilePath, encoding: str | None) -> None:
        self.path = path
        top = list(islice(filter(str.strip, lines(path, encoding)), _LINES_TO_RECOGNISE))
        if not top:
            raise InputError(f"{path} is empty.")
        # The comma is last, because it may be a decimal mark. Spaces also occur in titles and
        # phrases, so they are the delimiter only if nothing else is.
        found = find_delimiter(_rows_with_columns, *top, delimiters="\t;|,")
        self.delimiter = found or find_delimiter(_rows_with_columns, *top, delimiters=" ") or "\t"
        rows = [
            (line, [unicodedata.normalize("NFKC", cell).strip() for cell in cells])
            for line, cells in DelimitedFile(path, encoding, self.delimiter, []).rows()
            if not cells[0].startswith(("# ", "sep="))
        ]
        margin = min((_blank_cells(cells) for _, cells in rows), default=0)
        self.rows: list[_Row] = [
            (line, cells[margin : len(cells) - _blank_cells(cells[::-1])]) for line, cells in rows
        ]

    def keep_columns(self, *wanted: tuple[str, ...]) -> None:
        """If a header has a name from each group, keep only these columns, in this order."""
        for at, (_, header) in enumerate(self.rows[:_LINES_TO_RECOGNISE]):
            names = list(map(column_name, header))
            places = [[names.index(name) for name in group if name in names] for group in wanted]
            if all(places):
                too_long = [row for row in self.rows[at:] if len(row[1]) > len(header)]
                self.filled(too_long, len(header))
                padded = ((line, cells + [""] * len(header)) for line, cells in self.rows[at:])
                self.rows = [(line, [cells[one[0]] for one in places]) for line, cells in padded]
                return

    def body(self, width: int) -> list[_Row]:
        """The rows below the header and any title above it; all rows if there is no header."""
        first = next((at for at, (_, cells) in enumerate(self.rows) if len(cells) >= width), None)
        is_header = first is not None and not _NO_HEADING.fullmatch(self.rows[first][1][width - 1])
        rows = self.rows[first + 1 :] if first is not None and is_header else self.rows
        if not rows:
            raise InputError(f"{self.path} has no rows under its header.")
        return self.filled(rows, width)

    def filled(self, rows: list[_Row], width: int) -> list[_Row]:
        for line, cells in rows:
            if len(cells) != width or not all(cells):
                raise InputError(
                    f"{self.path}, line {line}: expected {width} filled cells, "
                    f"not {cells[: width + 2]}. Complete the row, or remove it."
                )
        return rows

    def parsed(self, rows: list[_Row], names: int) -> Iterator[tuple[int, list[str], list[float]]]:
        """Each row's line, its first cells, and the rest as numbers."""
        mark = self._decimal_mark([cell for _, cells in rows for cell in cells[names:]])
        for line, cells in rows:
            yield line, cells[:names], [self._number(cell, mark, line) for cell in cells[names:]]

    def _decimal_mark(self, cells: list[str]) -> str | None:
        """The decimal mark that the numbers use, or None if it is ambiguous."""
        plain = [cell for cell in cells if _NUMBER.fullmatch(cell) and not _GROUPED.fullmatch(cell)]
        shown = [mark for mark in ".," if any(mark in cell for cell in plain)]
        if shown:
            return shown[0]
        # Among integers, 1.500 may be an integer too, unless commas separate the cells.
        doubtful = self.delimiter == ";" or (self.delimiter != "," and bool(plain))
        return None if doubtful else "."

    def _number(self, cell: str, decimal_mark: str | None, line: int) -> float:
        if not _NUMBER.fullmatch(cell) or set(cell) & set(".,") - {decimal_mark}:
            raise InputError(
                f"{self.path}, line {line}: cannot be sure what number {cell!r} is. Write numbers "
                "like 1234.5, with one decimal mark throughout and no thousands separator or unit."
            )
        if math.isinf(number := float(cell.replace(",", ".").replace("−", "-"))):
            raise InputError(f"{self.path}, line {line}: {cell[:40]} is too large a number.")
        return number


def _rows_with_columns(*rows: list[str]) -> int:
    return sum(len(cells) > 1 for cells in rows)


def _blank_cells(cells: list[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell)
