"""Stop words: articles, pronouns, question words and the like, but no word with a topic."""

from collections import defaultdict
from functools import cache
from importlib.resources import files

_SHARED_LISTS = {"bs": "hr", "nn": "no"}


@cache
def stop_words(language: str) -> frozenset[str]:
    """The normal forms of a language's stop words. A language without a list has none."""
    return _listed(language) | negations(language)


def negations(language: str) -> frozenset[str]:
    """The stop words that negate, which an axis needs."""
    return _listed(language, "!")


def _listed(language: str, mark: str = "") -> frozenset[str]:
    return frozenset(_lists().get(_SHARED_LISTS.get(language, language) + mark, ()))


@cache
def _lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = defaultdict(list)
    for line in files(__package__).joinpath("stop_words.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            name, *listed = line.split()
            lists[name] += listed
    return lists
