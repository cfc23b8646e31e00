"""kosgraph's exceptions. A message is one line that gives the cause and the remedy."""

from collections.abc import Sequence
from numbers import Integral


class KosgraphError(Exception):
    """The base of all of kosgraph's errors."""


class InputError(KosgraphError, ValueError):
    """A file, an option or a text cannot be used as it is. Nothing was changed."""


class NotFoundError(KosgraphError, LookupError):
    """A name, term, concept or document is not in the graph."""


class ConfirmationError(KosgraphError):
    """The operation would lose data. The message says what; `confirm=True` goes ahead."""


class DatabaseError(KosgraphError):
    """Neo4j cannot be fetched, started or reached, or it refused the work."""


class TimeLimitError(KosgraphError):
    """A request to the service used up its time. Nothing was changed."""


class CancelledError(KosgraphError):
    """The client of a request to the service has gone. Nothing was changed."""


def listed(items: Sequence[object], limit: int = 5) -> str:
    """The first few items for a message: "a, b, c and 4 more"."""
    shown = ", ".join(map(str, items[:limit]))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def require_positive(**numbers: object) -> None:
    for name, number in numbers.items():
        if not isinstance(number, Integral) or number < 1:
            raise InputError(f"{name} must be 1 or more, not {number!r}.")


def require_confirmation(confirmed: bool, loss: str) -> None:
    """Raise `ConfirmationError` unless `confirmed`. `loss` says what would be lost."""
    if not confirmed:
        error = ConfirmationError(loss)
        error.add_note("Pass confirm=True to go ahead.")
        raise error
