"""Measure rankings against people's judgements."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from kosgraph.blocks import Bar, Block, Table
from kosgraph.queries.search.measure_formulas import Judged
from kosgraph.queries.search.measures import EffectivenessMeasure
from kosgraph.queries.search.results import Run
from kosgraph.records import Record, Results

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


def figures(
    measures: Sequence[EffectivenessMeasure], judgements: Judgements, ours: Run, plain: Run
) -> tuple[Figure, ...]:
    found, baseline = _judged(ours, judgements), _judged(plain, judgements)
    return tuple(Figure(str(one), one.over(found), one.over(baseline)) for one in measures)


def _judged(run: Run, judgements: Judgements) -> list[Judged]:
    return [
        Judged([judgements[one.id].get(hit.id) for hit in one], [*judgements[one.id].values()])
        for one in run
    ]
