"""Which documents may be hits, and how many hits each concept would leave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Ints, Mask, top
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.search.evidence import concept_record
from kosgraph.queries.search.results import ConceptCount
from kosgraph.queries.selection import Where, concept_documents, concept_matrix, document_mask
from kosgraph.store.snapshot import Snapshot


@dataclass(frozen=True)
class Filters:
    """A hit is in a `lang`, fits `where`, and is under each of the `concepts`."""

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


def counts_by_concept(
    snapshot: Snapshot,
    thesauri: Sequence[Thesaurus],
    hits: Mask,
    best: Ints,
    limit: int,
    language: str,
) -> tuple[ConceptCount, ...]:
    """The concepts that are most typical of the `best` hits, counted over all hits."""
    leading = np.zeros(len(hits), np.float32)
    leading[best] = 1
    candidates = []
    for number, thesaurus in enumerate(thesauri):
        held = concept_matrix(snapshot, thesaurus)
        rarity = np.log((len(hits) + 1) / np.maximum(np.diff(held.indptr), 1))
        typical = (held @ leading) * rarity
        candidates += [(-typical[at], number, int(at)) for at in top(typical, limit) if typical[at]]
    counts = [
        ConceptCount(
            **vars(concept_record(thesauri[number], concept, language)),
            hits=int(hits[_documents_under(snapshot, thesauri[number], concept)].sum()),
        )
        for _, number, concept in sorted(candidates)[:limit]
    ]
    return tuple(sorted(counts, key=lambda count: -count.hits))


def _documents_under(snapshot: Snapshot, thesaurus: Thesaurus, concept: int) -> Ints:
    return concept_documents(snapshot, thesaurus, thesaurus.below([concept]).tolist())
