"""Vectors for all of a corpus's documents, which catch up by computing only the changed ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, position
from kosgraph.graph.cache import Key
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.graph.snapshot import Snapshot
from kosgraph.graph.snapshots import changed_since
from kosgraph.progress import task
from kosgraph.queries.angles.geometry import has_direction

_DOCUMENTS_A_STEP = 5000
# A later process repeats a smaller catch-up faster than this one would write the file.
_DOCUMENTS_WORTH_A_SAVE = 500

# For some documents' positions: how many rows each has, and those rows.
Compute = Callable[[Ints], tuple[Ints, Floats]]


@dataclass(frozen=True)
class DocumentVectors:
    """Each document has `counts` consecutive rows; one of zeros if it has no vector."""

    basis: str
    revision: int
    stamp: str
    ids: list[str]
    counts: Ints
    vectors: Floats

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def absent(self) -> Ints:
        return np.flatnonzero(~has_direction(self.vectors)[self.starts])

    def first(self, document: int) -> Floats:
        """A document's first row, as a matrix."""
        return self.vectors[[int(self.starts[document])]]


def document_vectors(
    graph: Graph, catalog: Catalog, snapshot: Snapshot, what: str, basis: str, compute: Compute
) -> DocumentVectors:
    """`basis` is a fingerprint of all that `compute` depends on, apart from the document itself."""
    key, basis = Key("Corpus", snapshot.corpus, f"vectors/{what}"), f"{snapshot.epoch}/{basis}"

    def renewed() -> DocumentVectors:
        held = graph.cache.latest(key, DocumentVectors)
        changed = None
        if held and held.basis == basis:
            if held.stamp == snapshot.stamp:
                return held
            # The snapshot may be newer than the caller's probe.
            now = catalog if _is_at(catalog, snapshot) else graph.probe()
            if held.revision < snapshot.revision:
                changed = changed_since(graph, now, snapshot.corpus, held.revision, held.stamp)
        if held is None or changed is None:
            counts, vectors = _computed(snapshot, np.arange(len(snapshot.ids)), compute)
        else:
            counts, vectors = _patched(held, snapshot, changed, compute)
        fresh = DocumentVectors(
            basis, snapshot.revision, snapshot.stamp, snapshot.ids, counts, vectors
        )
        if changed is None or len(changed) >= _DOCUMENTS_WORTH_A_SAVE:
            graph.cache.save(key, fresh, basis)
        return fresh

    return graph.cache.memo(key, f"{basis}/{snapshot.stamp}", renewed)


def _is_at(catalog: Catalog, snapshot: Snapshot) -> bool:
    return catalog.get("Corpus", snapshot.corpus).stamp == snapshot.stamp


def _computed(snapshot: Snapshot, documents: Ints, compute: Compute) -> tuple[Ints, Floats]:
    parts = []
    with task(f"Placing the documents of {snapshot.corpus}", len(documents)) as advance:
        for start in range(0, max(len(documents), 1), _DOCUMENTS_A_STEP):
            parts.append(compute(documents[start : start + _DOCUMENTS_A_STEP]))
            advance(len(parts[-1][0]))
    counts, vectors = zip(*parts, strict=True)
    return np.concatenate(counts), np.concatenate(vectors)


def _patched(
    held: DocumentVectors, snapshot: Snapshot, changed: set[str], compute: Compute
) -> tuple[Ints, Floats]:
    def unchanged(ids: list[str]) -> Mask:
        mask = np.ones(len(ids), bool)
        mask[[at for id_ in changed if (at := position(ids, id_)) is not None]] = False
        return mask

    # Both lists are sorted, so the unchanged documents come in the same order in each.
    before, after = unchanged(held.ids), unchanged(snapshot.ids)
    new_counts, new_vectors = _computed(snapshot, np.flatnonzero(~after), compute)
    counts = np.empty(len(after), held.counts.dtype)
    counts[after], counts[~after] = held.counts[before], new_counts
    kept = np.repeat(after, counts)
    source = np.zeros(len(kept), np.intp)
    source[kept] = np.flatnonzero(np.repeat(before, held.counts))
    if not len(held.vectors):
        return counts, new_vectors
    vectors = held.vectors.take(source, axis=0)
    vectors[~kept] = new_vectors
    return counts, vectors
