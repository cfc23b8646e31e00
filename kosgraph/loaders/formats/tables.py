"""Tables as people and spreadsheets save them: any delimiter, a title on top, empty rows."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import MAX_LINE_LENGTH, FilePath, lines
from kosgraph.text.words import column_name

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = "\t,;|"
_CODE_FENCE = "```"  # ends a table that was copied from Markdown

_LINES_BEFORE_THE_HEADER = 30


@dataclass(frozen=True)
class DelimitedFile:
    """A table. `columns` are normalised by `column_name`; without a header, `header_line` is 0."""

    path: FilePath
    encoding: str | None
    delimiter: str
    columns: list[str]
    header_line: int = 0

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of each row below the header that is not empty."""
        quoted = self.delimiter != "\t" or self._tabs_are_quoted()
        reader = _reader(self._body(), self.delimiter, quoted=quoted)
        line = self.header_line + 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)) and cells != [_CODE_FENCE]:
                    yield line, cells
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {line}: a quoted cell is not closed properly ({error}). "
                "Double the quotes inside a quoted cell."
            ) from None

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Like `rows`, but the cells are keyed by column name and empty cells are left out."""
        width = len(self.columns)
        for line, cells in self.rows():
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.path}, line {line}: {len(cells)} cells under {width} columns. "
                    f"Put quotes around a cell that contains {self.delimiter!r}."
                )
            named = zip(self.columns, cells, strict=False)
            yield line, {name: cell for name, cell in named if cell}

    def _body(self) -> Iterator[str]:
        return islice(lines(self.path, self.encoding), self.header_line, None)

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


def find_delimiter(
    rate: Callable[..., Any], *sample: str, delimiters: str = _DELIMITERS
) -> str | None:
    """The delimiter that splits the sample lines best, or None if no delimiter fits.

    `rate` receives the cells of each line, one argument for each line. It returns a rating, which
    is false if the cells do not fit. On a tie, the earlier of `delimiters` wins.
    """
    ratings = {one: rate(*(split(line, one) for line in sample)) for one in delimiters}
    return max(filter(ratings.get, ratings), key=ratings.__getitem__, default=None)


def find_table(
    path: FilePath, encoding: str | None, is_header: Callable[[list[str]], bool]
) -> DelimitedFile | None:
    """The table whose header is the widest of the first lines that `is_header` accepts."""

    def width(cells: list[str]) -> tuple[int, ...]:
        names = list(map(column_name, cells))
        return (sum(map(bool, names)), len(names)) if is_header(names) else ()

    found = []
    for number, line in enumerate(list(islice(lines(path, encoding), _LINES_BEFORE_THE_HEADER)), 1):
        if delimiter := find_delimiter(width, line):
            found.append((number, delimiter, names := [*map(column_name, split(line, delimiter))]))
            # A single word may be a title that equals a column name, so look for a wider line.
            if sum(map(bool, names)) > 1:
                break
    if not found:
        return None
    number, delimiter, names = max(found, key=lambda header: width(header[2]))
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{path}, line {number}: two columns are named {listed(repeated)}.")
    columns = [name or f"column_{place}" for place, name in enumerate(names, 1)]
    return DelimitedFile(path, encoding, delimiter, columns, number)


def first_cells(path: FilePath, encoding: str | None) -> list[str]:
    """The cells of the first line that is not blank, to show when no header is found."""
    line = next((line for line in lines(path, encoding) if line.strip()), "")
    return [cell[:40] for cell in split(line, find_delimiter(len, line) or ",")]


def split(line: str, delimiter: str) -> list[str]:
    return next(_reader([line.rstrip("\n")], delimiter, strict=False), [])


def _reader(
    source: Iterable[str], delimiter: str, *, quoted: bool = True, strict: bool = True
) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(
        source, delimiter=delimiter, quoting=quoting, strict=strict, skipinitialspace=True
    )
