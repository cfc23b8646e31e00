"""Keep a tool's answer small, because every character of it takes up an agent's context."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from kosgraph.records import plain, shortened

Answer: TypeAlias = dict[str, Any]

Name = Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True)]
Limit = Annotated[int, Field(ge=1, le=25, description="The most results to return.")]

LINE = 300
_ITEMS = 30
_METADATA = 1000


def answer(**values: Any) -> Answer:
    """Plain JSON, without the values that are None or empty texts, and with rounded scores."""
    return {
        name: float(f"{value:.3g}") if isinstance(value, float) else plain(value)
        for name, value in values.items()
        if value not in (None, "", (), {})
    }


def first(items: Sequence[Any], limit: int = _ITEMS) -> tuple[Any, ...]:
    """The start of a list, with a last item that says how much was left out."""
    rest = len(items) - limit
    return (*items[:limit], f"… and {rest:,} more") if rest > 0 else tuple(items)


def brief_metadata(metadata: Mapping[str, Any], budget: int = _METADATA) -> Answer:
    """The fields that fit, the shortest first. A long value is cut, as text."""
    values = {name: brief_value(value) for name, value in metadata.items()}
    sizes = {
        name: len(name) + len(_as_text(value)) + len('"":"",') for name, value in values.items()
    }
    kept = {
        name
        for name in sorted(sizes, key=sizes.__getitem__)
        if (budget := budget - sizes[name]) >= 0
    }
    rest = {"…": f"{len(values) - len(kept):,} more fields"} if len(kept) < len(values) else {}
    return {name: value for name, value in values.items() if name in kept} | rest


def brief_value(value: Any) -> Any:
    text = _as_text(value)
    return value if len(text) <= LINE else shortened(text, LINE)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
