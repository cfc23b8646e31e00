"""Evaluate rankings against relevance judgements."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from kosgraph.blocks import Bar, Block, Table
from kosgraph.queries.search.measure_formulas import Judged
from kosgraph.queries.search.measures import EffectivenessMeasure
from kosgraph.queries.search.results import Run
from kosgraph.records import Record, Results

Judgements: TypeAlias = Mapping[str, Mapping[str, int]]  # query, document, relevance

MEASURES = "nDCG@10", "RR@10", "P@1", "R@100"


class Figure(Record):
    """The value of one effectiveness measure.

    Attributes:
        measure: The measure's name, such as `nDCG@10`.
        score: Its value for kosgraph's search.
        bm25: Its value for the baseline: plain BM25 on the stems that query and document share.
    """

    measure: str
    score: float
    bm25: float


class SearchEvaluation(Results[Figure]):
    """The effectiveness of search: a `Figure` for each measure, averaged over the queries.

    Attributes:
        queries: The number of queries that have judgements. A query with no hits scores 0.
        unjudged: The number of queries that were skipped because they have no judgements.
    """

    queries: int
    unjudged: int

    def blocks(self) -> Iterable[Block]:
        skipped = f" ({self.unjudged:,} without judgements were skipped)" if self.unjudged else ""
        yield f"Queries measured: {self.queries:,}{skipped}."
        rows = [(one.measure, one.bm25, one.score, Bar(one.score)) for one in self.results]
        yield Table(("measure", "plain BM25", "kosgraph", ""), rows)


def figures(
    measures: Sequence[EffectivenessMeasure], judgements: Judgements, run: Run, baseline: Run
) -> tuple[Figure, ...]:
    found, plain = _judged(run, judgements), _judged(baseline, judgements)
    return tuple(Figure(str(one), one.over(found), one.over(plain)) for one in measures)


def _judged(run: Run, judgements: Judgements) -> list[Judged]:
    return [
        Judged([judgements[one.id].get(hit.id) for hit in one], [*judgements[one.id].values()])
        for one in run
    ]
