"""A text as words, with the capitals and the punctuation that their normal forms leave out."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count
from operator import attrgetter
from typing import NamedTuple

import regex

from kosgraph.text.folding import standard
from kosgraph.text.lemmas import is_known
from kosgraph.text.mentions.word_cache import WordCache
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import MAX_WORD_LENGTH, UNSPACED, tokens

OMIT_VOWELS = ("ar", "he")
CLAUSE_BREAK = regex.compile(r"[\p{Terminal_Punctuation}()\[\]]")

_HYPHENS = ("-", "\u2010", "\u2011", "\u00ad")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}:]")


class WrittenWord(NamedTuple):
    """A word as the text has it. `after` is the punctuation up to the next word or space."""

    word: str
    text: str
    before: str
    after: str
    capitalised: bool
    hyphenated: bool
    ends_chunk: bool


class Passage:
    """Labels are matched against `units`, and `word_of` has the number of each unit's word."""

    def __init__(self, text: str, language: str) -> None:
        self.language, self.has_capitals = language, text.lower() != text
        self._text, self._chunks = text, list(map(_WRITTEN.__getitem__, text.split()))
        self.written = list(chain.from_iterable(self._chunks))
        self._first_line = sum(map(len, self._chunks[: len(text.partition("\n")[0].split())]))
        self._headlines: dict[int, bool] = {}
        self.words = self.units = list(map(attrgetter("word"), self.written))
        self.word_of: Sequence[int] = range(len(self.words))
        if not text.isascii() and UNSPACED.search(text):
            pieces = [units_of(word, language) for word in self.words]
            self.units = list(chain.from_iterable(pieces))
            self.word_of = [at for at, some in enumerate(pieces) for _ in some]

    def hyphenated(self) -> dict[int, str]:
        """For each unit that a hyphen follows, the word that it makes with the next."""
        found = list(compress(count(), map(attrgetter("hyphenated"), self.written[:-1])))
        if self.units is not self.words:
            found = [bisect_right(self.word_of, at) - 1 for at in found]
        return {at: self.units[at] + self.units[at + 1] for at in found}

    def cuts_words(self, first: int, last: int) -> bool:
        """Whether these units are one character of a longer word, or begin and end inside words."""
        word_of = self.word_of
        begins_inside = first > 0 and word_of[first - 1] == word_of[first]
        ends_inside = last + 1 < len(word_of) and word_of[last + 1] == word_of[last]
        return begins_inside + ends_inside > (last > first)

    def is_fragment(self, at: int) -> bool:
        """Whether this is half of a word that was broken at the end of a line: `car-` in carbon."""
        for first in (at - 1, at):
            half = self.written[first]
            if half.hyphenated and half.ends_chunk and 0 <= first < len(self.words) - 1:
                return is_known(half.word + self.words[first + 1], self.language)
        return False

    def breaks_after(self, at: int) -> bool:
        """Whether punctuation parts this word from the next, as a comma or a full stop does."""
        word = self.written[at]
        between = word.after + self.written[at + 1].before
        ends_title = at + 1 == self._first_line and not word.hyphenated and self.in_headline(at)
        if ends_title and self.written[at + 1].capitalised:
            return True
        if between == "." and (len(word.word) == 1 or "." in word.word):
            return False  # an initial, or U.S.
        return bool(between and CLAUSE_BREAK.search(between))

    def begins_sentence(self, at: int) -> bool:
        if not at or self.in_headline(at - 1):
            return True
        return self.breaks_after(at - 1) and bool(_SENTENCE_END.search(self.written[at - 1].after))

    def in_headline(self, at: int) -> bool:
        """Whether the word's line is in Title Case or in capitals, so that case says nothing."""
        if at < self._first_line:
            start, stop, opens = 0, self._first_line, True
        else:
            line = bisect_right(self._line_starts, at) - 1
            previous, start, stop = self._line_starts[line - 1 : line + 2]
            opens = previous == start
        if start not in self._headlines:
            lower = [one.word for one in self.written[start:stop] if one.text.islower()]
            minor = all(len(word) < 3 or word in stop_words(self.language) for word in lower)
            # Inside a paragraph, a line with few small words is more likely a list of names.
            self._headlines[start] = minor if opens else not lower
        return self._headlines[start]

    @cached_property
    def _line_starts(self) -> list[int]:
        words_before = list(accumulate(map(len, self._chunks), initial=0))
        chunks = map(len, map(str.split, self._text.split("\n")))
        return [words_before[chunk] for chunk in accumulate(chunks, initial=0)]


def units_of(word: str, language: str) -> list[str]:
    """A script without spaces is split into characters, because its words depend on context."""
    return list(standard([word], language)[0]) if UNSPACED.match(word) else [word]


def _written(chunk: str) -> tuple[WrittenWord, ...]:
    if chunk.isascii() and chunk.isalnum() and len(chunk) <= MAX_WORD_LENGTH:
        return (WrittenWord(chunk.lower(), chunk, "", "", chunk[0].isupper(), False, True),)
    found, written = tokens(chunk), []
    for at, (word, start, end) in enumerate(found):
        last = at + 1 == len(found)
        text, after = chunk[start:end], chunk[end : None if last else found[at + 1].start]
        hyphenated = (after or text[-1]) in _HYPHENS
        before, capitalised = "" if at else chunk[:start], text[0].isupper()
        written.append(WrittenWord(word, text, before, after, capitalised, hyphenated, last))
    return tuple(written)


_WRITTEN = WordCache(_written)
