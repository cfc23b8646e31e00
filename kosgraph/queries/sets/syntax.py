"""Parse a set expression, such as `(gold | silver) - below(unesco:Money)`.

Precedence is as in Python: `-`, then `&`, then `|`. An operator or a bracket inside a word
(`e-mail`, `R&D`) or a label (`Mercury (planet)`) is plain text.
"""

import re
from dataclasses import replace
from typing import Any

from kosgraph.errors import InputError
from kosgraph.queries.sets.expressions import Combined, Concept, Set, Term

MAX_DEPTH = 50
MAX_PARTS = 200

_OPERATORS = "|&-"  # lowest precedence first
_MODIFIERS: dict[str, dict[str, Any]] = {
    "below": {"below": True},
    "mention": {"by": "mention"},
    "subject": {"by": "subject"},
}
_MODIFIER = re.compile(rf"({'|'.join(_MODIFIERS)})\(")
_URI = re.compile(r"<[^<>\s]+:[^<>]+>|https?://[^\s()|]+")
_VOCABULARY = re.compile(r'(?![\d.]+:)([^:"&|()<]{1,100}):(?=\S)')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_PLAIN = re.compile(
    r"""(?:
        [^\s&|()-]
      | (?<=\S) -                                       # e-mail
      | (?<=\w) & (?=\w\w?\b) | (?:(?<=\b\w)|(?<=\b\w\w)) & (?=\w)   # AT&T, R&D
      | (?<=[^(&|]) \s* \( [^()&|]* \)                  # Mercury (planet)
      | \s++ (?=[^&|()-])
    )++""",
    re.VERBOSE,
)
_MEMBER = re.compile(r'(?:"[^"]*"|<[^<>]*>|\([^()]*\)|(?<=\d),(?=\d{3}\b)|[^,])+')
_SPACE = re.compile(r"\s*")


def parse(text: Set | str) -> Set:
    if isinstance(text, Set):
        return text
    if not isinstance(text, str):
        raise InputError(f"A set must be a string, a Term or a Concept, not {type(text).__name__}.")
    return Term(text) if text.isalnum() else _Parser(text).whole()


def parse_list(text: str) -> list[Set]:
    """Parse comma-separated sets. A comma in quotes, brackets or a number is not a separator."""
    return [parse(member.strip()) for member in _MEMBER.findall(text) if member.strip()]


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.parts = text, 0, 0

    def whole(self) -> Set:
        found = self.expression(0, depth=0)
        if self.peek():
            raise self.error("expected &, | or -")
        return found

    def expression(self, level: int, depth: int) -> Set:
        if level == len(_OPERATORS):
            return self.operand(depth)
        found = self.expression(level + 1, depth)
        while self.peek() == _OPERATORS[level]:
            self.at += 1
            found = Combined(_OPERATORS[level], found, self.expression(level + 1, depth))
        return found

    def operand(self, depth: int) -> Set:
        self.parts += 1
        if depth > MAX_DEPTH or self.parts > MAX_PARTS:
            raise self.error(f"the limits are {MAX_PARTS} parts and {MAX_DEPTH} levels of brackets")
        if self.peek() == "(":
            self.at += 1
            return self.bracketed(depth)
        if modifier := self.take(_MODIFIER):
            concept = self.bracketed(depth)
            if not isinstance(concept, Concept):
                raise self.error(f"{modifier[1]}(…) takes a concept, as vocabulary:label or <uri>")
            return replace(concept, **_MODIFIERS[modifier[1]])
        if uri := self.take(_URI):
            return Concept(uri[0])
        vocabulary = _VOCABULARY.match(self.text, self.at)
        if vocabulary and " -" not in vocabulary[1]:
            self.at = vocabulary.end()
            uri = self.take(_URI)
            return Concept(f"{vocabulary[1]}:{uri[0] if uri else self.words()}")
        return Term(self.words())

    def bracketed(self, depth: int) -> Set:
        found = self.expression(0, depth + 1)
        if self.peek() != ")":
            raise self.error("expected )")
        self.at += 1
        return found

    def words(self) -> str:
        if quoted := self.take(_QUOTED):
            return quoted[1].replace('""', '"')
        if plain := self.take(_PLAIN):
            return plain[0].strip()
        raise self.error("expected a word or a concept")

    def peek(self) -> str:
        self.take(_SPACE)
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def error(self, problem: str) -> InputError:
        return InputError(
            f"Cannot read the set {self.text[:200]!r} at character {self.at + 1}: {problem}. "
            "Put double quotes around text that contains operators or brackets."
        )
