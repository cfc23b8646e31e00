"""The registry of document formats, and the choice of a reader for a file.

To add a format, write a module in this package that defines `READER`, and add the module's name
to `_MODULES`. The order of the names has no effect. Every module is imported on the first read,
so import a heavy library inside the function that uses it.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from kosgraph.errors import InputError
from kosgraph.loaders.formats.readers.base import DocumentReader, FormatMatch, InputFile

_MODULES = (
    "annif_tsv",
    "json_objects",
    "plain_text",
    "table",
)


@cache
def all_readers() -> list[DocumentReader]:
    readers = (import_module(f"{__name__}.{module}").READER for module in _MODULES)
    return sorted(readers, key=lambda reader: reader.name)


def reader_named(name: str) -> DocumentReader:
    by_name = {reader.name: reader for reader in all_readers()}
    if name.lower() not in by_name:
        raise InputError(f"Unknown format {name!r}. Use one of these: {', '.join(by_name)}.")
    return by_name[name.lower()]


def detect_reader(file: InputFile, readers: Sequence[DocumentReader]) -> DocumentReader | None:
    """The reader that matches the content best, or else the only one with the file's ending.

    People give plain-text files any ending, so all readers compete for such a file. For other
    formats, and for every file in a folder, only the readers with the file's ending compete.
    """
    by_ending = [reader for reader in readers if file.ending in reader.endings]
    best, best_match = by_ending[0] if len(by_ending) == 1 else None, FormatMatch.NONE
    if by_ending and (file.folder or not any(reader.plain_text for reader in by_ending)):
        readers = [] if best else by_ending
    failure = None
    for reader in sorted(readers, key=lambda reader: reader not in by_ending):
        try:
            match = reader.recognise(file)
        except InputError as error:  # a binary file fails the checks of the text formats
            failure = failure or error
            continue
        if match is FormatMatch.SIGNATURE:
            return reader
        if match > best_match:
            best, best_match = reader, match
    if failure:
        raise failure
    return best
