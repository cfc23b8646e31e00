"""The input of every part of an audit: the documents of each concept."""

from functools import cached_property

import numpy as np
from scipy.sparse import diags_array

from kosgraph.arrays import Floats, Ints, Sparse, columns_of
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.queries.selection import concept_matrix
from kosgraph.queries.sets.scope import Scope
from kosgraph.records import Record

_EXAMPLES = 3


class AuditedConcept(Record):
    """A concept in an audit, with its label in the report's language."""

    uri: str
    label: str

    def __str__(self) -> str:
        return self.label


class ConceptUsage:
    def __init__(self, scope: Scope, vocabulary: str, lang: str | None = None) -> None:
        self.scope = scope
        self.thesaurus = scope.vocabulary(vocabulary)
        self.snapshot = scope.family.snapshot
        self.live = ~self.thesaurus.deprecated
        self.lang = lang or next(iter(self.snapshot.language_counts), None)

    @cached_property
    def sets(self) -> Sparse:
        """Concepts × the documents that mention them or are about them. Deprecated rows are 0."""
        matrix = concept_matrix(self.snapshot, self.thesaurus)
        return (diags_array(self.live.astype(np.float32)) @ matrix).tocsr()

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

    def describe(self, concept: int) -> AuditedConcept:
        label = self.thesaurus.label(concept, self.lang)
        return AuditedConcept(self.thesaurus.uris[concept], label)

    def examples(self, documents: Ints) -> tuple[str, ...]:
        """Return the ids of a few evenly spaced documents."""
        places = np.unique(np.linspace(0, len(documents) - 1, _EXAMPLES, dtype=int))
        return tuple(self.snapshot.ids[at] for at in documents[places]) if len(documents) else ()
