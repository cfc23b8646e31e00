"""A table with a header row and one document in each row."""

from collections.abc import Iterator
from itertools import islice

from kosgraph.loaders.formats.fields import LocatedRecord
from kosgraph.loaders.formats.files import lines
from kosgraph.loaders.formats.readers.annif_tsv import is_annif_row
from kosgraph.loaders.formats.readers.base import DocumentReader, FormatMatch, InputFile
from kosgraph.loaders.formats.readers.plain_text import TEXT_ENDINGS
from kosgraph.loaders.formats.tables import DelimitedFile, find_table

_ENDINGS = (".csv", ".tsv")


def _table(file: InputFile, min_columns: int = 1) -> DelimitedFile | None:
    path, encoding, fit = file.path, file.encoding, file.fields.fit
    table = find_table(path, encoding, lambda names: len(names) >= min_columns and fit(names))
    # In Annif's format, a text such as "Title" is not a header.
    if table and any(map(is_annif_row, islice(lines(path, encoding), table.header_line))):
        return None
    return table


def _recognise(file: InputFile) -> FormatMatch:
    # Prose can have a line that reads "title", so a text file needs two columns to be a table.
    found = _table(file, 2 if file.ending in TEXT_ENDINGS else 1)
    return FormatMatch.HEADER if found else FormatMatch.NONE


def _read(file: InputFile) -> Iterator[LocatedRecord]:
    if not (table := _table(file)):
        raise file.unrecognised()
    return ((f"{file.path}, line {line}", record) for line, record in table.records())


READER = DocumentReader("table", _ENDINGS, _read, _recognise, plain_text=True, in_folders=False)
