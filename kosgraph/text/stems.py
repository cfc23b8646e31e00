"""Snowball stems. In a language that has no stemmer, each word is its own stem."""

import re
import threading
from collections.abc import Callable, Sequence

import Stemmer

_ALIASES = {"nb": "no", "nn": "no", "bs": "sr", "hr": "sr"}
# Snowball removes different endings from a word with the article, so the forms would not match.
_ARABIC_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=..)")


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language: dict[str, Callable[[Sequence[str]], list[str]]] = {}


_stemmers = _Stemmers()


def stems(words: Sequence[str], language: str) -> list[str]:
    """The stem of each normal form. `language` is a primary subtag such as `de`."""
    if language not in _stemmers.by_language:
        try:
            stem = Stemmer.Stemmer(_ALIASES.get(language, language), 0).stemWords
        except KeyError:
            stem = list
        _stemmers.by_language[language] = stem
    if language == "ar":
        words = [_ARABIC_ARTICLE.sub("", word) for word in words]
    found = _stemmers.by_language[language](words)
    return [stem or word for stem, word in zip(found, words, strict=True)]
