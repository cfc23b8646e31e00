"""One score from the words' and from each space's. The parts add up, so each has a share."""

from collections.abc import Sequence

import numpy as np

from kosgraph.arrays import Floats

_MODEL_WEIGHT = 2.5
_WORD_VECTORS_WEIGHT = 0.1


def fused_parts(by_words: Floats | None, by_angles: Sequence[tuple[bool, Floats]]) -> list[Floats]:
    """What the words, if any, and then each (is a model, scores) add to each document.

    The best document by words gets 1. A space adds what a document has above the average, so one
    that cannot tell documents apart adds little. A mean of word vectors knows little that the
    words do not, and so it settles only close calls.
    """
    parts = [] if by_words is None else [by_words / (by_words.max(initial=0) or 1)]
    for is_model, scores in by_angles:
        known = scores[np.isfinite(scores)]
        # As if one more document scored 0, so that a corpus of one can have a hit.
        average = known.sum() / (len(known) + 1)
        weight = _MODEL_WEIGHT if is_model else _WORD_VECTORS_WEIGHT
        parts.append(weight * np.maximum(scores - average, 0))
    return parts
