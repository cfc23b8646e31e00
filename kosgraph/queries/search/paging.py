"""Choose the hits of one page, and count facets over the hits of all pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Mask
from kosgraph.errors import InputError, require_positive
from kosgraph.queries.metadata.arranging import SortKey, first_sorted, sort_key, value_counts
from kosgraph.queries.metadata.column import column
from kosgraph.queries.search import bm25
from kosgraph.queries.search.results import ValueCount
from kosgraph.queries.search.signals.base import SearchContext


@dataclass(frozen=True)
class Paging:
    k: int
    offset: int = 0
    sort: Sequence[str] = ()
    facet: Sequence[str] = ()
    facet_limit: int = 1000
    by_concept: int = 0
    passages: int = 0

    def __post_init__(self) -> None:
        require_positive(k=self.k, facet_limit=self.facet_limit)
        if min(self.offset, self.by_concept, self.passages) < 0:
            raise InputError("offset, by_concept and passages must be 0 or more.")

    def sort_keys(self, context: SearchContext) -> list[SortKey]:
        return [sort_key(context.graph, context.snapshot, one) for one in self.sort]

    def documents(self, context: SearchContext, scores: Floats, floor: float) -> list[int]:
        end = self.offset + self.k
        if self.sort:
            first = first_sorted(
                self.sort_keys(context), np.flatnonzero(scores > floor), scores, end
            )
        else:
            first = bm25.best(scores, end, floor)[0]
        return list(first[self.offset :].tolist())

    def facets(self, context: SearchContext, hits: Mask) -> dict[str, tuple[ValueCount, ...]]:
        def counted(field: str) -> tuple[ValueCount, ...]:
            counts = value_counts(
                column(context.graph, context.snapshot, field), hits, self.facet_limit
            )
            return tuple(ValueCount(value, count) for value, count in counts)

        return {field: counted(field) for field in self.facet}
