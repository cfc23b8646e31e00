"""One score from the words' and from each space's. The parts add up, so each has a share."""

from collections.abc import Sequence

import numpy as np

from kosgraph.arrays import Floats

_MODEL_WEIGHT = 1.5
_MOST_CONTENDERS = 6
# Word vectors move a score by about this much, however widely their cosines scatter.
_WORD_VECTORS_SPREAD = 0.05
_LEAST_SPREAD = 0.08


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
