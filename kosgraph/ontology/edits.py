"""Apply the edits that were made in Cypher to a vocabulary's source triples."""

from collections.abc import Iterator

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.rdf import DCT, OWL, RDFS, SKOS, Triple, Triples
from kosgraph.ontology.skos import Skos

_PROPERTIES = {
    facts.BROADER: SKOS + "broader",
    facts.RELATED: SKOS + "related",
    facts.REPLACED_BY: DCT + "isReplacedBy",
    facts.IN_SCHEME: SKOS + "inScheme",
    **{kind: f"{SKOS}{kind}Label" for kind in facts.LABELS},
}
_PROPERTIES_OF_CLASSES = _PROPERTIES | {facts.BROADER: RDFS + "subClassOf", "pref": RDFS + "label"}
_TYPES = {facts.SCHEME: SKOS + "ConceptScheme", facts.COLLECTION: SKOS + "Collection"}


def with_edits(source: Skos, stored: Facts) -> Skos:
    """The source, minus the facts deleted from the graph, plus the facts added to the graph."""
    retired = facts.having(stored, facts.RETIRED)
    stored = facts.without(stored, retired)
    deleted = facts.without(source.facts(), retired) - stored
    gone = {uri for uri, kind, _, _ in deleted if kind in facts.NODES}
    dropped = {triple for triple, fact in source.stated() if fact in deleted}
    # A SKOS-XL label or a note that is a resource is removed with its last link.
    unlinked = {value for _, _, value in dropped if not rdf.is_literal(value)} & source.forms.keys()
    unlinked -= {triple[2] for triple, fact in source.stated() if fact not in deleted}
    gone |= unlinked - source.nodes.keys()
    revived = facts.having(deleted, facts.DEPRECATED)
    kept = Triples(prefixes=source.triples.prefixes)
    for triple in source.triples:
        subject, predicate, value = triple
        lifted = subject in revived and predicate == OWL + "deprecated"
        if not (lifted or triple in dropped or subject in gone or value in gone):
            kept.add(*triple)
    for fact in sorted(stored - Skos(kept, source.reading).facts()):
        for triple in _triples(fact, source):
            kept.add(*triple)
    return Skos(kept, source.reading)


def _triples(fact: Fact, source: Skos) -> Iterator[Triple]:
    uri, kind, value, lang = fact
    properties = _PROPERTIES_OF_CLASSES if source.classes else _PROPERTIES
    predicate = properties.get(kind, SKOS + kind)
    uri = rdf.usable_iri(uri)
    if kind == facts.CONCEPT:
        usual = OWL + "Class" if source.classes else SKOS + "Concept"
        yield uri, rdf.TYPE, next(iter(source.reading.types), usual)
    elif kind in _TYPES:
        yield uri, rdf.TYPE, _TYPES[kind]
    elif kind == facts.DEPRECATED:
        yield uri, OWL + "deprecated", rdf.TRUE
    elif kind == facts.MEMBER_OF:
        yield rdf.usable_iri(value), SKOS + "member", uri
    elif kind in facts.LINKS or kind in facts.MAPPINGS:
        yield uri, predicate, (target := rdf.usable_iri(value))
        if kind == facts.RELATED:
            yield target, predicate, uri
        elif predicate == SKOS + "broader" and SKOS + "narrower" in source.triples.pairs:
            yield target, SKOS + "narrower", uri
    else:
        yield uri, predicate, rdf.literal(value, rdf.usable_tag(lang))
