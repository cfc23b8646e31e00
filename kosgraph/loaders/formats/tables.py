"""Tables as people and spreadsheets save them: any separator, a title on top, empty rows."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import MAX_LINE_LENGTH, FilePath, lines
from kosgraph.text.words import column_name

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ("\t", ",", ";", "|")

_LINES_BEFORE_THE_HEADER = 30


@dataclass(frozen=True)
class DelimitedFile:
    """`columns` holds `column_name`s, and `header_line` is 0 in a table without a header."""

    path: FilePath
    encoding: str | None
    separator: str
    columns: list[str]
    header_line: int = 0

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of each row below the header that is not empty."""
        return self._rows(quoted=self.separator != "\t" or self._tabs_are_quoted())

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Like `rows`, by column, and without empty cells."""
        width = len(self.columns)
        for line, cells in self.rows():
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.path}, line {line}: {len(cells)} cells under {width} columns. "
                    f"Put quotes around a cell that holds {self.separator!r}."
                )
            yield (
                line,
                {name: cell for name, cell in zip(self.columns, cells, strict=False) if cell},
            )

    def _body(self) -> Iterator[str]:
        return islice(lines(self.path, self.encoding), self.header_line, None)

    def _rows(self, quoted: bool) -> Iterator[tuple[int, list[str]]]:
        reader = _reader(self._body(), self.separator, quoted=quoted)
        line = self.header_line + 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield line, cells
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {line}: a quoted cell is not closed properly ({error}). "
                "Double the quotes inside a quoted cell."
            ) from None

    def _tabs_are_quoted(self) -> bool:
        """Spreadsheets quote the cells of a TSV file; programs write quotes as plain text."""
        reader = _reader(self._body(), "\t")
        try:
            rows = sum(1 for _ in reader)
        except csv.Error:
            return False
        if rows == reader.line_num:
            return True
        # A cell spans lines, unless each line is a whole row and two stray quotes paired up.
        return len({line.count("\t") for line in self._body() if line.strip()}) > 1


def find_table(
    path: FilePath, encoding: str | None, is_header: Callable[[list[str]], bool]
) -> DelimitedFile | None:
    """The table under the widest of the first lines that `is_header` accepts, if there is one."""
    top = list(islice(lines(path, encoding), _LINES_BEFORE_THE_HEADER))
    found = []
    for number, line in enumerate(top, 1):
        for separator in SEPARATORS:
            names = [column_name(cell) for cell in split(line, separator)]
            if is_header(names):
                found.append((number, separator, names))
        # A lone word may be a title that happens to name a column, so look on for a wider line.
        if any(sum(map(bool, names)) > 1 for _, _, names in found):
            break
    if not found:
        return None
    number, separator, names = max(found, key=lambda one: (sum(map(bool, one[2])), len(one[2])))
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{path}, line {number}: two columns are named {listed(repeated)}.")
    columns = [name or f"column_{place}" for place, name in enumerate(names, 1)]
    return DelimitedFile(path, encoding, separator, columns, number)


def first_cells(path: FilePath, encoding: str | None) -> list[str]:
    """The widest reading of the first line that is not empty, to show when no header fits."""
    line = next((line for line in lines(path, encoding) if line.strip()), "")
    return [cell[:40] for cell in max((split(line, mark) for mark in SEPARATORS), key=len)]


def split(line: str, separator: str) -> list[str]:
    return next(_reader([line.rstrip("\n")], separator, strict=False), [])


def _reader(
    source: Iterable[str], separator: str, *, quoted: bool = True, strict: bool = True
) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    return csv.reader(
        source,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=strict,
        skipinitialspace=True,
    )
