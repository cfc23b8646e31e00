"""The stretch of a document that shows best why it was found."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kosgraph.text.words import tokens

LENGTH = 220

_LEAD = 40
_LONGEST_WORD_KEPT_WHOLE = 20
_tokens_of_chunk = lru_cache(maxsize=1 << 15)(tokens)


class Place(NamedTuple):
    start: int
    end: int
    word: str


def places(text: str, wanted: Collection[str]) -> list[Place]:
    """Where some normal forms are in a text whose white space is single spaces."""
    return [
        Place(start + token.start, start + token.end, token.word)
        for start, chunk in _suspects(f"{text} ", wanted)
        for token in _tokens_of_chunk(chunk)
        if token.word in wanted
    ]


def _suspects(text: str, wanted: Collection[str]) -> Iterable[tuple[int, str]]:
    """The chunks between spaces that may hold a wanted word, with their starts."""
    if not text.isascii():
        chunks = text.split(" ")
        return zip(
            accumulate((len(chunk) + 1 for chunk in chunks), initial=0), chunks, strict=False
        )
    lower, starts = text.lower(), set()
    for word in wanted:
        at = lower.find(word)
        while at >= 0:
            starts.add(lower.rfind(" ", 0, at) + 1)
            at = lower.find(word, lower.find(" ", at))
    return ((start, text[start : text.find(" ", start)]) for start in sorted(starts))


def richest(found: Sequence[Place], worth: Mapping[str, float]) -> int:
    """The first match of the stretch whose distinct words are worth the most."""
    best, most, last = 0, 0.0, 0
    for first, place in enumerate(found):
        while last < len(found) and found[last].start < place.start + LENGTH - 2 * _LEAD:
            last += 1
        value = sum(worth[word] for word in sorted({one.word for one in found[first:last]}))
        if value > most:
            best, most = place.start, value
    return best


def excerpt(text: str, focus: int) -> tuple[str, int]:
    """A stretch that starts a little before `focus`, and what its offsets lack of the text's."""
    start = max(min(focus - _LEAD, len(text) - LENGTH), 0)
    if (sentence := text.rfind(". ", start, focus)) >= 0 and len(text) > LENGTH:
        start = sentence + 2
    elif start:
        start = text.find(" ", start, start + _LONGEST_WORD_KEPT_WHOLE) + 1 or start
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD_KEPT_WHOLE, end)) >= 0:
        end = space
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return f"{before}{text[start:end]}{after}", start - len(before)


def within(found: Iterable[Place], shift: int, length: int) -> list[tuple[int, int]]:
    """The places that lie in an excerpt, as its own offsets."""
    moved = ((place.start - shift, place.end - shift) for place in found)
    return [(start, end) for start, end in moved if start >= 0 and end <= length]
