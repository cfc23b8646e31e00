"""The base class of all results: a frozen dataclass that converts to JSON and prints well.

A result describes its layout as a few blocks. `kosgraph.display` draws them in a terminal or a
notebook, and is the only place where users' text is escaped for those.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Generic, SupportsIndex, TypeVar, dataclass_transform, overload

from kosgraph.blocks import Block, Table, facts

R = TypeVar("R")


def shortened(text: str, length: int) -> str:
    """Return the start of a text as one line."""
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def table_of(records: Sequence["Record"], *columns: str) -> Table:
    """Build a table with a row per record, from the named fields or else from all."""
    names = columns or [one.name for record in records[:1] for one in fields(record)]
    rows = [[getattr(record, name) for name in names] for record in records]
    return Table([name.replace("_", " ") for name in names], rows)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class _FrozenDataclass:
    """Makes every subclass a frozen dataclass."""

    def __init_subclass__(cls, *, eq: bool = True) -> None:
        super().__init_subclass__()
        dataclass(cls, frozen=True, eq=eq)


class Record(_FrozenDataclass):
    """The base class of all results. `print` shows a result as the command line does."""

    def to_json(self) -> dict[str, Any]:
        """Return the result as plain dicts and lists, with the same keys as `--json` prints."""
        return {one.name: plain(getattr(self, one.name)) for one in fields(self)}

    def blocks(self) -> Iterable[Block]:
        """Describe the layout: by default the values, then a table for each list of records."""
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        lists = {name: value for name, value in values.items() if _is_list_of_records(value)}
        yield facts({name.replace("_", " "): values[name] for name in values if name not in lists})
        yield from map(table_of, lists.values())

    def __str__(self) -> str:
        from kosgraph.display import as_text

        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        from kosgraph.display import as_html

        return as_html(self.blocks())


class Results(Record, Generic[R]):
    """A result that can be indexed, sliced and iterated like its tuple of `results`."""

    results: tuple[R, ...]

    def __iter__(self) -> Iterator[R]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @overload
    def __getitem__(self, at: SupportsIndex) -> R: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[R, ...]: ...
    def __getitem__(self, at: SupportsIndex | slice) -> R | tuple[R, ...]:
        return self.results[at]

    def blocks(self) -> Iterable[Block]:
        yield from super().blocks()
        if not self.results:
            yield "None."


def plain(value: Any) -> Any:
    """Convert a value to the types that JSON has."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Record):
        return value.to_json()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return {one.name: plain(getattr(value, one.name)) for one in fields(value)}
    return str(value)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and isinstance(value[0], Record)
