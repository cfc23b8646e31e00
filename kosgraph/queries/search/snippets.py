"""Select the part of a document that best shows why it was found."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kosgraph.store.documents import full_text
from kosgraph.text.compounds import hyphenated_words, joined
from kosgraph.text.words import tokens

LENGTH = 220

_LEAD = 40
_LONGEST_WORD_KEPT_WHOLE = 20
_SPACES = re.compile(r"\s+")
_tokens_of_chunk = lru_cache(maxsize=1 << 15)(tokens)


class Occurrence(NamedTuple):
    start: int
    end: int
    word: str


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def displayed_offset(title: str, text: str, offset: int) -> int:
    """Convert an offset in a document's full text to an offset in its `single_spaced` text."""
    return len(single_spaced(text[: max(offset - len(full_text(title, text)) + len(text), 0)]))


def single_spaced_offsets(text: str, offsets: Iterable[int]) -> dict[int, int]:
    """Where the starts and ends of some words are once the text is `single_spaced`."""
    indent = len(text) - len(text.lstrip())
    moved, done, length = {}, indent, 0
    for offset in sorted(offsets):
        length += len(_SPACES.sub(" ", text[done:offset]))
        moved[offset], done = length, offset
    return moved


def occurrences(text: str, wanted: Collection[str]) -> list[Occurrence]:
    """Find some normalised words in a `single_spaced` text."""
    found = [
        Occurrence(start + token.start, start + token.end, token.word)
        for start, chunk in _candidate_chunks(f"{text} ", wanted)
        for token in _tokens_of_chunk(chunk)
        if token.word in wanted
    ]
    if any(word != joined(word) for word in wanted):
        hyphenated = (token for token in hyphenated_words(text) if token.word in wanted)
        return sorted({*found, *(Occurrence(start, end, word) for word, start, end in hyphenated)})
    return found


def _candidate_chunks(text: str, wanted: Collection[str]) -> Iterable[tuple[int, str]]:
    """The space-separated chunks that may contain a wanted word, with their offsets."""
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


def best_start(found: Sequence[Occurrence], weights: Mapping[str, float]) -> int:
    """The offset of the first match in the window whose distinct words weigh the most."""
    best, most, last = 0, 0.0, 0
    for first, place in enumerate(found):
        while last < len(found) and found[last].start < place.start + LENGTH - 2 * _LEAD:
            last += 1
        value = sum(weights[word] for word in sorted({one.word for one in found[first:last]}))
        if value > most:
            best, most = place.start, value
    return best


def excerpt(whole: str, focus: int, passage: tuple[int, int]) -> tuple[str, int]:
    """A snippet of a passage that starts a little before `focus`, and its offset in the whole."""
    first, last = passage
    text, focus = whole[first:last], focus - first
    start = max(min(focus - _LEAD, len(text) - LENGTH), 0)
    if (sentence := text.rfind(". ", start, focus)) >= 0 and len(text) > LENGTH:
        start = sentence + 2
    elif start:
        start = text.find(" ", start, start + _LONGEST_WORD_KEPT_WHOLE) + 1 or start
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD_KEPT_WHOLE, end)) >= 0:
        end = space
    before, after = "…" if first + start else "", "…" if min(first + end, last) < len(whole) else ""
    return f"{before}{text[start:end]}{after}", first + start - len(before)


def within(found: Iterable[Occurrence], offset: int, length: int) -> list[tuple[int, int]]:
    """The spans of the occurrences that are inside a snippet, relative to its start."""
    moved = ((place.start - offset, place.end - offset) for place in found)
    return [(start, end) for start, end in moved if start >= 0 and end <= length]
