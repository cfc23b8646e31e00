"""Measure rankings against people's judgements, through ir-measures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import ir_measures

from kosgraph.errors import InputError
from kosgraph.queries.search.results import Run
from kosgraph.records import Bar, Block, Record, Results, Table

Judgements: TypeAlias = Mapping[str, Mapping[str, int]]  # query, document, relevance

MEASURES = "nDCG@10", "RR@10", "P@1", "R@100"


@dataclass(frozen=True)
class Figure(Record):
    """`bm25` is the same measure for plain BM25 on the stems that query and document share."""

    measure: str
    score: float
    bm25: float


@dataclass(frozen=True)
class SearchEvaluation(Results[Figure]):
    """Means over the `queries` that have judgements. One with no hits counts as 0."""

    queries: int
    unjudged: int

    def blocks(self) -> Iterable[Block]:
        left_out = f", leaving out {self.unjudged:,} that nobody judged" if self.unjudged else ""
        yield f"Queries measured: {self.queries:,}{left_out}."
        rows = [(one.measure, one.bm25, one.score, Bar(one.score)) for one in self.results]
        yield Table(("measure", "plain BM25", "kosgraph", ""), rows)


def parse_measures(names: Sequence[str]) -> list[Any]:
    measures = []
    for name in names:
        try:
            measure = ir_measures.parse_measure(name)
            ir_measures.calc_aggregate([measure], {"q": {"d": 1}}, {"q": {"d": 1.0}})
        except (ValueError, NameError, KeyError, AssertionError, TypeError):
            raise InputError(
                f"ir-measures cannot compute {name!r}. Use a name such as {', '.join(MEASURES)}."
            ) from None
        measures.append(measure)
    return measures


def depth_for(measures: Sequence[Any]) -> int:
    """How many hits the measures look at; by TREC's custom 1,000 for one without a cut-off."""
    return max(int(measure.params.get("cutoff", 1000)) for measure in measures)


def figures(
    measures: Sequence[Any], judgements: Judgements, ours: Run, plain: Run
) -> tuple[Figure, ...]:
    evaluator = ir_measures.evaluator(measures, judgements)

    def means(run: Run) -> Any:
        # By rank, since the evaluator would break ties in another order than a user sees.
        ranks = {one.id: {hit.id: -float(at) for at, hit in enumerate(one)} for one in run if one}
        return evaluator.calc_aggregate(ranks)

    scores, baseline = means(ours), means(plain)
    return tuple(Figure(str(one), float(scores[one]), float(baseline[one])) for one in measures)
