"""The forms of `where`, which all become a list of conditions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from kosgraph.errors import InputError

# `{"year": 1987, "views": ">100", "price": {"<": 5}}`, or `["year=1987", "views>100"]`.
Where: TypeAlias = Mapping[str, Any] | Sequence[str]

OPERATORS = (">=", "<=", "!=", "=", ">", "<")
CONDITION = re.compile(rf"([^=]+?)({'|'.join(OPERATORS)})(.*)", re.DOTALL)
_COLLECTIONS = (list, tuple, set, frozenset, range)
_COMPARISON = re.compile(r"(>=|<=|!=|>|<)(.+)")


class FieldCondition(NamedTuple):
    """For `=` and `!=`, `values` are alternatives. Other operators have one value.

    `literal` is the text from which a comparison such as `>100` was read. If a document has that
    very text, the condition asks for it.
    """

    field: str
    operator: str
    values: list[Any]
    literal: str | None = None

    @property
    def is_bound(self) -> bool:
        return self.operator not in ("=", "!=")


def conditions(where: Where) -> list[FieldCondition]:
    if isinstance(where, Mapping):
        return [one for field, wanted in where.items() for one in _of_field(field, wanted)]
    if not isinstance(where, list | tuple):
        raise InputError("`where` must be like {'year': 1987}, or a list like ['year>=1987'].")
    return list(map(_parsed, where))


def _parsed(text: str) -> FieldCondition:
    if not (found := isinstance(text, str) and CONDITION.fullmatch(text)):
        raise InputError(f"`where` has {text!r}, which is not like FIELD=VALUE or FIELD>=VALUE.")
    return FieldCondition(found[1], found[2], [found[3]])


def _of_field(field: str, wanted: Any) -> Iterator[FieldCondition]:
    if isinstance(wanted, Mapping):
        if not wanted or not set(wanted) <= set(OPERATORS):
            raise InputError(
                f"In `where`, a mapping for {field!r} takes the operators {', '.join(OPERATORS)}. "
                f"Name a nested field by its path, as '{field}.name'."
            )
        for operator, given in wanted.items():
            values = _values(field, given)
            if operator not in ("=", "!=") and len(values) != 1:
                raise InputError(f"In `where`, {operator} takes one value for {field!r}.")
            yield FieldCondition(field, operator, values)
        return
    if not (values := _values(field, wanted)):
        yield FieldCondition(field, "=", [])
    for value in values:
        if found := isinstance(value, str) and _COMPARISON.fullmatch(value):
            yield FieldCondition(field, found[1], [found[2]], value)
        else:
            yield FieldCondition(field, "=", [value])


def _values(field: str, given: Any) -> list[Any]:
    given = given.tolist() if hasattr(given, "tolist") else given
    values = list(given) if isinstance(given, _COLLECTIONS) else [given]
    if any(one is None or isinstance(one, (Mapping, *_COLLECTIONS)) for one in values):
        raise InputError(
            f"`where` takes texts, numbers or dates for {field!r}, not None or nesting."
        )
    return values
