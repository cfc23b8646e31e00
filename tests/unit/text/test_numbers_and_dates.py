from datetime import UTC, datetime

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, strategies as st

from kosgraph.text.dates import read_date
from kosgraph.text.numbers import read_number, writes_decimal_comma


def starts(text, locales=()):
    periods = read_date(text, locales)
    return [one and f"{datetime.fromtimestamp(one.start, UTC):%F %R}" for one in periods]


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("1.234,5", None, 1234.5),
        ("1,234.5", 1234.5, None),
        ("1,234", 1234, 1.234),
        ("0,125", None, 0.125),
        ("1234.567", 1234.567, None),
        ("1’234.5", 1234.5, None),
        ("12,34,567", 1234567, None),
        ("−1\u202f234,50 €", None, -1234.5),
        ("-$.5", -0.5, None),
        ("1,5E+03", None, 1500),
        ("١٢٫٥٪", 12.5, None),
        *[(text, None, None) for text in ("007", "1.2.3", "31.01.2024", "1,2,3", "-", "nan", "")],
        ("192.168.10.100", None, None),
        ("555 12 345", None, None),
    ],
)
def test_numbers(text, with_point, with_comma):
    assert [one and float(one) for one in read_number(text)] == [with_point, with_comma]


@pytest.mark.parametrize("language", ["en", "de", "fr", "hi", "sv", "ru", "ar", "pt", "fa"])
def test_numbers_as_a_language_writes_them(language):
    text = format_decimal(-1234567.25, locale=language)
    assert read_number(text)[writes_decimal_comma(language)] == -1234567.25


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-01-31T23:30:00-01:00", "2024-02-01 00:30"),
        ("2024-01-31 08:05:00.123456789Z", "2024-01-31 08:05"),
        ("31 Jan 2024", "2024-01-31 00:00"),
        ("Wed, 31 Jan 2024 10:00:00 +0100", "2024-01-31 09:00"),
        ("January 31st, 2024 at 12:15 AM", "2024-01-31 00:15"),
        ("2-MAR-1987 11:25:38.57", "1987-03-02 11:25"),
        ("31 Jan 2024 10:00:05 CET", "2024-01-31 10:00"),
        ("5-Mrz-24", "2024-03-05 00:00"),
        ("1er août 2024", "2024-08-01 00:00"),
        ("martes, 5 de marzo de 2024", "2024-03-05 00:00"),
        ("Sept. 2024", "2024-09-01 00:00"),
        ("03/2024", "2024-03-01 00:00"),
        *[(text, None) for text in ("31 Feb 2024", "1.2.10", "Report of 3 May 2020", "Book 2020")],
    ],
)
def test_dates_with_one_meaning(text, expected):
    assert starts(text) == [expected, expected]


def test_day_and_month_in_either_order():
    assert starts("01/02/2024") == ["2024-02-01 00:00", "2024-01-02 00:00"]
    assert starts("31.01.24") == ["2024-01-31 00:00", None]
    assert starts("1/31/1999 1:05 PM") == [None, "1999-01-31 13:05"]


@pytest.mark.parametrize(
    "language",
    [
        "en",
        "de",
        "fr",
        "es",
        "pt",
        "it",
        "nl",
        "sv",
        "fi",
        "pl",
        "cs",
        "hr",
        "hu",
        "ro",
        "tr",
        "ru",
        "uk",
        "el",
        "ar",
        "hi",
        "id",
        "zh",
        "ja",
        "ko",
        "ca",
    ],
)
def test_dates_as_a_language_writes_them(language):
    for month in range(1, 13):
        for length in ("long", "medium"):
            text = format_date(datetime(2024, month, 25), length, locale=language)
            assert f"2024-{month:02}-25 00:00" in starts(text, [language]), text


@given(st.text("0123456789.,-+/: eET٣年May", max_size=14))
def test_any_text_has_two_readings_or_none(text):
    assert all(one is None or one.is_finite() for one in read_number(text))
    assert all(one is None or one.start <= one.end for one in read_date(text))
