"""One score from the words' and from each space's. The parts add up, so each has a share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Mask
from kosgraph.queries.search import bm25
from kosgraph.queries.search.by_words import WordRanker

if TYPE_CHECKING:
    from kosgraph.queries.angles.scorer import VectorScorer

_MODEL_WEIGHT = 1.5
_MOST_CONTENDERS = 6
# Word vectors move a score by about this much, however widely their cosines scatter.
_WORD_VECTORS_SPREAD = 0.05
_LEAST_SPREAD = 0.08


class Fused(NamedTuple):
    """Documents above `floor` are hits; `parts` add up to their scores."""

    parts: list[Floats]
    scores: Floats
    floor: float


def fuse(
    by_words: Floats | None, by_angles: Sequence[tuple[bool, Floats]], allowed: Mask | None
) -> Fused:
    """A lone kind of score stays as it is."""
    if by_words is not None and allowed is not None:
        by_words = by_words * allowed
    if by_words is not None and not by_angles:
        return Fused([by_words], by_words, 0.0)
    alone = by_words is None and len(by_angles) == 1
    parts = [by_angles[0][1]] if alone else fused_parts(by_words, by_angles)
    scores, floor = sum(parts[1:], parts[0]), -np.inf if alone else 0.0
    return Fused(parts, scores if allowed is None else np.where(allowed, scores, floor), floor)


def best_by_all(
    shared: tuple[WordRanker | None, Sequence[VectorScorer], Mask | None, int],
    batch: tuple[Sequence[str], Sequence[Floats]],
) -> list[bm25.Ranked]:
    """The k best allowed documents for some texts, which come placed in each scorer's space."""
    (ranker, scorers, allowed, k), (texts, placed) = shared, batch
    matches = ranker and ranker.match([ranker.query(text) for text in texts])
    by_space = [(s.is_model, s.scores(queries)) for s, queries in zip(scorers, placed, strict=True)]
    found = []
    for at in range(len(texts)):
        by_angles = [(is_model, scores[at]) for is_model, scores in by_space]
        _, scores, floor = fuse(matches.scores(at) if matches else None, by_angles, allowed)
        found.append(bm25.best(scores, k, floor))
    return found


def fused_parts(by_words: Floats | None, by_angles: Sequence[tuple[bool, Floats]]) -> list[Floats]:
    """What the words, if any, and then each (is a model, scores) add to each document.

    The best document by words gets 1. A space adds what a document has above the average, so one
    that cannot tell documents apart adds little. A model has the more say the more documents
    contend for the first place by words. Word vectors settle only close calls.
    """
    parts = [] if by_words is None else [by_words / (by_words.max(initial=0) or 1)]
    contenders = np.clip(
        sum(float(np.square(part * part).sum()) for part in parts), 1, _MOST_CONTENDERS
    )
    for is_model, scores in by_angles:
        known = scores[np.isfinite(scores)]
        # As if one more document scored 0, so that a corpus of one can have a hit.
        average = known.sum() / (len(known) + 1)
        if is_model:
            weight = _MODEL_WEIGHT * float(contenders) ** 0.5
        else:
            weight = _WORD_VECTORS_SPREAD / max(float(np.append(known, 0).std()), _LEAST_SPREAD)
        parts.append(weight * np.maximum(scores - average, 0))
    return parts
