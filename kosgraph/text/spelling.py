"""Spelling suggestions for messages about a word that was not found."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

_SUGGESTIONS = 3
_LEAST_SIMILARITY = 70


def did_you_mean(word: str, known: Sequence[str]) -> str:
    """A sentence to append to a message, with a leading space; empty if nothing is close."""
    found = process.extract(
        word,
        known,
        scorer=fuzz.ratio,
        processor=str.casefold,
        limit=2 * _SUGGESTIONS,
        score_cutoff=_LEAST_SIMILARITY,
    )
    close = list(dict.fromkeys(repr(match) for match, _, _ in found))[:_SUGGESTIONS]
    return f" Did you mean {' or '.join(close)}?" if close else ""
