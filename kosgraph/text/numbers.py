"""Read a number as spreadsheets write it, with a decimal point or a decimal comma."""

import unicodedata
from decimal import Decimal

import regex

_LONGEST = 100
_SIGNS = str.maketrans("−’٬٫٪", "-''.%")
_CODE = regex.compile(r"0\d+")
_AMOUNT = regex.compile(
    r"([-+]?)(?:\p{Sc} ?)?([-+]?)([\d.,' ]*\d(?:[eE][-+]?\d{1,3})?) ?[\p{Sc}%]?"
)
_GROUPED = r"[1-9]\d{0,2}(?:[,' ]\d{3})+"
_GROUPED_IN_INDIA = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_UNSIGNED = regex.compile(rf"(?:0|[1-9]\d*|{_GROUPED}|{_GROUPED_IN_INDIA})?(?:\.\d+)?(?:[eE].+)?")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_UNGROUPED = str.maketrans("", "", ",' ")


def read_number(text: str) -> tuple[Decimal | None, Decimal | None]:
    """The number if a point marks the decimals, and if a comma does. None where that cannot be.

    A currency symbol or a percent sign is ignored.
    """
    found = _AMOUNT.fullmatch(plain_digits(text)) if len(text) <= _LONGEST else None
    if not found or (found[1] and found[2]):
        return None, None
    sign, digits = found[1] + found[2], found[3]
    return _decimal(sign, digits), _decimal(sign, digits.translate(_SWAPPED_MARKS))


def _decimal(sign: str, digits: str) -> Decimal | None:
    return Decimal(sign + digits.translate(_UNGROUPED)) if _UNSIGNED.fullmatch(digits) else None


def is_code(text: str) -> bool:
    """Whether these are digits with a leading zero, such as `007`, which is not the number 7."""
    return _CODE.fullmatch(text) is not None


def writes_decimal_comma(language: str) -> bool:
    from babel import localedata, numbers

    return localedata.exists(language) and numbers.get_decimal_symbol(language) == ","


def plain_digits(text: str) -> str:
    """Replace the digits, signs and spaces of other scripts with ASCII's."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    visible = (one for one in letters if unicodedata.category(one) != "Cf")
    return "".join(str(unicodedata.decimal(one, one)) for one in visible)
