"""Filters, which select the documents that may be hits, and facets, which count hits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, top
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.metadata.column import Column, column
from kosgraph.queries.metadata.conditions import Where, conditions
from kosgraph.queries.search import bm25
from kosgraph.queries.search.results import ConceptCount
from kosgraph.queries.search.signals.base import SearchContext
from kosgraph.queries.selection import concept_documents, concept_matrix, document_mask
from kosgraph.store.snapshot import Snapshot

_HITS_FOR_FACETS = 50


@dataclass(frozen=True)
class Filters:
    """A hit must be in one of the languages, match `where`, and be under all the `concepts`."""

    lang: str | Sequence[str] | None = None
    where: Where | None = None
    concepts: Sequence[str] = ()

    def mask(self, graph: Graph, snapshot: Snapshot, thesauri: Sequence[Thesaurus]) -> Mask | None:
        allowed = document_mask(graph, snapshot, self.lang, self.where)
        for reference in self.concepts:
            under = np.zeros(len(snapshot.ids), bool)
            under[_documents_under(snapshot, *resolve_concept(thesauri, reference))] = True
            allowed = under if allowed is None else allowed & under
        return allowed

    def compared(self, graph: Graph, snapshot: Snapshot) -> list[Column]:
        """The fields that `where` compares with a bound."""
        asked = conditions(self.where or ())
        return [column(graph, snapshot, one.field) for one in asked if one.is_bound]


def concept_facets(
    context: SearchContext, scores: Floats, floor: float, limit: int, language: str
) -> tuple[ConceptCount, ...]:
    """The concepts that are most typical of the best hits, each counted over all hits."""
    snapshot, thesauri, hits = context.snapshot, context.thesauri, scores > floor
    leading = np.zeros(len(hits), np.float32)
    # With no query, no hit is better than another.
    leading[bm25.best(scores, _HITS_FOR_FACETS, floor)[0] if scores.any() else hits] = 1
    candidates = []
    for number, thesaurus in enumerate(thesauri):
        postings = concept_matrix(snapshot, thesaurus)
        rarity = np.log((len(hits) + 1) / np.maximum(np.diff(postings.indptr), 1))
        typical = (postings @ leading) * rarity
        candidates += [(-typical[at], number, int(at)) for at in top(typical, limit) if typical[at]]
    counts = []
    for _, number, concept in sorted(candidates)[:limit]:
        thesaurus = thesauri[number]
        size = int(hits[_documents_under(snapshot, thesaurus, concept)].sum())
        label = thesaurus.label(concept, language)
        counts.append(ConceptCount(thesaurus.name, thesaurus.uris[concept], label, size))
    return tuple(sorted(counts, key=lambda count: -count.hits))


def _documents_under(snapshot: Snapshot, thesaurus: Thesaurus, concept: int) -> Ints:
    return concept_documents(snapshot, thesaurus, thesaurus.below([concept]).tolist())
