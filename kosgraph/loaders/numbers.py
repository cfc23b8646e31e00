"""Small tables of words and numbers: term values, rated pairs, similarity matrices, word lists."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import InputError
from kosgraph.loaders.files import FilePath, lines
from kosgraph.loaders.tables import SEPARATORS, Table, split

_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
# 1,234 is a thousand in London and a little over one in Berlin.
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_STARTS_A_NUMBER = re.compile(r"\W{0,3}\d")
_LINES_TO_RECOGNISE = 50

_Row = tuple[int, list[str]]


def read_values(path: FilePath, encoding: str | None = None) -> dict[str, float]:
    """Rows of a name and a number, with or without a header."""
    values: dict[str, float] = {}
    for line, (name,), (value,) in _Sheet(path, encoding).body(names=1, numbers=1):
        if values.setdefault(name, value) != value:
            raise InputError(f"{path}, line {line}: {name!r} has a second value. Keep one.")
    return values


def read_rated_pairs(path: FilePath, encoding: str | None = None) -> list[tuple[str, str, float]]:
    rows = _Sheet(path, encoding).body(names=2, numbers=1)
    return [(a, b, rating) for _, (a, b), (rating,) in rows]


def read_similarities(path: FilePath, encoding: str | None = None) -> tuple[list[str], Floats]:
    """A square table with the words down its first column and across the row above."""
    sheet = _Sheet(path, encoding)
    width = max((len(cells) for _, cells in sheet.rows), default=1) - 1
    header = next((row for row in sheet.rows if len(row[1]) >= max(width, 2)), (0, []))
    sheet.rows = [row for row in sheet.rows if row[0] > header[0]]
    body = {name: values for _, (name,), values in sheet.body(names=1, numbers=width)}
    words = header[1][-width:]
    if sorted(map(str.casefold, words)) != sorted(map(str.casefold, body)):
        raise InputError(f"{path}, line {header[0]}: the columns must name each row's word once.")
    order = [[word.casefold() for word in words].index(name.casefold()) for name in body]
    return list(body), np.array(list(body.values()))[:, order]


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
            (line, [cell.strip() for cell in cells])
            for line, cells in Table(path, encoding, self.separator, []).rows()
            if not cells[0].startswith(("#", "sep="))
        ]
        margin = min((_blank_cells(cells) for _, cells in rows), default=0)
        self.rows: list[_Row] = [
            (line, cells[margin : len(cells) - _blank_cells(cells[::-1])]) for line, cells in rows
        ]

    def body(self, names: int, numbers: int) -> Iterator[tuple[int, list[str], list[float]]]:
        """The rows below the title and the header, if there are any."""
        full = (at for at, (_, cells) in enumerate(self.rows) if len(cells) >= names + numbers)
        start = next(full, len(self.rows))
        if start < len(self.rows) and not _STARTS_A_NUMBER.match(self.rows[start][1][names]):
            start += 1
        if start == len(self.rows):
            raise InputError(
                f"{self.path} has no row of {names + numbers} cells that ends in a number."
            )
        written = [cell for _, cells in self.rows[start:] for cell in cells[names:]]
        decimal_mark = self._decimal_mark(written)
        for line, cells in self.rows[start:]:
            if len(cells) != names + numbers or not all(cells):
                raise InputError(
                    f"{self.path}, line {line}: expected {names + numbers} filled cells, "
                    f"not {cells[: names + numbers + 2]}."
                )
            yield (
                line,
                cells[:names],
                [self._number(one, decimal_mark, line) for one in cells[names:]],
            )

    def _decimal_mark(self, cells: list[str]) -> str | None:
        """The mark that some number shows to be decimal. None if the file leaves it open."""
        plain = [cell for cell in cells if _NUMBER.fullmatch(cell) and not _GROUPED.fullmatch(cell)]
        shown = [mark for mark in ".," if any(mark in cell for cell in plain)]
        return shown[0] if shown else None if self.separator == ";" else "."

    def _number(self, cell: str, decimal_mark: str | None, line: int) -> float:
        if not _NUMBER.fullmatch(cell) or set(cell) & set(".,") - {decimal_mark}:
            raise InputError(
                f"{self.path}, line {line}: cannot be sure what number {cell!r} is. Write numbers "
                "like 1234.5, with one decimal mark throughout and no thousands separator or unit."
            )
        return float(cell.replace(",", ".").replace("−", "-"))


def _lines_parted_by(separator: str, top: list[str]) -> int:
    parted = sum(len(split(line, separator)) > 1 for line in top)
    # Spaces also part the words of titles and phrases, so they count only where nothing else does.
    return min(parted, 1) if separator == " " else parted


def _blank_cells(cells: list[str]) -> int:
    return next(at for at, cell in enumerate(cells) if cell)
