"""The dictionary construction (§4.1): a headword's set is itself and its defining headwords."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from ahocorasick_rs import AhoCorasick

from kosgraph.arrays import Ints, Sparse, binary, columns_of, sparse
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.progress import task
from kosgraph.queries.selection import By
from kosgraph.queries.sets.documents import DocumentSets
from kosgraph.queries.sets.family import SetFamily
from kosgraph.store.fields import field_values
from kosgraph.store.membership import Membership
from kosgraph.text.labels import unqualified
from kosgraph.text.words import words


def headword(written: str) -> str:
    return " ".join(words(written))


def define_headwords(documents: DocumentSets, field: str) -> Membership:
    """Return headwords × headwords. Each document defines the headwords in its `field`."""
    fields = field_values(documents.graph, documents.snapshot, field)
    kept = enumerate(documents.kept.tolist())
    defined = {atom: _headwords_in(fields[at]) for atom, at in kept if at in fields}
    names = sorted(set[str]().union(*defined.values()))
    number = {name: at for at, name in enumerate(names)}
    automaton = AhoCorasick([f" {name} " for name in names])
    rows, columns = list(range(len(names))), list(range(len(names)))
    atoms = np.fromiter(defined, np.int32)
    with task("Reading definitions", len(atoms)) as advance:
        for atom, text in zip(defined, documents.texts(atoms), strict=True):
            terms = columns_of(documents.terms.by_document, atom).tolist()
            linked = {documents.terms.names[row] for row in terms}
            line = " ".join(word if word in linked else "_" for word in words(text))
            used = {at for at, _, _ in automaton.find_matches_as_indexes(f" {line} ", True)}
            for name in defined[atom]:
                rows += [number[name]] * len(used)
                columns += used
            advance(1)
    return Membership(names, sparse(rows, columns, (len(names), len(names))))


def _headwords_in(cell: Any) -> set[str]:
    parts = cell if isinstance(cell, list) else re.split("[,;|]", str(cell))
    return set(map(headword, map(str, parts))) - {""}


class HeadwordSets(SetFamily):
    """A concept's set is the union of the sets of its labels that are headwords."""

    atom_name = "headwords"

    def of_words(self, words: list[str]) -> Ints:
        return self.terms.documents(" ".join(words))

    def of_concepts(self, thesaurus: Thesaurus, concepts: Sequence[int], by: By) -> Ints:
        return np.unique(self.concept_sets(thesaurus)[np.array(concepts)].indices)

    def concept_sets(self, thesaurus: Thesaurus) -> Sparse:
        pairs = [
            (concept, row)
            for language in self.snapshot.language_counts
            for concept, label in thesaurus.labels_in(language)
            if (row := self.terms.row(headword(unqualified(label)))) is not None
        ]
        shape = len(thesaurus), self.atom_count
        labels = sparse([concept for concept, _ in pairs], [row for _, row in pairs], shape)
        return binary(labels @ self.terms.counts)

    def sources(self, atoms: Ints, limit: int) -> list[tuple[str, str]]:
        return [(self.terms.names[atom], "") for atom in atoms[:limit].tolist()]
