"""Texts that translate each other line by line, each given as `FILE@L`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from kosgraph.errors import InputError, counted
from kosgraph.loaders.formats.dictionaries.cleaning import table_of_rows
from kosgraph.loaders.formats.files import FilePath, lines
from kosgraph.store.dictionaries import TranslationTable
from kosgraph.text.languages import language_of


def aligned_text(argument: FilePath) -> tuple[str, Path] | None:
    """The language and the path in `FILE@L`, or None for a plain path."""
    path, _, tag = os.fspath(argument).rpartition("@")
    if not path or Path(argument).exists() or {"/", "\\", "."} & set(tag):
        return None
    return language_of(tag), Path(path)


def read_aligned_texts(
    texts: Sequence[tuple[str, Path]], encoding: str | None
) -> Iterator[TranslationTable]:
    """A language that comes again starts the next set of texts."""
    sets: list[dict[str, Path]] = []
    for language, path in texts:
        if not sets or language in sets[-1]:
            sets.append({})
        sets[-1][language] = path
    return (_table(paths, encoding) for paths in sets)


def _table(paths: dict[str, Path], encoding: str | None) -> TranslationTable:
    first, *others = paths.values()
    if not others:
        raise InputError(
            f"{first} has no translation. Give each text with one in another language, "
            "as in news.de.txt@de news.en.txt@en."
        )
    texts = [_lines(path, encoding) for path in paths.values()]
    if len(set(map(len, texts))) > 1:
        for text in texts:
            while text and not text[-1].strip():
                text.pop()
    for path, text in zip(others, texts[1:], strict=True):
        if len(text) != len(texts[0]):
            raise InputError(
                f"{first} has {counted(len(texts[0]), 'line')}, but {path} has {len(text):,}. "
                "Each line must translate the same line of the other file."
            )
    rows = (
        {language: [line] for language, line in zip(paths, row, strict=True)}
        for row in zip(*texts, strict=True)
    )
    if table := table_of_rows(rows, ()):
        return table
    raise InputError(f"{first} has no line with a translation. Check the files.")


def _lines(path: Path, encoding: str | None) -> list[str]:
    """A stray carriage return ends no line, unless the file has no other line ends."""
    found = list(lines(path, encoding, newline="\n"))
    return found if len(found) > 1 else list(lines(path, encoding))
