"""Read limits from the environment."""

import math
import os

from kosgraph.errors import InputError


def positive_number(variable: str) -> float | None:
    """The value of an environment variable, or None if it is not set. `inf` means no limit."""
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not number > 0:
        raise InputError(f"{variable} is {text!r}. Set it to a number above 0, or leave it unset.")
    return number
