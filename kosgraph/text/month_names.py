"""The month that the words of a date name, in any official language. The names are CLDR's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from kosgraph.text.folding import unaccented

_WORD = regex.compile(r"[\p{L}\p{M}]+")
# These name the months differently from their language's main locale.
_REGIONAL = ("de_AT", "ar_SY", "ar_DZ", "ar_MA", "es_PE", "sr_Latn", "uz_Cyrl")
# What Babel lacks: ordinal endings, words before a time, and Excel's German for March.
_FILLERS = ("st", "nd", "rd", "th", "of", "er", "o", "at", "um", "a", "las", "alle", "om", "kl")
_OTHER_NAMES = {"de": {"mrz": 3}}


class _Calendar(NamedTuple):
    months: dict[str, dict[str, int]]  # by name, then by locale
    weekdays: set[str]
    fillers: set[str]  # such as `de` in `31 de enero de 2024`


@lru_cache(maxsize=4096)
def months_named(words: str) -> dict[str, int]:
    """The month's number in each locale that knows these words. English has precedence."""
    folded = _folded(words)
    return _look_up(folded, _calendar(english=True)) or _look_up(folded, _calendar(english=False))


def _look_up(words: list[str], calendar: _Calendar) -> dict[str, int]:
    starts_with_weekday = bool(words) and words[0] in calendar.weekdays
    for rest in (words, words[1:]) if starts_with_weekday else (words,):
        for name in (rest, [word for word in rest if word not in calendar.fillers]):
            if found := calendar.months.get(" ".join(name)):
                return found
    return {}


@cache
def _calendar(*, english: bool) -> _Calendar:
    from babel import Locale

    calendar = _Calendar(defaultdict(dict), set(), set(_FILLERS))
    for tag in ("en", "en_GB") if english else _locales():
        locale = Locale.parse(tag)
        for name, month in (*_names(locale.months), *_OTHER_NAMES.get(tag, {}).items()):
            calendar.months[name][tag] = month
        calendar.weekdays.update(name for name, _ in _names(locale.days))
        literal = re.sub(r"%\(\w+\)s", " ", locale.date_formats["long"].format)
        calendar.fillers.update(_folded(f"{literal} {locale.datetime_formats['long']}"))
    return calendar


def _locales() -> Iterable[str]:
    from babel import core, languages, localedata

    territories = core.get_global("territory_languages")
    official = (languages.get_official_languages(one, de_facto=True) for one in territories)
    return sorted(filter(localedata.exists, set(_REGIONAL).union(*official)))


def _names(by_context: Any) -> Iterator[tuple[str, int]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in by_context[context][width].items():
                if not any(map(str.isdigit, name)):
                    yield " ".join(_folded(name)), number


def _folded(text: str) -> list[str]:
    return unaccented(_WORD.findall(text.casefold()))
