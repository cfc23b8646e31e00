"""Read triples as a vocabulary: which resources are concepts, and what is stated about them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from kosgraph.errors import InputError, listed
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.rdf import DCT, ISOTHES, OBO, OWL, RDFS, SKOS, SKOSXL, Pair, Triple, Triples
from kosgraph.ontology.traversal import reachable

# Sub-properties and subclasses that files use without declaring them.
_ISO_RELATIONS = ("Generic", "Partitive", "Instantial")
_KNOWN_KINDS = {
    SKOS + "broader": [f"{ISOTHES}broader{relation}" for relation in _ISO_RELATIONS],
    SKOS + "narrower": [f"{ISOTHES}narrower{relation}" for relation in _ISO_RELATIONS],
    SKOS + "altLabel": [rdf.OBO_IN_OWL + "hasExactSynonym", OBO + "IAO_0000118"],
    SKOS + "definition": [OBO + "IAO_0000115"],
    SKOS + "Collection": [SKOS + "OrderedCollection", ISOTHES + "ConceptGroup"],
    DCT + "isReplacedBy": [OBO + "IAO_0100001", "https://schema.org/supersededBy"],
}
# Each link with its property, and whether the property points in the opposite direction.
_LINKS = (
    (facts.BROADER, SKOS + "broader", False),
    (facts.BROADER, SKOS + "narrower", True),
    (facts.BROADER, RDFS + "subClassOf", False),
    (facts.RELATED, SKOS + "related", False),
    (facts.REPLACED_BY, DCT + "isReplacedBy", False),
    (facts.REPLACED_BY, DCT + "replaces", True),
    (facts.IN_SCHEME, SKOS + "inScheme", False),
    (facts.IN_SCHEME, SKOS + "topConceptOf", False),
    (facts.IN_SCHEME, SKOS + "hasTopConcept", True),
    (facts.MEMBER_OF, SKOS + "member", True),
)
_TARGETS = {facts.IN_SCHEME: facts.SCHEME, facts.MEMBER_OF: facts.COLLECTION}
_SEMANTIC = ("broader", "narrower", "related", "broaderTransitive", "narrowerTransitive")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


@dataclass(frozen=True)
class Interpretation:
    """The language of untagged texts, the types of the concepts, and extra label properties."""

    lang: str = ""
    types: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


class Skos:
    """A view of triples that knows sub-properties, subclasses, SKOS-XL and OWL classes."""

    def __init__(self, triples: Triples, reading: Interpretation) -> None:
        self.triples, self.reading = triples, reading
        self._kinds: dict[str, list[str]] = defaultdict(list)
        for general, special in _KNOWN_KINDS.items():
            self._kinds[general] += special
        for kind, general in triples.of([RDFS + "subPropertyOf", RDFS + "subClassOf"]):
            # A file that includes the SKOS schema must not turn every label into rdfs:label.
            if not kind.startswith((SKOS, SKOSXL)):
                self._kinds[general].append(kind)

    def kinds_of(self, *terms: str) -> list[str]:
        """These properties or classes, with all their sub-properties or subclasses."""
        return list(reachable(terms, lambda term: self._kinds.get(term, ())))

    def pairs(self, *names: str) -> Iterator[Pair]:
        """The statements of SKOS properties that link two resources."""
        found = self.triples.of(self.kinds_of(*(SKOS + name for name in names)))
        return (pair for pair in found if not rdf.is_literal(pair[1]))

    def instances(self, *classes: str) -> set[str]:
        wanted = set(self.kinds_of(*classes))
        return {subject for subject, kind in self.triples.of([rdf.TYPE]) if kind in wanted}

    @cached_property
    def schemes(self) -> set[str]:
        found = self.instances(SKOS + "ConceptScheme")
        found.update(scheme for _, scheme in self.pairs("inScheme", "topConceptOf"))
        return found.union(scheme for scheme, _ in self.pairs("hasTopConcept"))

    @cached_property
    def collections(self) -> set[str]:
        return self.instances(SKOS + "Collection").union(c for c, _ in self.pairs("member"))

    @cached_property
    def deprecated(self) -> set[str]:
        flags = self.triples.of([OWL + "deprecated"])
        flagged = {subject for subject, value in flags if _is_true(value)}
        # For a removed concept, a file may state nothing but its replacement.
        replaced = {old for old, _ in self.triples.of([DCT + "isReplacedBy"])}
        replaced.update(old for _, old in self.triples.of([DCT + "replaces"]) if rdf.is_iri(old))
        if replaced := replaced - flagged - self._typed - self.implied:
            replaced -= {subject for subject, _ in self.triples.of([SKOS + "prefLabel"])}
            declared = self.instances(SKOS + "Concept") | self.classes
            pairs = [*self.triples.of([DCT + "isReplacedBy", DCT + "replaces"])]
            replaced &= {end for pair in pairs if not declared.isdisjoint(pair) for end in pair}
        return flagged | replaced | self.instances(OWL + "DeprecatedClass")

    @cached_property
    def implied(self) -> set[str]:
        """The resources that are concepts by SKOS's domains and ranges, even if not described."""
        found = {end for pair in self.pairs(*_SEMANTIC) for end in pair}
        found.update(concept for concept, _ in self.pairs("topConceptOf"))
        return found.union(concept for _, concept in self.pairs("hasTopConcept"))

    @cached_property
    def classes(self) -> set[str]:
        """The named classes, unless they only serve to describe a SKOS vocabulary."""
        named = self.instances(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")
        named |= {subject for subject, _ in self.triples.of([RDFS + "subClassOf"])} - self._typed
        named -= {OWL + "Thing", OWL + "Nothing"}
        named -= set(self.kinds_of(SKOS + "Concept", SKOS + "ConceptScheme", SKOS + "Collection"))
        named = set(filter(rdf.is_iri, named))
        unused = named - {kind for _, kind in self.triples.of([rdf.TYPE])}
        declared = self.instances(SKOS + "Concept")
        return named if not declared or len(unused) > len(declared) else set()

    @cached_property
    def concepts(self) -> set[str]:
        if self.reading.types:
            return set(filter(rdf.is_iri, self.instances(*self.reading.types)))
        declared = self.instances(SKOS + "Concept") | self.classes
        undeclared = self.implied - declared
        if declared and undeclared:
            undeclared &= self.triples.subjects()
        in_schemes = {subject for subject, _ in self.pairs("inScheme", *facts.MAPPINGS)}
        named = {subject for subject, _ in self.triples.of([SKOS + "prefLabel"])}
        untyped = ((in_schemes & named) | self.deprecated) - self._typed
        found = declared | ((undeclared | untyped) - self.schemes - self.collections)
        return set(filter(rdf.is_iri, found))

    @cached_property
    def nodes(self) -> dict[str, str]:
        """Each resource that becomes a node, with its label in the graph."""
        return {
            **dict.fromkeys(filter(rdf.is_iri, self.collections), facts.COLLECTION),
            **dict.fromkeys(filter(rdf.is_iri, self.schemes), facts.SCHEME),
            **dict.fromkeys(self.concepts, facts.CONCEPT),
        }

    def facts(self) -> Facts:
        found = {fact for _, fact in self.stated()}
        found.update((uri, kind, "", "") for uri, kind in self.nodes.items())
        found.update((uri, facts.DEPRECATED, "", "") for uri in self.deprecated & self.concepts)
        for uri in (self.classes & self.concepts) - facts.having(found, "pref"):
            if (name := rdf.local_name(uri)).replace("_", "").isalpha():
                found.add((uri, "pref", _WORD_START.sub(" ", name).strip(), self.reading.lang))
        return found

    def stated(self) -> Iterator[tuple[Triple, Fact]]:
        """Each triple that the graph models, with the fact that it states."""
        nodes, default = self.nodes, self.reading.lang
        for triple, (uri, kind, text, lang) in self.texts():
            if uri in nodes and text.strip():
                yield triple, (uri, kind, text, lang or default)
        yield from self._links()
        for kind in facts.MAPPINGS:
            for triple in self._statements(SKOS + kind):
                if triple[0] in self.concepts and rdf.is_iri(triple[2]):
                    yield triple, (triple[0], kind, triple[2], "")
        notations = sorted(self._statements(SKOS + "notation"), reverse=True)
        for uri, triple in {t[0]: t for t in notations if rdf.is_literal(t[2])}.items():
            if uri in nodes:
                yield triple, (uri, facts.NOTATION, rdf.text_and_language(triple[2])[0], "")

    def texts(self) -> Iterator[tuple[Triple, Fact]]:
        """The labels and notes of every resource, just as the file has them."""
        seen: set[str] = set()

        def read(kind: str, *properties: str) -> Iterator[tuple[Triple, Fact]]:
            predicates = [p for p in self.kinds_of(*properties) if p not in seen]
            seen.update(predicates)
            for predicate in predicates:
                for subject, value in self.triples.of([predicate]):
                    for form in (value,) if value[0] == '"' else self.forms.get(value, ()):
                        text, lang = rdf.text_and_language(form)
                        yield (subject, predicate, value), (subject, kind, text, lang)

        named = set()
        for found in read("pref", SKOS + "prefLabel", SKOSXL + "prefLabel", *self.reading.labels):
            named.add((found[1][0], found[1][3]))
            yield found
        for kind in ("alt", "hidden"):
            yield from read(kind, f"{SKOS}{kind}Label", f"{SKOSXL}{kind}Label")
        named.update([(subject, "") for subject, _ in named])
        for found in read("pref", RDFS + "label"):
            if (found[1][0], found[1][3]) not in named:
                yield found
        for found in read("pref", DCT + "title", rdf.DC + "title"):
            if found[1][0] in self.schemes and (found[1][0], found[1][3]) not in named:
                yield found
        for kind in facts.NOTES:
            yield from read(kind, SKOS + kind)
        yield from read("definition", RDFS + "comment")

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The texts of SKOS-XL labels, and of notes that are resources."""
        forms = defaultdict(list)
        for subject, value in self.triples.of([SKOSXL + "literalForm", rdf.RDF + "value"]):
            if rdf.is_literal(value):
                forms[subject].append(value)
        return forms

    @cached_property
    def _typed(self) -> set[str]:
        return {subject for subject, _ in self.triples.of([rdf.TYPE])}

    def _statements(self, name: str) -> Iterator[Triple]:
        return ((s, p, o) for p in self.kinds_of(name) for s, o in self.triples.of([p]))

    def _links(self) -> Iterator[tuple[Triple, Fact]]:
        nodes = self.nodes
        for kind, name, inverse in _LINKS:
            target = _TARGETS.get(kind, facts.CONCEPT)
            for triple in self._statements(name):
                start, end = (triple[2], triple[0]) if inverse else (triple[0], triple[2])
                if kind == facts.RELATED and end < start:
                    start, end = end, start
                fits = start in self.concepts or (kind in _TARGETS and start in nodes)
                if kind == facts.REPLACED_BY and inverse:
                    fits = fits and start in self.deprecated  # "replaces" may mean "in part"
                if fits and nodes.get(end) == target and start != end:
                    yield triple, (start, kind, end, "")


def interpret(
    triples: Triples, lang: str | None, types: Iterable[str], labels: Iterable[str]
) -> Interpretation:
    """Types and properties may be named by IRI, as `prefix:name`, or by the name alone."""

    def resolve(names: Iterable[str], known: set[str], what: str) -> Iterator[str]:
        for name in names:
            prefix, _, rest = name.partition(":")
            namespace = (rdf.PREFIXES | triples.prefixes).get(prefix)
            iri = namespace + rest if namespace else name.strip("<>")
            found = known & {iri} or {one for one in known if rdf.local_name(one) == name}
            if len(found) != 1:
                choices = listed(sorted(found or map(rdf.local_name, known)), 20)
                raise InputError(f"{name!r} does not identify one {what}. Choose: {choices}.")
            yield from found

    known_types = {kind for _, kind in triples.of([rdf.TYPE]) if rdf.is_iri(kind)}
    return Interpretation(
        lang or "",
        tuple(resolve(types, known_types, "type in the file")),
        tuple(resolve(labels, set(triples.pairs), "property in the file")),
    )


def _is_true(term: str) -> bool:
    return rdf.is_literal(term) and rdf.text_and_language(term)[0].strip().lower() in ("true", "1")
