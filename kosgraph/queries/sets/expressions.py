"""Terms, phrases and concepts, and their unions, intersections and differences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


class Set:
    """Combine sets with `&`, `|` and `-`. A text beside an operator is a term or a phrase."""

    def __and__(self, other: Set | str) -> Set:
        return Combined("&", self, _as_set(other))

    def __or__(self, other: Set | str) -> Set:
        return Combined("|", self, _as_set(other))

    def __sub__(self, other: Set | str) -> Set:
        return Combined("-", self, _as_set(other))

    def __rand__(self, other: str) -> Set:
        return _as_set(other) & self

    def __ror__(self, other: str) -> Set:
        return _as_set(other) | self

    def __rsub__(self, other: str) -> Set:
        return _as_set(other) - self

    def leaves(self) -> Iterator[Set]:
        yield self


@dataclass(frozen=True)
class Term(Set):
    """A word, or several that must follow each other. Nothing in it is syntax."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Concept(Set):
    """`reference` is `vocabulary:label` or `<uri>`. `below` adds all narrower concepts."""

    reference: str
    below: bool = False
    by: Literal["mention", "subject", "both"] = "both"

    def __str__(self) -> str:
        inner = f"below({self.reference})" if self.below else self.reference
        return inner if self.by == "both" else f"{self.by}({inner})"


@dataclass(frozen=True)
class Combined(Set):
    operator: str
    left: Set
    right: Set

    def leaves(self) -> Iterator[Set]:
        yield from self.left.leaves()
        yield from self.right.leaves()

    def __str__(self) -> str:
        chained = isinstance(self.left, Combined) and self.left.operator == self.operator
        left = self.left if chained else _bracketed(self.left)
        return f"{left} {self.operator} {_bracketed(self.right)}"


def _as_set(value: Set | str) -> Set:
    return value if isinstance(value, Set) else Term(value)


def _bracketed(part: Set) -> str:
    return f"({part})" if isinstance(part, Combined) else str(part)
