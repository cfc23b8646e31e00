"""Snowball stems. In a language that has no stemmer, a word's lemma is its stem."""

import re
import threading
from collections.abc import Callable, Sequence
from functools import partial

import Stemmer

from kosgraph.text.folding import standard
from kosgraph.text.lemmas import lemmas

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
            stem = partial(lemmas, language=language)
        _stemmers.by_language[language] = stem
    words = standard(words, language)
    if language == "ar":
        words = [_ARABIC_ARTICLE.sub("", word) for word in words]
    found = _stemmers.by_language[language](words)
    return [stem or word for stem, word in zip(found, words, strict=True)]
