"""Terms, phrases and concepts, and their unions, intersections and differences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


class Set:
    """A set expression. Combine sets with `&`, `|` and `-`.

    A string on either side of an operator is read as a `Term`.
    """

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
        """Yield the terms and concepts in this expression, from left to right."""
        yield self


@dataclass(frozen=True)
class Term(Set):
    """The set of a word or a phrase.

    Attributes:
        text: A word, or several consecutive words. Operators and brackets in it are plain text.

    Example:
        from kosgraph import Term

        kg.corpus("demo").measure(Term("gold") | "silver", "prices")
    """

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Concept(Set):
    """The set of a concept: the documents that mention it or have it as a subject.

    Attributes:
        reference: `vocabulary:label` or `<uri>`.
        below: Whether to include all narrower concepts.
        by: Whether to count mentions in the text, assigned subjects, or both.

    Example:
        from kosgraph import Concept

        kg.corpus("demo").measure("gold", Concept("demo:metals", below=True))
    """

    reference: str
    below: bool = False
    by: Literal["mention", "subject", "both"] = "both"

    def __str__(self) -> str:
        inner = f"below({self.reference})" if self.below else self.reference
        return inner if self.by == "both" else f"{self.by}({inner})"


@dataclass(frozen=True)
class Combined(Set):
    """The intersection (`&`), union (`|`) or difference (`-`) of two sets."""

    operator: str
    left: Set
    right: Set

    def leaves(self) -> Iterator[Set]:
        """Yield the terms and concepts of both operands."""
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
