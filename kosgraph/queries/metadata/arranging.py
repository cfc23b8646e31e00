"""Sort documents by fields, and count the values of a field."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top
from kosgraph.errors import InputError, NotFoundError
from kosgraph.graph.connection import Graph
from kosgraph.queries.metadata.column import Column, column
from kosgraph.store.snapshot import Snapshot


class SortKey(NamedTuple):
    field: Column
    descending: bool


def sort_key(graph: Graph, snapshot: Snapshot, written: str) -> SortKey:
    """Read `FIELD`, `FIELD:asc` or `FIELD:desc`. A field's name may itself contain a colon."""
    field, colon, direction = str(written).rpartition(":")
    if colon and direction.lower() in ("asc", "desc"):
        return SortKey(column(graph, snapshot, field), direction.lower() == "desc")
    try:
        return SortKey(column(graph, snapshot, written), False)
    except NotFoundError:
        if not colon:
            raise
        raise InputError(f"Cannot sort by {written!r}. Give FIELD or FIELD:desc.") from None


def first_sorted(keys: Sequence[SortKey], documents: Ints, scores: Floats, k: int) -> Ints:
    """The first k of these documents. Ties go to the higher score, and then to the lower id."""
    ranks = [key.field.ranks(key.descending) for key in keys]
    if k < len(documents):
        leading = ranks[0][documents]
        documents = documents[leading <= np.partition(leading, k - 1)[k - 1]]
    order = np.lexsort([-scores[documents], *(one[documents] for one in reversed(ranks))])
    return documents[order[:k]]


def value_counts(field: Column, documents: Mask, limit: int) -> list[tuple[Any, int]]:
    """The commonest values among these documents, each with its number of documents."""
    field.require_plain_values()
    examples, places = field.distinct
    counts = np.bincount(places[documents[field.documents]])
    present = np.flatnonzero(counts)
    commonest = present[top(counts[present].astype(float), limit)]
    return list(zip(field.values(examples[commonest]), counts[commonest].tolist(), strict=True))
