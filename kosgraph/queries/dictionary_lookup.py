"""Look a word up in a dictionary, in all of its languages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kosgraph.arrays import Ints
from kosgraph.blocks import Block, Table
from kosgraph.errors import InputError, listed
from kosgraph.graph.cache import Key
from kosgraph.records import Record, Results
from kosgraph.store.dictionaries import Dictionary
from kosgraph.text.words import UNSPACED, normal

_EXAMPLES = 10


class DictionaryEntry(Record):
    """A text in the dictionary, with its translations into one language, in the file's order."""

    text: str
    lang: str
    translations: tuple[str, ...]
    translation_lang: str


class Lookup(Results[DictionaryEntry]):
    """What a dictionary has for a word.

    Attributes:
        exact: Whether the word has entries of its own. If not, the results are the first phrases
            and sentences that contain it.
    """

    dictionary: str
    word: str
    exact: bool

    def blocks(self) -> Iterable[Block]:
        if not self.exact:
            more = " These contain it:" if self.results else ""
            yield f"The dictionary {self.dictionary} has no entry for {self.word!r}.{more}"
        rows = [[one.lang, one.text, one.translation_lang, one.translations] for one in self]
        yield Table(["from", "text", "to", "translations"], rows)


@dataclass(frozen=True)
class _Cells:
    """A dictionary's cells in UTF-8, each after a newline, as written and in normal form.

    They come language by language, with the same rows in each. Scanning these bytes takes
    milliseconds, which is less than loading an index would.
    """

    languages: list[str]
    written: Ints
    starts: Ints
    folded: Ints
    folded_starts: Ints

    @property
    def rows(self) -> int:
        return (len(self.starts) - 1) // len(self.languages)

    def texts(self, language: str, row: int) -> list[str]:
        at = self.languages.index(language) * self.rows + row
        cell = self.written[self.starts[at] + 1 : self.starts[at + 1]].tobytes().decode()
        return cell.split("\t") if cell else []

    def search(self, pattern: bytes, lang: str | None) -> Iterator[tuple[str, int, str]]:
        """The language, the row and each text of the cells whose normal form matches."""
        for found in re.finditer(pattern, self.folded.data):
            at = int(np.searchsorted(self.folded_starts, found.start())) - 1
            language, row = self.languages[at // self.rows], at % self.rows
            if lang in (None, language):
                yield from ((language, row, text) for text in self.texts(language, row))


def look_up(dictionary: Dictionary, word: str, lang: str | None) -> Lookup:
    wanted = normal(" ".join(word.split()))
    if not wanted:
        raise InputError("The word is empty. Give a word or a phrase.")
    if lang and lang not in dictionary.languages:
        known = listed(dictionary.languages, 10)
        raise InputError(f"The dictionary {dictionary.name} has no {lang}. It has {known}.")
    key = Key("Dictionary", dictionary.name, "cells")
    cells = dictionary.graph.cache.get(
        key, dictionary.fingerprint, _Cells, lambda: _cells(dictionary)
    )
    # A pattern that starts with a literal is many times faster, so the look-behind comes after it.
    literal = re.escape(wanted.encode())
    whole = cells.search(rb"%b(?<=[\t\n]%b)(?=[\t\n])" % (literal, literal), lang)
    exact = [found for found in whole if normal(found[2]) == wanted]
    escaped = re.escape(wanted)
    as_a_word = re.compile(escaped if UNSPACED.search(wanted) else rf"(?<!\w){escaped}(?!\w)")
    containing = (one for one in cells.search(literal, lang) if as_a_word.search(normal(one[2])))
    entries = _entries(cells, exact or islice(containing, _EXAMPLES))
    return Lookup(entries, dictionary.name, word, bool(exact))


def _entries(cells: _Cells, found: Iterable[tuple[str, int, str]]) -> tuple[DictionaryEntry, ...]:
    translations: dict[tuple[str, str, str], list[str]] = {}
    for source, row, text in found:
        for target in cells.languages:
            if target != source and (texts := cells.texts(target, row)):
                translations.setdefault((text, source, target), []).extend(texts)
    return tuple(
        DictionaryEntry(text, source, tuple(dict.fromkeys(texts)), target)
        for (text, source, target), texts in translations.items()
    )


def _cells(dictionary: Dictionary) -> _Cells:
    languages = list(dictionary.languages)
    tables = dictionary.tables(languages)
    cells = [
        cell
        for language in languages
        for table in tables
        for cell in table.get(language) or [""] * max(map(len, table.values()))
    ]
    return _Cells(languages, *_joined(cells), *_joined(map(normal, cells)))


def _joined(cells: Iterable[str]) -> tuple[Ints, Ints]:
    content = np.frombuffer("\n".join(["", *cells, ""]).encode(), np.uint8)
    return content, np.flatnonzero(content == ord("\n"))
