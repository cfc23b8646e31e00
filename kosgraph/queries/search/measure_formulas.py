"""Effectiveness measures of one ranking, defined as in trec_eval and ir-measures.

A formula's keyword arguments are the parameters that its measure's name may include. `rel` is the
lowest grade that counts as relevant. A negative grade marks a pooled but unjudged document.
"""

from collections.abc import Mapping, Sequence
from math import log2
from typing import Literal, NamedTuple

_HIGHEST_ERR_GRADE = 4  # as in TREC's Web track
_INFAP_SMOOTHING = 1e-5


class Judged(NamedTuple):
    """One query's judgements: the grade of each hit (None if it has none), and all grades."""

    hits: Sequence[int | None]
    grades: Sequence[int]

    def only_judged(self) -> "Judged":
        return Judged([grade for grade in self.hits if _is_judged(grade)], self.grades)

    def relevant(self, rel: int) -> int:
        return sum(grade >= rel for grade in self.grades)

    def relevant_ranks(self, rel: int, cutoff: int | None = None) -> list[int]:
        ranked = enumerate(self.hits[:cutoff], 1)
        return [rank for rank, grade in ranked if grade is not None and grade >= rel]


def precision(query: Judged, *, cutoff: int, rel: int = 1) -> float:
    return len(query.relevant_ranks(rel, cutoff)) / cutoff


def recall(query: Judged, *, cutoff: int, rel: int = 1) -> float:
    return _ratio(len(query.relevant_ranks(rel, cutoff)), query.relevant(rel))


def r_precision(query: Judged, *, rel: int = 1) -> float:
    return precision(query, cutoff=query.relevant(rel) or 1, rel=rel)


def success(query: Judged, *, cutoff: int, rel: int = 1) -> float:
    return float(bool(query.relevant_ranks(rel, cutoff)))


def reciprocal_rank(query: Judged, *, cutoff: int | None = None, rel: int = 1) -> float:
    return _ratio(1, min(query.relevant_ranks(rel, cutoff), default=0))


def average_precision(query: Judged, *, cutoff: int | None = None, rel: int = 1) -> float:
    return _ratio(sum(_precisions(query.relevant_ranks(rel, cutoff))), query.relevant(rel))


def interpolated_precision(query: Judged, *, recall: float, rel: int = 1) -> float:
    needed = int(recall * query.relevant(rel) + 0.9)
    return max(_precisions(query.relevant_ranks(rel))[max(needed - 1, 0) :], default=0.0)


def ndcg(
    query: Judged,
    *,
    cutoff: int | None = None,
    dcg: Literal["log2", "exp-log2"] = "log2",
    gains: Mapping[int, float] | None = None,
) -> float:
    def gain(grade: int | None) -> float:
        value = 0 if grade is None else max((gains or {}).get(grade, grade), 0)
        return value if dcg == "log2" else 2.0**value - 1

    def discounted(values: Sequence[float]) -> float:
        return sum(value / log2(rank + 1) for rank, value in enumerate(values[:cutoff], 1))

    ideal = sorted(map(gain, query.grades), reverse=True)
    return _ratio(discounted([*map(gain, query.hits[:cutoff])]), discounted(ideal))


def expected_reciprocal_rank(query: Judged, *, cutoff: int | None = None) -> float:
    highest = max([_HIGHEST_ERR_GRADE, *query.grades])
    total, still_looking = 0.0, 1.0
    for rank, grade in enumerate(query.hits[:cutoff], 1):
        satisfied = 2.0 ** (max(grade or 0, 0) - highest) - 2.0**-highest
        total += still_looking * satisfied / rank
        still_looking *= 1 - satisfied
    return total


def bpref(query: Judged, *, rel: int = 1) -> float:
    relevant = query.relevant(rel)
    most = min(relevant, query.relevant(0) - relevant)
    ranks = query.only_judged().relevant_ranks(rel)
    irrelevant_above = (rank - found for found, rank in enumerate(ranks, 1))
    return _ratio(sum(1 - _ratio(min(n, relevant), most) for n in irrelevant_above), relevant)


def inferred_average_precision(query: Judged, *, rel: int = 1) -> float:
    total, pooled, judged, found = 0.0, 0, 0, 0
    for rank, grade in enumerate(query.hits, 1):
        if grade is None:
            continue
        if grade >= rel:
            estimate = (found + _INFAP_SMOOTHING) / (judged + 2 * _INFAP_SMOOTHING)
            total += (1 + pooled * estimate) / rank
            found += 1
        pooled += 1
        judged += grade >= 0
    return _ratio(total, query.relevant(rel))


def set_precision(query: Judged, *, rel: int = 1, relative: bool = False) -> float:
    possible = min(len(query.hits), query.relevant(rel)) if relative else len(query.hits)
    return _ratio(len(query.relevant_ranks(rel)), possible)


def set_recall(query: Judged, *, rel: int = 1) -> float:
    return recall(query, cutoff=len(query.hits), rel=rel)


def set_f(query: Judged, *, rel: int = 1, beta: float = 1.0) -> float:
    p, r = set_precision(query, rel=rel), set_recall(query, rel=rel)
    return _ratio((beta + 1) * p * r, beta * p + r)


def set_average_precision(query: Judged, *, rel: int = 1) -> float:
    return set_precision(query, rel=rel) * set_recall(query, rel=rel)


def judged_share(query: Judged, *, cutoff: int | None = None) -> float:
    hits = query.hits[:cutoff]
    return _ratio(sum(grade is not None for grade in hits), len(hits))


def accuracy(query: Judged, *, cutoff: int | None = None, rel: int = 1) -> float | None:
    """The probability that a relevant hit outranks an irrelevant one; None if none is relevant."""
    if not (ranks := query.relevant_ranks(rel, cutoff)):
        return None
    inversions = sum(rank - found for found, rank in enumerate(ranks, 1))
    return 1 - _ratio(inversions, len(ranks) * (len(query.hits[:cutoff]) - len(ranks)))


def compatibility(query: Judged, *, p: float = 0.95, normalize: bool = True) -> float:
    """The rank-biased overlap with the ideal ranking that is most similar to this one."""
    ideal = sorted((grade for grade in query.grades if grade > 0), reverse=True)
    depth = max(len(query.hits), len(ideal))
    next_place = {grade: ideal.index(grade) for grade in set(ideal)}
    shared_from = []
    for place, grade in enumerate(query.hits):
        if grade is not None and grade > 0:
            shared_from.append(max(place, next_place[grade]))
            next_place[grade] += 1
    gain = [0.0] * (depth + 1)  # of a document that is in both rankings from this rank on
    for place in reversed(range(depth)):
        gain[place] = gain[place + 1] + p**place / (place + 1)
    best = sum(gain[: len(ideal)]) if normalize else sum(p**place for place in range(depth))
    return _ratio(sum(gain[place] for place in shared_from), best)


def count_queries(query: Judged) -> float:
    return 1


def count_relevant(query: Judged, *, rel: int = 1) -> float:
    return query.relevant(rel)


def count_retrieved(query: Judged, *, rel: int | None = None) -> float:
    return len(query.hits if rel is None else query.relevant_ranks(rel))


def _is_judged(grade: int | None) -> bool:
    return grade is not None and grade >= 0


def _precisions(ranks: Sequence[int]) -> list[float]:
    return [found / rank for found, rank in enumerate(ranks, 1)]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
