"""Phrases: what a dictionary lists as one word, though a text gives it as several.

Word breaking cuts a Chinese name into its characters, and Vietnamese has a space after each
syllable.
"""

from collections.abc import Iterator, Sequence

from kosgraph.arrays import position
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.text.folding import standard

MAX_WORDS = 5
JOINERS = dict.fromkeys(["ja", "km", "lo", "my", "th", "yue", "zh"], "") | {"vi": " "}


def phrase(words: Sequence[str], language: str) -> str:
    return JOINERS[language].join(standard(words, language))


def known_phrases(words: list[str], known: Sequence[Lexicon]) -> Iterator[list[str]]:
    """The runs of words that a lexicon has as a phrase, from left to right, the longest first."""
    start = 0
    while start < len(words):
        stops = range(min(start + MAX_WORDS, len(words)), start + 1, -1)
        stop = next((at for at in stops if _is_known(words[start:at], known)), start + 1)
        if stop > start + 1:
            yield words[start:stop]
        start = stop


def _is_known(words: list[str], known: Sequence[Lexicon]) -> bool:
    return any(position(one.words, phrase(words, one.language)) is not None for one in known)
