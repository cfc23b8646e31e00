"""Split a text into passages that fit into a model's input.

Lengths are in UTF-8 bytes, because a token has about four bytes in every script.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import SentenceBreaker

Span = tuple[int, int]

# A shorter piece, such as "Dr.", is joined to the next sentence.
_SHORTEST_SENTENCE = 25
# Lines are often wrapped, so a line break ends a sentence only after the first line (which may be
# a title) or before a blank line.
_WRAP = regex.compile(r"(?<=\n[^\n]*[^\n])\n(?!\s*\n)|\r")


def sentences(text: str, limit: int) -> list[Span]:
    """The sentences, without surrounding space. One longer than `limit` is split between words."""
    spans: list[Span] = []
    start = 0
    for end in accumulate(map(len, SentenceBreaker(_WRAP.sub(" ", text), "und"))):
        if _size(text[start:end]) >= _SHORTEST_SENTENCE or end == len(text):
            spans.extend(_split_evenly(limit, text, start, end))
            start = end
    return [trimmed for span in spans if (trimmed := _trimmed(text, *span))]


def windows(text: str, spans: list[Span], limit: int) -> list[Span]:
    """Runs of consecutive sentences, each as long as the limit allows."""
    runs = spans[:1]
    for start, end in spans[1:]:
        if _size(text[runs[-1][0] : end]) <= limit:
            runs[-1] = runs[-1][0], end
        else:
            runs.append((start, end))
    return runs


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _split_evenly(limit: int, text: str, start: int, end: int) -> Iterator[Span]:
    pieces = -(-_size(text[start:end]) // limit)
    step = (end - start) // pieces
    even = (start + step * piece for piece in range(1, pieces))
    cuts = (text.rfind(" ", at - step // 4, at) + 1 or at for at in even)
    return pairwise([start, *cuts, end])


def _trimmed(text: str, start: int, end: int) -> Span | None:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return (start, start + len(piece.strip())) if piece.strip() else None
