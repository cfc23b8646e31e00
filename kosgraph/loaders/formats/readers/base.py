"""What a document reader declares, and the file that it receives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kosgraph.errors import InputError
from kosgraph.loaders.formats.fields import Fields, LocatedRecord
from kosgraph.loaders.formats.files import lines, plain_name
from kosgraph.loaders.formats.tables import first_cells

_LINES_TO_RECOGNISE = 30


class FormatMatch(IntEnum):
    """How strongly a file's content indicates a format."""

    NONE = 0
    PATTERN = 1  # some lines look like the format
    HEADER = 2  # a header names the fields that we need
    SIGNATURE = 3  # no other format starts like this


@dataclass(frozen=True)
class InputFile:
    """A file to read, with the user's options. `files.open_bytes(path)` opens a binary one."""

    path: Path
    id: str  # for a file that contains one document without an id
    fields: Fields
    encoding: str | None
    folder: Path | None = None  # the folder that the user named, if the file was found in one

    @property
    def ending(self) -> str:
        return plain_name(self.path).suffix.lower()

    def first_lines(self) -> list[str]:
        """The first lines that are not blank. Raises InputError for an empty or a binary file."""
        filled = filter(str.strip, lines(self.path, self.encoding))
        if not (found := list(islice(filled, _LINES_TO_RECOGNISE))):
            raise InputError(f"{self.path} is empty.")
        return found

    def unrecognised(self) -> InputError:
        """The error for a file in which no text field was found."""
        error = self.fields.missing(str(self.path), first_cells(self.path, self.encoding))
        return InputError(f"{error} If it is not a table, use `corpus load --format`.")


class DocumentReader(NamedTuple):
    """The reader of one document format.

    Attributes:
        name: The value of `--format`.
        endings: Its file endings, in lower case and with the dot.
        read: Yields each record with its place in the file, for messages. A record has the fields
            of a JSON document: `id`, `title`, `text`, `lang`, `subjects` and metadata.
        recognise: Checks the content of a file. By default only the ending identifies the format.
        plain_text: The file is usable as a text without this reader, as a table is.
        in_folders: Files with these endings are loaded when they are found in a folder.
    """

    name: str
    endings: tuple[str, ...]
    read: Callable[[InputFile], Iterable[LocatedRecord]]
    recognise: Callable[[InputFile], FormatMatch] = lambda _: FormatMatch.NONE
    plain_text: bool = False
    in_folders: bool = True
