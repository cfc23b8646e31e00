"""The documents construction (§4.3): a term is the set of documents that contain it."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from kosgraph import deadline
from kosgraph.arrays import Floats, Ints, Sparse
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.selection import By, concept_documents, concept_matrix
from kosgraph.queries.sets.family import SetFamily
from kosgraph.records import shortened
from kosgraph.store.documents import full_texts, titles_and_texts
from kosgraph.store.membership import Membership
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.words import words as words_of

_LINE_LENGTH = 90


class DocumentSets(SetFamily):
    atom_name = "documents"

    def __init__(
        self, graph: Graph, snapshot: Snapshot, kept: Ints | None, weights: Floats | None = None
    ) -> None:
        """`kept` selects a subset of the documents. `weights` covers the whole corpus."""
        self.graph = graph
        self._filtered = kept is not None
        self.kept = np.arange(len(snapshot.ids)) if kept is None else kept
        terms = snapshot.terms
        if kept is not None:
            terms = Membership(terms.names, terms.counts[:, kept])
        super().__init__(snapshot, terms, None if weights is None else weights[self.kept])

    def of_words(self, words: list[str]) -> Ints:
        if len(words) == 1:
            return self.terms.documents(words[0])
        return np.array([atom for atom, _ in self.phrase_starts(words)], np.int32)

    def of_concepts(self, thesaurus: Thesaurus, concepts: Sequence[int], by: By) -> Ints:
        found = concept_documents(self.snapshot, thesaurus, concepts, by)
        return np.flatnonzero(np.isin(self.kept, found)) if self._filtered else found

    def concept_sets(self, thesaurus: Thesaurus, by: By = "both") -> Sparse:
        sets = concept_matrix(self.snapshot, thesaurus, by)
        return sets[:, self.kept] if self._filtered else sets

    def sources(self, atoms: Ints, limit: int) -> list[tuple[str, str]]:
        ids = self.ids(atoms[:limit])
        pairs = titles_and_texts(self.graph, self.snapshot.corpus, ids)
        return [
            (id_, shortened(title or text, _LINE_LENGTH))
            for id_, (title, text) in zip(ids, pairs, strict=True)
        ]

    def ids(self, atoms: Ints) -> list[str]:
        return [self.snapshot.ids[at] for at in self.kept[atoms].tolist()]

    def texts(self, atoms: Ints) -> Iterator[str]:
        return full_texts(self.graph, self.snapshot.corpus, self.ids(atoms))

    def phrase_starts(self, phrase: list[str]) -> Iterator[tuple[int, list[int]]]:
        """Yield each document that contains the phrase, with the phrase's word positions."""
        candidates = reduce(np.intersect1d, map(self.terms.documents, phrase))
        for atom, text in zip(candidates.tolist(), self.texts(candidates), strict=True):
            deadline.check()
            found = words_of(text)
            starts = [
                at
                for at, word in enumerate(found)
                if word == phrase[0] and found[at : at + len(phrase)] == phrase
            ]
            if starts:
                yield atom, starts
