"""Browse one version of a vocabulary, with labels in the requested language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import islice

import numpy as np

from kosgraph.arrays import Floats, Ints, columns_of
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.ontology import facts
from kosgraph.ontology.hierarchy import Hierarchy
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.browsing import results
from kosgraph.queries.browsing.finder import Finder, search_key
from kosgraph.queries.browsing.results import Branch, ConceptName, ConceptText, FoundConcept
from kosgraph.store.counts import uses_of_concept
from kosgraph.store.vocabularies import concept_facts, group_names
from kosgraph.text.languages import preference

MAX_PATHS = 20


def browser(graph: Graph, thesaurus: Thesaurus) -> "Browser":
    key = Key("Vocabulary", thesaurus.name, "browser")
    return graph.cache.memo(key, thesaurus.fingerprint, lambda: Browser(graph, thesaurus))


class Browser:
    def __init__(self, graph: Graph, thesaurus: Thesaurus) -> None:
        self._graph, self._thesaurus = graph, thesaurus

    def show(self, reference: str, lang: str | None) -> results.ConceptDetails:
        thesaurus = self._thesaurus
        concept = thesaurus.resolve(reference)
        uri = thesaurus.uris[concept]
        stated = sorted(concept_facts(self._graph, thesaurus.name, uri))
        mentioned_in, subject_of = uses_of_concept(self._graph, thesaurus.name, uri)
        start = int(np.searchsorted(thesaurus.labels.concept, concept))
        labels = [
            ConceptText(*label, bool(thesaurus.excluded[at]))
            for at, label in enumerate(thesaurus.labels.of(concept), start)
        ]
        notes = [ConceptText(*note) for note in thesaurus.notes.of(concept)]
        successors = (thesaurus.index(f[2]) for f in stated if f[1] == facts.REPLACED_BY)
        paths = sorted(islice(self._hierarchy.paths(concept), MAX_PATHS), key=len)
        return results.ConceptDetails(
            *self._naming(concept, lang),
            notation=thesaurus.notations[concept],
            deprecated=bool(thesaurus.deprecated[concept]),
            retired=bool(facts.having(stated, facts.RETIRED)),
            labels=tuple(sorted(labels, key=lambda t: (preference(t.lang, lang), _rank(t.kind)))),
            notes=tuple(sorted(notes, key=lambda note: (preference(note.lang, lang), note.kind))),
            parents=self._names(self._hierarchy.parents(concept), lang),
            children=self._names(self._hierarchy.children(concept), lang),
            related=self._names(columns_of(thesaurus.related, concept).tolist(), lang),
            replaced_by=self._names((at for at in successors if at is not None), lang),
            paths=tuple(tuple(self._name(step, lang) for step in path) for path in paths),
            mappings=tuple(
                results.ConceptMapping(f[1], f[2]) for f in stated if f[1] in facts.MAPPINGS
            ),
            schemes=self._group_names(stated, facts.IN_SCHEME),
            collections=self._group_names(stated, facts.MEMBER_OF),
            mentioned_in=mentioned_in,
            subject_of=subject_of,
        )

    def find(self, query: str, lang: str | None, deprecated: bool) -> Iterator[FoundConcept]:
        """Each concept once, the best first."""
        thesaurus, seen = self._thesaurus, set()
        for concept, score, matched, tag in self._matches(query.strip(), lang):
            if concept not in seen and (deprecated or not thesaurus.deprecated[concept]):
                seen.add(concept)
                yield FoundConcept(
                    *self._naming(concept, lang),
                    score=round(score, 4),
                    matched=matched,
                    matched_lang=tag,
                    exact=score == 1,
                    notation=thesaurus.notations[concept],
                    deprecated=bool(thesaurus.deprecated[concept]),
                )

    def tree(self, reference: str | None, depth: int, lang: str | None) -> Iterator[Branch]:
        """A concept with several parents is listed under each, and expanded under the first."""
        thesaurus, hierarchy = self._thesaurus, self._hierarchy
        waiting: list[tuple[int, int, str | None]] = []
        expanded = set()

        def expand(parent: int | None, level: int) -> None:
            expanded.add(parent)
            below = hierarchy.tops if parent is None else hierarchy.children(parent)
            uri = None if parent is None else thesaurus.uris[parent]
            waiting.extend((at, level, uri) for at in reversed(self._ordered(below, lang)))

        expand(None if reference is None else thesaurus.resolve(reference), 1)
        while waiting:
            concept, level, parent = waiting.pop()
            children, notation = len(hierarchy.children(concept)), thesaurus.notations[concept]
            yield Branch(*self._naming(concept, lang), level, parent, children, notation)
            if level < depth and concept not in expanded:
                expand(concept, level + 1)

    def similarity(self, a: str, b: str, lang: str | None) -> results.Similarity:
        one, other = self._thesaurus.resolve(a), self._thesaurus.resolve(b)
        wu_palmer, path, distance, ancestor = self._hierarchy.similarity(one, other)
        common = None if ancestor is None else self._name(ancestor, lang)
        names = self._name(one, lang), self._name(other, lang)
        return results.Similarity(*names, wu_palmer, path, distance, common)

    def _matches(self, query: str, lang: str | None) -> Iterator[tuple[int, float, str, str]]:
        thesaurus, labels = self._thesaurus, self._thesaurus.labels
        if (concept := thesaurus.index(query.removeprefix("<").removesuffix(">"))) is not None:
            yield concept, 1.0, thesaurus.uris[concept], ""
            return
        yield from ((concept, 1.0, query, "") for concept in self._by_notation.get(query, ()))
        scores: Floats = self._finder.scores(query, labels.text)
        at = np.flatnonzero(scores)
        tags, tag_of = self._tags
        wanted = np.array([preference(tag, lang)[0] for tag in tags], int)[tag_of[at]]
        for one in at[np.lexsort((wanted, self._kinds[at], -scores[at]))]:
            yield int(labels.concept[one]), float(scores[one]), labels.text[one], labels.lang[one]

    def _group_names(self, stated: list[facts.Fact], link: str) -> tuple[str, ...]:
        uris = [fact[2] for fact in stated if fact[1] == link]
        return tuple(sorted(group_names(self._graph, self._thesaurus.name, uris)))

    def _naming(self, concept: int, lang: str | None) -> tuple[str, str, str]:
        label = self._thesaurus.preferred(concept, lang)
        return self._thesaurus.uris[concept], label.text, label.lang

    def _name(self, concept: int, lang: str | None) -> ConceptName:
        return ConceptName(*self._naming(concept, lang))

    def _names(self, concepts: Iterable[int], lang: str | None) -> tuple[ConceptName, ...]:
        return tuple(self._name(concept, lang) for concept in self._ordered(concepts, lang))

    def _ordered(self, concepts: Iterable[int], lang: str | None) -> list[int]:
        return sorted(concepts, key=lambda at: (search_key(self._thesaurus.label(at, lang)), at))

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self._thesaurus)

    @cached_property
    def _finder(self) -> Finder:
        thesaurus = self._thesaurus
        key = Key("Vocabulary", thesaurus.name, "finder")
        build = partial(Finder.of, thesaurus.labels.text)
        return self._graph.cache.get(key, thesaurus.fingerprint, Finder, build)

    @cached_property
    def _kinds(self) -> Ints:
        return np.fromiter(map(_rank, self._thesaurus.labels.kind), np.int8)

    @cached_property
    def _tags(self) -> tuple[list[str], Ints]:
        tags, tag_of = np.unique(self._thesaurus.labels.lang, return_inverse=True)
        return tags.tolist(), tag_of

    @cached_property
    def _by_notation(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for concept, notation in enumerate(self._thesaurus.notations):
            if notation:
                found[notation].append(concept)
        return found


def _rank(kind: str) -> int:
    return facts.LABELS.index(kind) if kind in facts.LABELS else 1
