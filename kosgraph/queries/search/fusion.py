"""Combine the scores of all signals into one score. It is a sum, so each signal has a share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Mask
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.base import Scorer


class Fused(NamedTuple):
    """The documents that score above `floor` are hits. `parts` has each signal's part of that."""

    parts: list[Floats]
    scores: Floats
    floor: float


def fuse(scorers: Sequence[Scorer], scores: Sequence[Floats], allowed: Mask | None) -> Fused:
    """Combine one query's scores from each scorer. A single scorer's scores are not changed."""
    parts, floor = list(scores), scorers[0].floor
    if len(scorers) > 1:
        earlier: dict[str, Floats] = {}
        for at, scorer in enumerate(scorers):
            parts[at] = earlier[scorer.name] = scorer.weighted(scores[at], allowed, earlier)
        floor = 0.0
    total = sum(parts[1:], parts[0])
    return Fused(parts, total if allowed is None else np.where(allowed, total, floor), floor)


def best_documents(
    shared: tuple[Sequence[Scorer], Mask | None, int], batch: Sequence[Any]
) -> list[bm25.Ranked]:
    """The k best allowed documents for each query. `batch` has the queries once for each scorer."""
    scorers, allowed, k = shared
    if len(scorers) == 1 and (best := scorers[0].best(batch[0], allowed, k)):
        return best
    rows = (scorer.scores(queries) for scorer, queries in zip(scorers, batch, strict=True))
    fused = (fuse(scorers, scores, allowed) for scores in zip(*rows, strict=True))
    return [bm25.best(one.scores, k, one.floor) for one in fused]
