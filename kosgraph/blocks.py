"""The blocks with which a result describes how it looks. `display` draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Bar:
    """A share from 0 to 1, drawn as a bar."""

    share: float


@dataclass(frozen=True)
class Marked:
    """A text with some (start, end) spans highlighted."""

    text: str
    marks: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True)
class Table:
    """Cells are texts, numbers, lists, `Bar`s or `Marked`s. Without columns there is no header."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


Block: TypeAlias = str | Marked | Table


def facts(pairs: Mapping[str, Any]) -> Table:
    """Build a table of names and values, leaving out empty values."""
    rows = [(name, value) for name, value in pairs.items() if not _is_empty(value)]
    return Table((), rows)


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | tuple | list | dict) and not value)
