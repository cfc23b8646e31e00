"""Small tables of words and numbers: term values, rated pairs, similarity matrices, word lists."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.loaders.formats.tables import SEPARATORS, DelimitedFile, split
from kosgraph.text.words import column_name

_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
# 1,234 is a thousand in London and a little over one in Berlin.
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# Where a number belongs, this is a bad or a missing one, and so does not make its row a header.
_NO_HEADING = re.compile(r"(?i)(?:.*\W)?\d.*|\W*|#.*|nan|-?inf(?:inity)?|n/?a|null|none")
_NAME_COLUMNS = ("term", "word", "headword", "id")
_VALUE_COLUMNS = ("value", "weight")
_TOTALS = ("total", "sum", "grand total")
_LINES_TO_RECOGNISE = 50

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


def read_similarities(path: FilePath, encoding: str | None = None) -> tuple[list[str], Floats]:
    """A square table with the words down its first column and across the row above."""
    sheet = _Sheet(path, encoding)
    table = [row for row in sheet.rows if len(row[1]) > 1]
    if len(table) < 3:
        raise InputError(f"{path} needs a row of words, and under it a row for each of them.")
    (line, header), *rows = table
    down = [cells[0].casefold() for _, cells in rows]
    # The corner cell may be absent, empty, or hold a title.
    across = [cell.casefold() for cell in header[len(header) != len(rows) or not header[0] :]]
    if sorted(across) != sorted(set(down)) or len(across) != len(down):
        odd = listed([repr(word) for word in sorted(set(across) ^ set(down))]) or "a repeated word"
        raise InputError(f"{path}, line {line}: each word needs one row and one column: {odd}.")
    values = [numbers for _, _, numbers in sheet.parsed(sheet.filled(rows, len(rows) + 1), names=1)]
    return [cells[0] for _, cells in rows], np.array(values)[:, list(map(across.index, down))]


def read_word_lists(path: FilePath, encoding: str | None = None) -> list[list[str]]:
    """One list in each row."""
    return [list(filter(None, cells)) for _, cells in _Sheet(path, encoding).rows]


class _Sheet:
    """A table's rows, without the empty cells that spreadsheets pad them with."""

    def __init__(self, path: FilePath, encoding: str | None) -> None:
        self.path = path
        top = list(islice(filter(str.strip, lines(path, encoding)), _LINES_TO_RECOGNISE))
        if not top:
            raise InputError(f"{path} is empty.")
        # On a tie the comma loses, because it may be a decimal one.
        marks = sorted((*SEPARATORS, " "), key=lambda mark: (mark == " ", mark == ","))
        self.separator = max(marks, key=lambda mark: _lines_parted_by(mark, top))
        rows = [
            (line, [unicodedata.normalize("NFKC", cell).strip() for cell in cells])
            for line, cells in DelimitedFile(path, encoding, self.separator, []).rows()
            if not cells[0].startswith(("# ", "sep="))
        ]
        margin = min((_blank_cells(cells) for _, cells in rows), default=0)
        self.rows: list[_Row] = [
            (line, cells[margin : len(cells) - _blank_cells(cells[::-1])]) for line, cells in rows
        ]

    def keep_columns(self, *wanted: tuple[str, ...]) -> None:
        """If a header has one of each group's names, keep only those columns, in this order."""
        for at, (_, header) in enumerate(self.rows[:_LINES_TO_RECOGNISE]):
            names = list(map(column_name, header))
            places = [[names.index(name) for name in group if name in names] for group in wanted]
            if all(places):
                self.filled(
                    [row for row in self.rows[at:] if len(row[1]) > len(header)], len(header)
                )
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
        """The mark that some number shows to be decimal. None if the file leaves it open."""
        plain = [cell for cell in cells if _NUMBER.fullmatch(cell) and not _GROUPED.fullmatch(cell)]
        shown = [mark for mark in ".," if any(mark in cell for cell in plain)]
        if shown:
            return shown[0]
        # Beside whole numbers, 1.500 may be one too. Only where commas part cells is it not.
        doubtful = self.separator == ";" or (self.separator != "," and bool(plain))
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


def _lines_parted_by(separator: str, top: list[str]) -> int:
    parted = sum(len(split(line, separator)) > 1 for line in top)
    # Spaces also part the words of titles and phrases, so they count only where nothing else does.
    return min(parted, 1) if separator == " " else parted


def _blank_cells(cells: list[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell)
