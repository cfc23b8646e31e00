"""What a corpus learns its translations from: its thesauri and its dictionaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from kosgraph.graph.cache import digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import PREFERRED, Texts, Thesaurus
from kosgraph.store.dictionaries import Dictionary, dictionaries_of
from kosgraph.store.thesauri import thesauri_of
from kosgraph.text.languages import primary


class Equivalent(NamedTuple):
    """Two labels or two notes of one concept, in two languages."""

    source: str
    target: str
    concept: int
    preferred: bool  # both are preferred labels


class TranslationSources(NamedTuple):
    """A source's number is its position among the thesauri and then the dictionaries."""

    thesauri: Sequence[Thesaurus]
    dictionaries: Sequence[Dictionary] = ()

    @classmethod
    def of(cls, graph: Graph, catalog: Catalog, corpus: str) -> "TranslationSources":
        return cls(thesauri_of(graph, catalog, corpus), dictionaries_of(graph, catalog, corpus))

    @property
    def _all(self) -> list[Thesaurus | Dictionary]:
        return [*self.thesauri, *self.dictionaries]

    @property
    def version(self) -> str:
        return digest([one.fingerprint for one in self._all])

    @property
    def in_graph(self) -> tuple[tuple[str, str], ...]:
        """The kind and name of each source, as a cache key lists them."""
        return (
            *(("Vocabulary", one.name) for one in self.thesauri),
            *(("Dictionary", one.name) for one in self.dictionaries),
        )

    def size(self, one: str, other: str) -> int:
        """The number of concepts and dictionary entries that have both languages."""
        concepts = sum(len(some) for some in self.thesauri if {one, other} <= set(some.languages))
        return concepts + sum(some.size(one, other) for some in self.dictionaries)

    def pivot(self, source: str, target: str) -> str | None:
        """A third language that shares as much with both as they do, and more with one of them."""
        others = {language for one in self._all for language in one.languages} - {source, target}
        legs = {one: sorted([self.size(source, one), self.size(one, target)]) for one in others}
        best = max(sorted(legs), key=lambda one: (legs[one], one == "en"), default=None)
        direct = self.size(source, target)
        return best if best and legs[best][0] and legs[best] > [direct, direct] else None


def equivalents(thesaurus: Thesaurus, source: str, target: str) -> Iterator[Equivalent]:
    """Pairs of a concept's labels (at least one is preferred), and pairs of notes of one kind."""
    live = ~thesaurus.deprecated
    labels, notes = thesaurus.labels, thesaurus.notes
    for texts, usable in (labels, ~thesaurus.excluded), (notes, True):
        chosen = np.flatnonzero(live[texts.concept] & usable).tolist()
        left, right = _by_concept(texts, chosen, source), _by_concept(texts, chosen, target)
        for concept in left:
            for i, j in product(left[concept], right.get(concept, ())):
                kinds = {texts.kind[i], texts.kind[j]}
                if PREFERRED in kinds if texts is labels else len(kinds) == 1:
                    yield Equivalent(texts.text[i], texts.text[j], concept, kinds == {PREFERRED})


def _by_concept(texts: Texts, chosen: list[int], language: str) -> dict[int, list[int]]:
    tags = {tag for tag in set(texts.lang) if primary(tag) == language}
    found, concepts = defaultdict(list), texts.concept.tolist()
    for at in chosen:
        if texts.lang[at] in tags:
            found[concepts[at]].append(at)
    return found
