"""Combine the scores of all signals into one score. It is a sum, so each signal has a share."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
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


def fuse(
    scorers: Sequence[Scorer], scores: Sequence[Floats], text: str, allowed: Mask | None
) -> Fused:
    """Combine one query's scores from each scorer. A single scorer's scores are not changed.

    A document is a hit if it is above some scorer's floor, and then every scorer adds to its score.
    """
    alone, pairs = len({one.name for one in scorers}) == 1, list(zip(scorers, scores, strict=True))
    floors = [scorer.floor(own, text, alone=alone) for scorer, own in pairs]
    if len(scorers) == 1:
        (own,), (floor,) = scores, floors
        return Fused([own], own if allowed is None else np.where(allowed, own, floor), floor)
    parts, earlier = [], dict[str, Floats]()
    for scorer, own in pairs:
        earlier[scorer.name] = scorer.weighted(own, allowed, earlier)
        parts.append(earlier[scorer.name])
    hits = reduce(or_, (own > floor for own, floor in zip(scores, floors, strict=True)))
    return Fused(parts, sum(parts[1:], parts[0]) * (hits if allowed is None else hits & allowed), 0)


def best_documents(
    shared: tuple[Sequence[Scorer], Mask | None, int], batch: Sequence[Any]
) -> list[bm25.Ranked]:
    """The k best allowed documents for each query.

    `batch` has the queries' texts, and then the queries once for each scorer.
    """
    (scorers, allowed, k), (texts, *queries) = shared, batch
    if len(scorers) == 1 and (best := scorers[0].best(queries[0], allowed, k)):
        return best
    rows = (scorer.scores(own) for scorer, own in zip(scorers, queries, strict=True))
    fused = (
        fuse(scorers, scores, text, allowed) for text, *scores in zip(texts, *rows, strict=True)
    )
    return [bm25.best(one.scores, k, one.floor) for one in fused]
