"""Word lists: a column for each language, separated by tabs, commas, semicolons or spaces."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kosgraph.errors import InputError, counted
from kosgraph.loaders.formats.dictionaries.cleaning import (
    is_running_text,
    one_line,
    synonyms_of,
    table_of_rows,
)
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile, language_named
from kosgraph.loaders.formats.files import lines
from kosgraph.loaders.formats.tables import DelimitedFile, find_delimiter
from kosgraph.progress import Advance, log, task
from kosgraph.store.dictionaries import TranslationTable

_SAMPLE_LINES = 200
_ROWS_BEFORE_THE_HEADER = 5
_LONGEST_CODE = 3
_COLUMN_WORDS = {"source", "target", "term", "word", "headword", "translation", "text"}


def read_word_list(file: DictionaryFile) -> TranslationTable:
    rows = list(_rows(file))
    named = file.named_languages()
    # One --langs cannot describe both en-de.tsv and de-en.tsv.
    hints = (file.langs, named) if file.alone else (named, file.langs)
    expected = hints[0] or hints[1]
    if header := _header(rows, expected):
        rows, columns = rows[header[0] + 1 :], header[1]
    else:
        file.direction(*hints)
        columns = _unnamed_columns(file, rows, expected)
        if all(_words(cell) <= _COLUMN_WORDS for cell in rows[0][: max(columns.values()) + 1]):
            del rows[0]
    texts = {
        language: [_plain(cells[at]) if at < len(cells) else "" for cells in rows]
        for language, at in columns.items()
    }
    with task(f"Reading {file.path}", len(rows)) as advance:
        return table_of_rows(_entries(texts, advance), file.langs if file.alone else ())


def _entries(texts: dict[str, list[str]], advance: Advance) -> Iterator[dict[str, list[str]]]:
    """Words are cleaned like a dictionary's, and sentences are kept as they are."""
    cleaned = {language: synonyms_of(cells, language) for language, cells in texts.items()}
    for at, row in enumerate(zip(*texts.values(), strict=True)):
        if any(map(is_running_text, row)):
            yield {language: [cells[at]] for language, cells in texts.items()}
        else:
            yield {language: cells[at] for language, cells in cleaned.items()}
        advance(1)


def _rows(file: DictionaryFile) -> Iterator[list[str]]:
    """The rows that have two cells or more. Titles and comments are left out."""
    filled = (line for line in lines(file.path, file.encoding) if line.strip() and line[0] != "#")
    sample = list(islice(filled, _SAMPLE_LINES))
    delimiter = find_delimiter(_regularity, *sample, delimiters="\t")
    if delimiter := delimiter or find_delimiter(_regularity, *sample, delimiters=";|,"):
        rows = DelimitedFile(file.path, file.encoding, delimiter, []).rows()
    else:
        rows = _rows_of_words(file)
    kept, untranslated = 0, []
    for line, cells in rows:
        if cells[0].startswith("#") and cells[0] != "#":
            continue
        if sum(map(bool, map(str.strip, cells))) > 1:
            kept += 1
            yield cells
        elif kept:
            untranslated.append(line)
    if len(untranslated) > kept:
        raise InputError(
            f"{file.path}, line {untranslated[0]}: no translation, as in most of its lines. "
            "Put a tab between a word and its translation."
        )
    if untranslated:
        skipped = counted(len(untranslated), "row")
        log.warning(
            f"{file.path}: skipped {skipped} with no translation, from line {untranslated[0]}."
        )


def _regularity(*rows: list[str]) -> tuple[int, ...]:
    """How many lines a delimiter splits, if that is most of them, and how few quotes it leaves."""
    split = sum(len(cells) > 1 for cells in rows)
    quotes = sum('"' in cell for cells in rows for cell in cells)
    return (split, -quotes) if 2 * split > len(rows) else ()


def _rows_of_words(file: DictionaryFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines(file.path, file.encoding), 1):
        cells = re.split(r"\s{2,}|\t", line.strip())
        cells = cells if len(cells) > 1 else line.split()
        if len(cells) > max(len(file.langs), 2) and not line.startswith("#"):
            raise InputError(
                f"{file.path}, line {number}: not a word and its translation. Put a tab between "
                "them, or give texts that are aligned line by line as FILE@LANGUAGE."
            )
        if cells:
            yield number, cells


def _header(rows: list[list[str]], expected: tuple[str, ...]) -> tuple[int, dict[str, int]] | None:
    """The row that names two languages or more, and the column of each."""
    for number, cells in enumerate(rows[:_ROWS_BEFORE_THE_HEADER]):
        columns: dict[str, int] = {}
        for at, cell in enumerate(cells):
            rest = _words(cell) - _COLUMN_WORDS
            if language := language_named(cell) or (len(rest) == 1 and language_named(*rest)):
                columns.setdefault(language, at)
        if len(columns) > 2 and columns.get("id") == 0 and "id" not in expected:
            del columns["id"]  # a number, not Indonesian
        # English "to" and German "zu" are a pair of words, although both are language tags.
        spelt_out = all(len(cells[at].strip()) > _LONGEST_CODE for at in columns.values())
        likely = len(columns.keys() & expected) > 1 if expected else number == 0
        if len(columns) > 1 and (spelt_out or likely):
            return number, columns
    return None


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


def _plain(cell: str) -> str:
    return one_line(html.unescape(cell) if "&" in cell and ";" in cell else cell)
