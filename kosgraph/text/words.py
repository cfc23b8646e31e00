"""Split text in any script into words, and normalise each word."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker

# Neo4j's index keys are limited to about 8 kB.
MAX_WORD_LENGTH = 256

_INVISIBLE = r"[\p{Cf}--\u200b]"
_LETTER = r"[\p{L}--ʼ]"  # Unicode counts that apostrophe as a letter
_WORD = regex.compile(
    rf"""
      (?: \p{{LC}} \. )+ \p{{LC}} (?! [\p{{L}}\p{{M}}\p{{N}}] )      # U.S.
    | \p{{LC}} (?: \+\+ | \# ) (?! [\p{{L}}\p{{N}}] )                # C++, C#
    | [\p{{Extended_Pictographic}}--[©®™‼⁉ℹ]] | \p{{Regional_Indicator}}{{2}}   # emoji
    | [{_LETTER}\p{{N}}]
      (?: [{_LETTER}\p{{M}}\p{{N}}{_INVISIBLE}]+
        | (?<= \d ) [.,] (?= \d )                                    # 1,000.5
        | (?<= \p{{Cyrillic}} ) ['’ʼ] (?= [яюєїёеіЯЮЄЇЁЕІ] )           # м'ясо
      )*
    """,
    regex.VERBOSE | regex.V1,
)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_OPTIONAL_MARKS = regex.compile(
    rf"""
      {_INVISIBLE} | \p{{Variation_Selector}}
    | \u0640                                             # tatweel
    | [\p{{Mn}}&&[\u0591-\u05c7\u0610-\u06ed]]           # Hebrew points, Arabic vowels
    | (?<= \p{{Cyrillic}} ) \u0301                       # stress
    """,
    regex.VERBOSE | regex.V1,
)
_PLAIN_ALEF_AND_APOSTROPHE = str.maketrans("أإآٱ’ʼ", "اااا''")
_FOREIGN_DIGIT = regex.compile(r"[\p{Nd}--0-9]", regex.V1)


class Token(NamedTuple):
    """A word's normal form, and its offsets in the original text."""

    word: str
    start: int
    end: int


def words(text: str) -> list[str]:
    """The normal forms of a text's words, in order."""
    return list(chain.from_iterable(map(_words_of_chunk, text.split())))


def tokens(text: str) -> list[Token]:
    """Return the same words as `words`, with their offsets."""
    return [
        Token(word, start, end)
        for start, end in _spans(text)
        for word in _normal_words(text[start:end])
    ]


def normal(word: str) -> str:
    """NFKC, case folded, without optional marks such as Arabic vowels. Accents stay."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", readable(word).casefold())
    folded = folded.translate(_PLAIN_ALEF_AND_APOSTROPHE)
    return _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), folded)


def readable(word: str) -> str:
    """Return a word's display form: lower case and without optional marks, but not case folded."""
    lower = unicodedata.normalize("NFKC", word).lower().replace("i\u0307", "i")
    return _OPTIONAL_MARKS.sub("", lower)


def column_name(written: str) -> str:
    """`Subject URIs ` and `subject_uris` are the same column."""
    return "_".join(written.casefold().split())


def spellings(text: str) -> dict[str, str]:
    """The readable forms that differ from their normal form, such as `strasse`: `straße`."""
    if text.isascii():
        return {}
    return dict(chain.from_iterable(map(_spellings_of_chunk, text.split())))


# Most chunks between spaces have been seen before, so a look-up replaces nearly all the work.
@lru_cache(maxsize=1 << 18)
def _words_of_chunk(chunk: str) -> tuple[str, ...]:
    if chunk.isascii() and chunk.isalnum():
        return (chunk.lower()[:MAX_WORD_LENGTH],)
    return tuple(token.word for token in tokens(chunk))


@lru_cache(maxsize=1 << 16)
def _spellings_of_chunk(chunk: str) -> tuple[tuple[str, str], ...]:
    shown = ((word, readable(chunk[start:end])) for word, start, end in tokens(chunk))
    return tuple((word, form) for word, form in shown if form != word == normal(form))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for run in _WORD.finditer(text):
        written = run[0]
        if written.isascii() or not UNSPACED.search(written):
            yield run.span()
            continue
        start = run.start()
        for piece in WordBreaker(written, "und"):
            yield start, start + len(piece)
            start += len(piece)


def _normal_words(written: str) -> list[str]:
    if written.isascii():
        return [written.lower()[:MAX_WORD_LENGTH]]
    # NFKC can turn one character into several words (ﷺ), or into none.
    return [word[:MAX_WORD_LENGTH] for word in _WORD.findall(normal(written))]
