"""Cached rows of numbers for every document. After a write, only changed rows are computed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kosgraph.arrays import Ints, Mask, position
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.progress import task
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.snapshots import changed_since

_DOCUMENTS_A_STEP = 5000

Rows: TypeAlias = NDArray[Any]
# Given documents' positions, returns the number of rows of each document, and the rows.
Compute = Callable[[Ints], tuple[Ints, Rows]]


@dataclass(frozen=True)
class DocumentRows:
    """Each document has `counts` consecutive rows."""

    basis: str
    source: str | None  # names the content, if the rows come from the snapshot alone
    revision: int
    stamp: str
    ids: list[str]
    counts: Ints
    rows: Rows

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def blank(self) -> Ints:
        """The documents whose first row is all zeros."""
        return np.flatnonzero(np.count_nonzero(self.rows, axis=1)[self.starts] == 0)

    def first(self, document: int) -> Rows:
        """A document's first row, as a matrix."""
        return self.rows[[int(self.starts[document])]]


def document_rows(
    graph: Graph,
    snapshot: Snapshot,
    key: Key,
    basis: str,
    compute: Compute,
    *,
    reads_graph: bool = True,
) -> DocumentRows:
    """`basis` is a fingerprint of all that `compute` depends on, apart from the document itself.

    Rows are computed again after an outside write, unless they come from the snapshot alone.
    """
    epoch, revision, stamp = snapshot.epoch, snapshot.revision, snapshot.stamp
    in_epoch = f"{epoch}/{basis}"

    def update(held: DocumentRows | None) -> tuple[DocumentRows, int | None]:
        source, changed = None if reads_graph else f"{snapshot.fingerprint}/{basis}", None
        if held and source and held.source == source:
            unsaved = 0 if held.basis == in_epoch else None
            return replace(held, basis=in_epoch, revision=revision, stamp=stamp), unsaved
        if held and held.basis == in_epoch and held.revision < revision:
            now = graph.probe()  # the snapshot may be newer than the caller's probe
            if now.epoch == epoch:
                changed = changed_since(graph, now, snapshot.corpus, held.revision, held.stamp)
        if held is None or changed is None:
            counts, rows = _computed(snapshot, np.arange(len(snapshot.ids)), compute)
        else:
            counts, rows = _patched(held, snapshot, changed, compute)
        fresh = DocumentRows(in_epoch, source, revision, stamp, snapshot.ids, counts, rows)
        return fresh, None if changed is None else len(changed)

    return graph.cache.renew(key, f"{in_epoch}/{stamp}", DocumentRows, update)


def _computed(snapshot: Snapshot, documents: Ints, compute: Compute) -> tuple[Ints, Rows]:
    parts = []
    with task(f"Going through {snapshot.corpus}", len(documents)) as advance:
        for start in range(0, max(len(documents), 1), _DOCUMENTS_A_STEP):
            parts.append(compute(documents[start : start + _DOCUMENTS_A_STEP]))
            advance(len(parts[-1][0]))
    counts, rows = zip(*parts, strict=True)
    return np.concatenate(counts), np.concatenate(rows)


def _patched(
    held: DocumentRows, snapshot: Snapshot, changed: set[str], compute: Compute
) -> tuple[Ints, Rows]:
    def unchanged(ids: list[str]) -> Mask:
        mask = np.ones(len(ids), bool)
        mask[[at for id_ in changed if (at := position(ids, id_)) is not None]] = False
        return mask

    # Both lists are sorted, so the unchanged documents come in the same order in each.
    before, after = unchanged(held.ids), unchanged(snapshot.ids)
    new_counts, new_rows = _computed(snapshot, np.flatnonzero(~after), compute)
    counts = np.empty(len(after), held.counts.dtype)
    counts[after], counts[~after] = held.counts[before], new_counts
    kept = np.repeat(after, counts)
    source = np.zeros(len(kept), np.intp)
    source[kept] = np.flatnonzero(np.repeat(before, held.counts))
    if not len(held.rows):
        return counts, new_rows
    rows = held.rows.take(source, axis=0)
    rows[~kept] = new_rows
    return counts, rows
