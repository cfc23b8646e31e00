"""Read a query's operators: `"a phrase"`, `+word` and `-word`."""

import re
from typing import NamedTuple

from kosgraph.text.words import words

_QUOTES = '"“”„«»「」'
# A phrase that is still being typed has no closing quote. A sign within a word is no operator.
_OPERATOR = re.compile(
    rf"""
      (?P<sign> (?<!\S) [+-] )? (?<![0-9])   # after a digit, a quote means inches
      [{_QUOTES}] (?P<phrase> [^{_QUOTES}]* ) (?P<end> [{_QUOTES}]? )
    | (?<!\S) (?P<word_sign> [+-] ) (?P<word> [^\s{_QUOTES}]+ )
    """,
    re.VERBOSE,
)


class Clause(NamedTuple):
    """Words that a hit must contain, one after the other, or must not contain."""

    text: str  # it ends with a space unless its last word may still be incomplete
    is_quoted: bool
    is_wanted: bool


def read_operators(query: str) -> tuple[str, list[Clause]]:
    """The text by which hits are ranked, and the clauses."""
    clauses = []

    def replaced(found: re.Match[str]) -> str:
        text = found["word"] or found["phrase"]
        is_wanted = "-" not in (found["sign"], found["word_sign"])
        if found["end"] or found.end() < len(query) or not is_wanted:
            text += " "
        if words(text):
            clauses.append(Clause(text, not found["word"], is_wanted))
        return f" {text}" if is_wanted else " "

    return _OPERATOR.sub(replaced, query), clauses
