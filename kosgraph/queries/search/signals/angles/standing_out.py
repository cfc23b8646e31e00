"""Tell the documents that match a query by angles from those that are merely the nearest."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import words

_SAMPLE = 4000


class Strictness(NamedTuple):
    """How far above the average a document's score must be."""

    chance_hits: int  # how many documents would be that far if the scores were normal noise
    closeness: float  # for one word: the share of the way from the average to the highest possible


BESIDE_WORDS = Strictness(chance_hits=1, closeness=0.44)
# Someone who asks for angles alone wants a page of near documents.
ALONE = Strictness(chance_hits=15, closeness=0.32)


def average(known: Floats) -> float:
    """It includes one extra score of 0, so that a corpus of one document has a hit."""
    return float(known.sum()) / (len(known) + 1)


def topical_words(text: str, language: str) -> int:
    return len(set(words(text)) - stop_words(language))


def least_match(scores: Floats, highest: float, length: int, strictness: Strictness) -> float:
    """The score that a match exceeds, for a query whose `length` is its `topical_words`.

    A short query must come closer, because it is fairly close to many short sentences.
    """
    known = scores[np.isfinite(scores)]
    if not len(known):
        return 0.0
    usual, spread = average(known), float(known[:: len(known) // _SAMPLE + 1].std())
    unlikely = NormalDist().inv_cdf(max(1 - strictness.chance_hits / len(known), 0.5)) * spread
    close = strictness.closeness / max(length, 1) ** 0.5 * (highest - usual)
    return float(np.float32(usual + max(unlikely, close)))
