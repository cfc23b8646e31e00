"""What every part of an audit looks at: which documents each concept holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import diags_array

from kosgraph.arrays import Floats, Ints, Sparse, columns_of
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.selection import concept_matrix
from kosgraph.queries.sets.scope import Scope
from kosgraph.records import Record
from kosgraph.store.snapshot import Snapshot

_EXAMPLES = 3


@dataclass(frozen=True)
class AuditedConcept(Record):
    uri: str
    label: str

    def __str__(self) -> str:
        return self.label


class Usage:
    def __init__(self, scope: Scope, vocabulary: str, lang: str | None = None) -> None:
        self.scope = scope
        self.thesaurus: Thesaurus = scope.vocabulary(vocabulary)
        self.snapshot: Snapshot = scope.family.snapshot
        self.live = ~self.thesaurus.deprecated
        self.lang = lang or next(iter(self.snapshot.language_counts), None)

    @cached_property
    def sets(self) -> Sparse:
        """Live concepts × the documents that mention them or are about them."""
        held = concept_matrix(self.snapshot, self.thesaurus)
        return (diags_array(self.live.astype(np.float32)) @ held).tocsr()

    @cached_property
    def by_document(self) -> Sparse:
        return self.sets.T.tocsr()

    @cached_property
    def sizes(self) -> Floats:
        return np.diff(self.sets.indptr).astype(np.float64)

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry(self.thesaurus.broader)

    def documents(self, concept: int) -> Ints:
        return np.sort(columns_of(self.sets, concept))

    def named(self, concept: int) -> AuditedConcept:
        return AuditedConcept(
            self.thesaurus.uris[concept], self.thesaurus.label(concept, self.lang)
        )

    def examples(self, documents: Ints) -> tuple[str, ...]:
        """The ids of a few documents, spread over all of them."""
        places = np.unique(np.linspace(0, len(documents) - 1, _EXAMPLES, dtype=int))
        return tuple(self.snapshot.ids[at] for at in documents[places]) if len(documents) else ()
