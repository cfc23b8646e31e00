"""Read a date, with or without a time, as spreadsheets and programs write it."""

import re
from calendar import monthrange
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from kosgraph.text.month_names import months_named
from kosgraph.text.numbers import plain_digits

_LONGEST = 80
_DAY = 86_400
_INSTANT = 1e-6
_FIRST_SHORT_YEAR = 69  # as in POSIX, 69 is 1969 and 68 is 2068

_TIME = re.compile(
    r"(?:(?<=\d)T|[ ,]+)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?:Z|UTC|GMT)?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?(?![\d:])",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?))?)?[.年月日년월일]?")
# 1.2.10 is a version, so with full stops a short year needs a padded day and month.
_YEAR_LAST = re.compile(
    r"(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$)(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})\.?"
)
_MONTH_AND_YEAR = re.compile(r"(\d\d?)/(\d{4})")
_WITH_NAME = re.compile(r"\D*(?:(\d\d?)\D+(\d{4}|\d\d)|(\d{4})(?:\D+(\d\d?))?)\D*")
_DIGITS = re.compile(r"\d+")


class Period(NamedTuple):
    """A year, a month, a day or an instant, in seconds since 1970. `end` is just after it."""

    start: float
    end: float


def read_date(text: str, locales: Collection[str] = ()) -> tuple[Period | None, Period | None]:
    """The date if the day comes before the month, and if it comes after. None where it cannot be.

    A time with no offset is in UTC, and any remark after it is ignored. `locales` decide a
    month's name that has several meanings.
    """
    if len(text) > _LONGEST:
        return None, None
    date, time = _split(text)
    if found := _YEAR_LAST.fullmatch(date):
        first, second, year = found.groups()
        return _period(year, second, first, time), _period(year, first, second, time)
    period = None
    if found := _YEAR_FIRST.fullmatch(date):
        period = _period(found[1], found[2], found[3], time)
    elif found := _MONTH_AND_YEAR.fullmatch(date):
        period = _period(found[2], found[1], None, time)
    elif found := _WITH_NAME.fullmatch(date):
        named = months_named(_DIGITS.sub(" ", date))
        months = {named[tag] for tag in locales if tag in named} or set(named.values())
        if len(months) == 1:
            period = _period(found[2] or found[3], str(*months), found[1] or found[4], time)
    return period, period


def locales_of(text: str) -> Collection[str]:
    """The locales in which this is a date with a month's name."""
    date = _split(text)[0] if len(text) <= _LONGEST else ""
    return months_named(_DIGITS.sub(" ", date)) if _WITH_NAME.fullmatch(date) else ()


def _split(text: str) -> tuple[str, float | None]:
    """The date as written, and the seconds from its midnight in UTC if there is a time."""
    text = plain_digits(text)
    if not (time := _TIME.search(text)):
        return text, None
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] in "pP")
    zone = 60 * int(time["hours"] or 0) + int(time["minutes"] or 0)
    minutes = 60 * hour + int(time["minute"]) + (zone if time["sign"] == "-" else -zone)
    return text[: time.start()], 60 * minutes + float((time["second"] or "0").replace(",", "."))


def _period(year: str, month: str | None, day: str | None, time: float | None) -> Period | None:
    number = int(year)
    if len(year) == 2:
        number += 1900 if number >= _FIRST_SHORT_YEAR else 2000
    try:
        first = datetime(number, int(month or 1), int(day or 1), tzinfo=UTC)
    except ValueError:
        return None
    start = first.timestamp()
    if time is not None:
        return Period(start + time, start + time + _INSTANT) if day else None
    months = [first.month] if month else range(1, 13)
    return Period(
        start, start + _DAY * (1 if day else sum(monthrange(number, m)[1] for m in months))
    )
