"""Annif's TSV files: a text, a tab and subject URIs on each line, with no header."""

from collections.abc import Iterator

from kosgraph.loaders.formats.fields import LocatedRecord, is_uri_list
from kosgraph.loaders.formats.readers.base import DocumentReader, FormatMatch, InputFile
from kosgraph.loaders.formats.tables import DelimitedFile


def is_annif_row(line: str) -> bool:
    return any(is_uri_list(cell.strip('"\n')) for cell in line.split("\t")[1:2])


def _recognise(file: InputFile) -> FormatMatch:
    found = not file.fields.text and any(map(is_annif_row, file.first_lines()))
    return FormatMatch.PATTERN if found else FormatMatch.NONE


def _read(file: InputFile) -> Iterator[LocatedRecord]:
    for line, (text, *cells) in DelimitedFile(file.path, file.encoding, "\t", []).rows():
        subjects = [*cells[:1], *filter(is_uri_list, cells[1:])]  # other cells are remarks
        yield f"{file.path}, line {line}", {"text": text, "subjects": " ".join(subjects)}


READER = DocumentReader("annif", (), _read, _recognise, plain_text=True)
