"""Read settings from the environment."""

import math
import os
from collections.abc import Sequence
from typing import TypeVar

from kosgraph.errors import InputError

Word = TypeVar("Word", bound=str)


def one_of(choices: Sequence[Word], variable: str, given: str | None = None) -> Word:
    """The given value, or else the environment variable's, or else the first choice."""
    wanted = given or os.environ.get(variable, "").strip() or choices[0]
    for choice in choices:
        if choice == wanted:
            return choice
    name = variable.removeprefix("KOSGRAPH_").lower() if given else variable
    raise InputError(f"{name} is {wanted!r}. Set it to {' or '.join(choices)}, or leave it unset.")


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
