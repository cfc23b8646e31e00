"""Split a text into sentences and passages.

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
_PARAGRAPH_END = regex.compile(r"(?:\n[^\S\n]*\n|\f|\u2029)\s*|\Z")
# A shorter paragraph, such as a heading, is joined to the next.
_SHORTEST_PARAGRAPH, _LONGEST_PASSAGE = 150, 1000


def passages(text: str) -> list[Span]:
    """The paragraphs. One of over 1,000 bytes is split into even runs of sentences."""
    spans: list[Span] = []
    start = 0
    for found in _PARAGRAPH_END.finditer(text):
        span = _trimmed(text, start, found.start())
        if span and (_size(text[slice(*span)]) >= _SHORTEST_PARAGRAPH or not found[0]):
            parts = _parts(text[slice(*span)])
            spans += [(span[0] + first, span[0] + last) for first, last in parts]
            start = found.end()
    return spans


def _parts(paragraph: str) -> list[Span]:
    size = _size(paragraph)
    if size <= _LONGEST_PASSAGE:
        return [(0, len(paragraph))]
    # Sentences seldom fill a run, so the runs may be a little longer than an even share.
    share = size / -(-size // (0.9 * _LONGEST_PASSAGE))
    limit = min(int(1.2 * share), _LONGEST_PASSAGE)
    return windows(paragraph, sentences(paragraph, limit * 3 // 4), limit)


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
