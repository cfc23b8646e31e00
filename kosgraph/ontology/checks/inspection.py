"""The views of a vocabulary that several checks share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias, TypeVar

from kosgraph.ontology import facts
from kosgraph.ontology.facts import Fact
from kosgraph.ontology.rdf import DC, DCT, RDFS, Pair
from kosgraph.ontology.skos import Skos

K = TypeVar("K")
V = TypeVar("V")

# The resources concerned, and a detail.
Found: TypeAlias = Iterator[tuple[tuple[str, ...], str]]


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, set[V]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return dict(groups)


def unordered(pairs: Iterable[Pair]) -> set[Pair]:
    return {(a, b) if a < b else (b, a) for a, b in pairs}


def each(uris: Iterable[str]) -> Found:
    return (((uri,), "") for uri in uris)


class Inspection:
    def __init__(self, source: Skos, lang: str | None) -> None:
        self.source, self.concepts, self._lang = source, source.concepts, lang
        self._names: dict[str, str] = {}
        self.texts: set[Fact] = set()
        # SKOS's rules apply to its own label properties, not for rdfs:label or a title.
        self.skos_labels: set[Fact] = set()
        stand_ins = {RDFS + "label", DCT + "title", DC + "title", *source.reading.labels}
        for (_, predicate, _), fact in source.texts():
            self.texts.add(fact)
            if fact[1] in facts.LABELS and predicate not in stand_ins:
                self.skos_labels.add(fact)

    def name(self, uri: str) -> str:
        if uri not in self._names:
            self._names[uri] = facts.name_of(self.texts_of.get(uri, ()), self._lang) or ""
        return self._names[uri]

    @cached_property
    def texts_of(self) -> dict[str, list[Fact]]:
        return facts.by_resource(self.texts)

    @cached_property
    def labels(self) -> list[Fact]:
        """The concepts' labels. An ontology's classes may be named by any property."""
        source = self.source
        any_property = self.concepts if source.reading.labels else source.classes
        return [
            fact
            for fact in self.texts
            if fact[0] in self.concepts
            and (fact in self.skos_labels or (fact[0] in any_property and fact[1] in facts.LABELS))
        ]

    @cached_property
    def undefined(self) -> set[str]:
        """The resources that SKOS links use as concepts, but that the file does not describe."""
        return self.source.implied - self.source.triples.subjects()

    def links(self, name: str, inverse: str) -> set[Pair]:
        return {*self.source.pairs(name), *((b, a) for a, b in self.source.pairs(inverse))}

    @cached_property
    def direct(self) -> set[Pair]:
        """(narrower, broader), for each direct link of the hierarchy."""
        subclasses = self.source.triples.of([RDFS + "subClassOf"])
        found = {pair for pair in subclasses if self.concepts.issuperset(pair)}
        return found | self.links("broader", "narrower") | self.links("broadMatch", "narrowMatch")

    @cached_property
    def transitive(self) -> set[Pair]:
        return self.links("broaderTransitive", "narrowerTransitive")

    @cached_property
    def parents(self) -> dict[str, set[str]]:
        return grouped(self.direct)

    @cached_property
    def related(self) -> set[Pair]:
        return unordered(self.source.pairs("related", "relatedMatch"))

    @cached_property
    def mappings(self) -> set[Pair]:
        return unordered(self.source.pairs(*facts.MAPPINGS, "mappingRelation"))

    @cached_property
    def semantic(self) -> set[Pair]:
        others = self.source.pairs("semanticRelation")
        return self.direct.union(self.transitive, self.related, self.mappings, others)

    @cached_property
    def tops(self) -> set[Pair]:
        """(concept, scheme)."""
        return self.links("topConceptOf", "hasTopConcept")

    @cached_property
    def schemes_of(self) -> dict[str, set[str]]:
        return grouped([*self.source.pairs("inScheme"), *self.tops])
