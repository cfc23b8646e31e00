"""Rank correlation between a set measure and people's ratings of word pairs."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from kosgraph.errors import InputError, NotFoundError
from kosgraph.queries.sets import choices, formulas
from kosgraph.queries.sets.expressions import Term
from kosgraph.queries.sets.profiles import profiles_of
from kosgraph.queries.sets.scope import NamedSet, Scope
from kosgraph.records import Record


class WordSimilarity(Record):
    """How well a measure agrees with ratings of word pairs.

    Attributes:
        spearman: The rank correlation. For the distance q, the sign is reversed.
        by: The measure that was evaluated.
        pairs: The number of pairs whose words both occur in the corpus.
        pairs_left_out: The number of other pairs, which were skipped.
        unknown_words: The words that do not occur in the corpus.
    """

    spearman: float
    by: str
    pairs: int
    pairs_left_out: int
    unknown_words: tuple[str, ...]


def evaluate(scope: Scope, rated: Sequence[tuple[str, str, float]], by: str) -> WordSimilarity:
    from scipy.stats import spearmanr

    choices.check(by, choices.WORDSIM)
    words = sorted({word for a, b, _ in rated for word in (a, b)})
    found: dict[str, NamedSet] = {}
    for word in words:
        with suppress(NotFoundError):
            found[word] = scope.find(Term(word))
    number = {word: at for at, word in enumerate(found)}
    usable = [(number[a], number[b], rating) for a, b, rating in rated if a in found and b in found]
    if len(usable) < 3:
        raise InputError(f"Only {len(usable)} of the pairs have both words in {scope.corpus}.")
    a, b, ratings = map(np.array, zip(*usable, strict=True))
    if by == "profile":
        unit = profiles_of(scope, list(found.values()), allow_zero=True)
        scores = unit[a].multiply(unit[b]).sum(axis=1)
    else:
        family, sets = scope.family, list(found.values())
        sizes = np.array([one.measure for one in sets], np.float64)
        both = (family.combined("&", sets[i].atoms, sets[j].atoms) for i, j, _ in usable)
        shared = np.fromiter(map(family.measure, both), np.float64)
        scores = formulas.FORMULAS[by](sizes[a], sizes[b], shared) * (-1 if by == "q" else 1)
    if np.ptp(scores) == 0 or np.ptp(ratings) == 0:
        raise InputError("All pairs have the same score or rating, so there is no correlation.")
    unknown = tuple(word for word in words if word not in found)
    correlation = float(spearmanr(scores, ratings).statistic)
    return WordSimilarity(correlation, by, len(usable), len(rated) - len(usable), unknown)
