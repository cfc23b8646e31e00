"""Snowball stems. In a language that has no stemmer, a word's lemma is its stem."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

import regex
import Stemmer

from kosgraph.text.folding import standard
from kosgraph.text.lemmas import is_known, lemmas
from kosgraph.text.words import UNSPACED

_ALIASES = {"nb": "no", "nn": "no", "bs": "sr", "hr": "sr"}
# Snowball removes different endings from a word with the article, so the forms would not match.
_ARABIC_ARTICLE = regex.compile("^[وف]?(?:[بك]?ال|لل)(?=..)")
_MAY_INFLECT = regex.compile(rf"[\p{{L}}\p{{M}}--\p{{Hangul}}--{UNSPACED.pattern}]+", regex.V1)
_SHORTEST_STEM = 4


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language: dict[str, Callable[[Sequence[str]], list[str]]] = {}


_stemmers = _Stemmers()


def stems(words: Sequence[str], language: str) -> list[str]:
    """The stem of each normal form. `language` is a primary subtag such as `de`."""
    if language not in _stemmers.by_language:
        _stemmers.by_language[language] = _snowball(language) or partial(lemmas, language=language)
    words = standard(words, language)
    if language == "ar":
        words = [_ARABIC_ARTICLE.sub("", word) for word in words]
    found = _stemmers.by_language[language](words)
    return [stem or word for stem, word in zip(found, words, strict=True)]


def possible_stems(word: str, language: str, longest_ending: int) -> list[str]:
    """The beginnings of a word whose inflection neither a stemmer nor a word list knows."""
    if _has_stemmer(language) or is_known(word, language) or not _MAY_INFLECT.fullmatch(word):
        return []
    shortest = max(_SHORTEST_STEM, len(word) - longest_ending)
    return [word[:end] for end in range(shortest, len(word))]


@cache
def _has_stemmer(language: str) -> bool:
    """Vietnamese needs none, because its words never change."""
    return language == "vi" or _snowball(language) is not None


def _snowball(language: str) -> Callable[[Sequence[str]], list[str]] | None:
    with suppress(KeyError):
        return Stemmer.Stemmer(_ALIASES.get(language, language), 0).stemWords  # type: ignore[no-any-return]
    return None
