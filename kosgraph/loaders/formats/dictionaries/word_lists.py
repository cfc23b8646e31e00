"""Word lists: a column for each language, separated by tabs, commas, semicolons or spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kosgraph.errors import InputError
from kosgraph.loaders.formats.dictionaries.cleaning import (
    OR,
    one_line,
    synonyms,
    table_of_entries,
    table_of_rows,
)
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile, language_named
from kosgraph.loaders.formats.files import lines
from kosgraph.loaders.formats.tables import DelimitedFile, find_delimiter
from kosgraph.store.dictionaries import TranslationTable

_SAMPLE_LINES = 200
_ROWS_BEFORE_THE_HEADER = 5
_COLUMN_WORDS = {
    "source",
    "target",
    "src",
    "tgt",
    "term",
    "word",
    "headword",
    "translation",
    "text",
}


def read_word_list(file: DictionaryFile) -> TranslationTable:
    rows = list(_rows(file))
    named = file.named_languages()
    # One --langs cannot describe both en-de.tsv and de-en.tsv.
    hints = (file.langs, named) if file.alone else (named, file.langs)
    expected = hints[0] or hints[1]
    for at, cells in enumerate(rows[:_ROWS_BEFORE_THE_HEADER]):
        if columns := _header(cells, expected):
            rows = rows[at + 1 :]
            break
    else:
        file.direction(*hints)
        columns = _unnamed_columns(file, rows, expected)
        if all(_words(cell) <= _COLUMN_WORDS for cell in rows[0][: max(columns.values()) + 1]):
            del rows[0]
    texts = {
        language: [one_line(cells[at]) if at < len(cells) else "" for cells in rows]
        for language, at in columns.items()
    }
    if len(texts) == 2:
        (source, headwords), (target, translations) = texts.items()
        return table_of_entries(list(map(synonyms, headwords)), translations, source, target)
    cut = ([synonyms(cell).split(OR) for cell in row] for row in zip(*texts.values(), strict=True))
    return table_of_rows((dict(zip(texts, row, strict=True)) for row in cut), ())


def _rows(file: DictionaryFile) -> Iterator[list[str]]:
    """The rows that have two cells or more. Titles and comments are left out."""
    filled = (line for line in lines(file.path, file.encoding) if line.strip() and line[0] != "#")
    sample = islice(filled, _SAMPLE_LINES)
    rows: Iterator[list[str]]
    if delimiter := find_delimiter(_regularity, *sample, delimiters="\t;|,"):
        rows = (cells for _, cells in DelimitedFile(file.path, file.encoding, delimiter, []).rows())
    else:
        rows = _rows_of_words(file)
    for cells in rows:
        if not cells[0].startswith("#") and sum(1 for cell in cells if cell.strip()) > 1:
            yield cells


def _regularity(*rows: list[str]) -> int:
    """How many lines a delimiter splits, if that is most of them."""
    split = sum(len(cells) > 1 for cells in rows)
    return split if 2 * split > len(rows) else 0


def _rows_of_words(file: DictionaryFile) -> Iterator[list[str]]:
    for number, line in enumerate(lines(file.path, file.encoding), 1):
        cells = re.split(r"\s{2,}|\t", line.strip())
        cells = cells if len(cells) > 1 else line.split()
        if len(cells) > max(len(file.langs), 2) and not line.startswith("#"):
            raise InputError(
                f"{file.path}, line {number}: not a word and its translation. Put a tab between "
                "them, or give texts that are aligned line by line as FILE@LANGUAGE."
            )
        if cells:
            yield cells


def _header(cells: list[str], expected: tuple[str, ...]) -> dict[str, int]:
    """The column of each language, if this row names two or more."""
    columns: dict[str, int] = {}
    for at, cell in enumerate(cells):
        rest = _words(cell) - _COLUMN_WORDS
        if language := language_named(cell) or (len(rest) == 1 and language_named(*rest)):
            columns.setdefault(language, at)
    if len(columns) > 2 and columns.get("id") == 0 and "id" not in expected:
        del columns["id"]  # a number, not Indonesian
    # English "to" and German "zu" are a pair of words, although both are language tags.
    return (
        columns if len(columns) > 1 and (not expected or len(columns.keys() & expected) > 1) else {}
    )


def _unnamed_columns(
    file: DictionaryFile, rows: list[list[str]], languages: tuple[str, ...]
) -> dict[str, int]:
    """The first columns that hold words. Others are empty, or hold row numbers or scores."""
    sample = rows[:_SAMPLE_LINES]
    filled = Counter(
        at for cells in sample for at, cell in enumerate(cells) if any(map(str.isalpha, cell))
    )
    places = sorted(at for at, count in filled.items() if 2 * count > len(sample))
    if len(places) < len(languages):
        raise InputError(
            f"{file.path} does not have a column of words for each of {', '.join(languages)}. "
            "Put a tab between a word and its translation."
        )
    return dict(zip(languages, places, strict=False))


def _words(cell: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", cell.casefold()))
