"""Select the documents of a corpus by language, metadata or concept."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Literal, TypeAlias

import numpy as np

from kosgraph.arrays import Ints, Mask, Sparse, several, sparse
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.metadata.conditions import Where
from kosgraph.queries.metadata.matching import matching
from kosgraph.store.membership import Membership
from kosgraph.store.snapshot import Snapshot, concept_key
from kosgraph.text.languages import language_of

# What links a document to a concept: a label in its text, an assigned subject, or either.
By: TypeAlias = Literal["mention", "subject", "both"]


def document_mask(
    graph: Graph,
    snapshot: Snapshot,
    lang: str | Sequence[str] | None = None,
    where: Where | None = None,
) -> Mask | None:
    """Mark the documents that match the languages and the metadata. None means no filter."""
    if not lang and not where:
        return None
    mask = np.ones(len(snapshot.ids), bool)
    if lang:
        mask &= _written_in(snapshot, [language_of(one) for one in several(lang)])
    if where:
        mask &= matching(graph, snapshot, where)
    return mask


def concept_documents(
    snapshot: Snapshot, thesaurus: Thesaurus, concepts: Iterable[int], by: By = "both"
) -> Ints:
    """Return the sorted documents that are linked to any of these concepts."""
    keys = [concept_key(thesaurus.name, thesaurus.uris[concept]) for concept in concepts]
    found = [edges.documents(key) for edges in _concept_edges(snapshot, by) for key in keys]
    return np.unique(np.concatenate([np.empty(0, np.int32), *found]))


def concept_matrix(snapshot: Snapshot, thesaurus: Thesaurus, by: By = "both") -> Sparse:
    """Concepts × documents, with 1 where the document is linked to the concept."""

    def rows(edges: Membership) -> Sparse:
        prefix = concept_key(thesaurus.name, "")
        pairs = [
            (concept, row)
            for row, key in enumerate(edges.names)
            if key.startswith(prefix)
            and (concept := thesaurus.index(key[len(prefix) :])) is not None
        ]
        shape = len(thesaurus), len(edges.names)
        return sparse([c for c, _ in pairs], [row for _, row in pairs], shape) @ edges.counts

    def build() -> Sparse:
        first, *rest = map(rows, _concept_edges(snapshot, by))
        matrix: Sparse = sum(rest, first).sign()
        matrix.sort_indices()
        return matrix

    return snapshot.derive(("concepts", thesaurus.name, thesaurus.fingerprint, by), build)


def _written_in(snapshot: Snapshot, languages: list[str]) -> Mask:
    if not (present := sorted(snapshot.language_counts.keys() & languages)):
        raise NotFoundError(
            f"The corpus {snapshot.corpus} has no documents in {listed([*map(repr, languages)])}, "
            f"only in {listed(list(snapshot.language_counts), 10)}."
        )

    def documents(lang: str) -> Mask:
        return snapshot.derive(("language", lang), lambda: np.isin(snapshot.languages, lang))

    return reduce(or_, map(documents, present))


def _concept_edges(snapshot: Snapshot, by: By) -> list[Membership]:
    edges = {"mention": snapshot.mentions, "subject": snapshot.subjects}
    if by != "both" and by not in edges:
        raise InputError(f"A concept's `by` must be mention, subject or both, not {by!r}.")
    return list(edges.values()) if by == "both" else [edges[by]]
