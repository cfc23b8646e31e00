"""Checks of schemes, collections, notations, mappings and IRIs."""

import re

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.checks.inspection import (
    ERROR,
    INFO,
    WARNING,
    Checks,
    Found,
    Inspection,
    each,
    grouped,
)
from kosgraph.ontology.rdf import SKOS

checks = Checks()

_SKOS_TERMS = {
    *("Concept", "ConceptScheme", "Collection", "OrderedCollection", "member", "memberList"),
    *("inScheme", "hasTopConcept", "topConceptOf", "notation"),
    *("prefLabel", "altLabel", "hiddenLabel", "semanticRelation", "mappingRelation"),
    *("broader", "narrower", "related", "broaderTransitive", "narrowerTransitive"),
    *facts.NOTES,
    *facts.MAPPINGS,
    "",
}
_HOST = re.compile(r"https?://([^/#?]*)", re.IGNORECASE)


def _concepts_by_skos(it: Inspection) -> set[str]:
    return it.source.instances(SKOS + "Concept") | it.source.implied


@checks.declare(
    "s9",
    ERROR,
    "scheme that is also a concept (S9)",
    "Give the scheme its own URI, and link to it with inScheme or topConceptOf only.",
)
def schemes_as_concepts(it: Inspection) -> Found:
    return each(it.source.schemes & _concepts_by_skos(it))


@checks.declare(
    "s37",
    ERROR,
    "collection that is also a concept or a scheme (S37)",
    "Give the collection its own URI, and link it with skos:member only.",
)
def collections_as_concepts(it: Inspection) -> Found:
    return each(it.source.collections & (_concepts_by_skos(it) | it.source.schemes))


@checks.declare("otc", WARNING, "scheme with no top concept", "Name them with skos:hasTopConcept.")
def omitted_top_concepts(it: Inspection) -> Found:
    return each(it.source.schemes - {scheme for _, scheme in it.tops})


@checks.declare(
    "tchbc",
    WARNING,
    "top concept that has a broader one",
    "Remove the broader link, or no longer call it a top concept.",
)
def top_concepts_with_broader(it: Inspection) -> Found:
    return each(concept for concept, _ in it.tops if concept in it.parents)


@checks.declare(
    "mri",
    WARNING,
    "mapping between two concepts of one scheme, or of none",
    "Use broader, narrower or related within a scheme.",
)
def mapping_misuse(it: Inspection) -> Found:
    for pair in it.mappings:
        if it.concepts.issuperset(pair):
            one, other = (it.schemes_of.get(end, set()) for end in pair)
            if one & other or not (one or other):
                yield pair, ""


@checks.declare(
    "anr",
    WARNING,
    "concept with several notations, or concepts with the same one",
    "Give each concept one notation of its own within a scheme.",
)
def ambiguous_notations(it: Inspection) -> Found:
    stated = it.source.triples.of(it.source.kinds_of(SKOS + "notation"))
    notations = {(uri, code) for uri, code in stated if uri in it.concepts and rdf.is_literal(code)}
    for uri, codes in grouped(notations).items():
        if len(codes) > 1:
            yield (uri,), ", ".join(sorted(rdf.text_and_language(code)[0] for code in codes))
    holders = grouped(
        ((scheme, code), uri) for uri, code in notations for scheme in it.schemes_of.get(uri, [""])
    )
    for (_, code), uris in holders.items():
        # Each with the first: all pairs of a placeholder such as "0" could be billions.
        first, *others = sorted(uris)
        yield from (((first, other), rdf.text_and_language(code)[0]) for other in others)


@checks.declare(
    "mol",
    INFO,
    "concept with no link to another vocabulary",
    "Add a mapping, such as skos:exactMatch or skos:closeMatch.",
)
def missing_out_links(it: Inspection) -> Found:
    hosts = {found[1].lower() for found in map(_HOST.match, it.concepts) if found}
    linked = {end for pair in it.mappings if not it.concepts.issuperset(pair) for end in pair}
    for predicate, pairs in it.source.triples.pairs.items():
        if predicate != rdf.TYPE:
            foreign = {
                value
                for value in {value for _, value in pairs if value[0] in "hH"} - it.source.schemes
                if (found := _HOST.match(value)) and found[1].lower() not in hosts
            }
            linked.update(subject for subject, value in pairs if value in foreign)
    return each(it.concepts - linked)


@checks.declare(
    "usr",
    WARNING,
    "term that the SKOS namespace does not have",
    "Correct its spelling, or move it to a namespace of your own.",
)
def undefined_skos_terms(it: Inspection) -> Found:
    triples = it.source.triples
    terms = {term for triple in triples for term in triple if term.startswith(SKOS)}
    return each(term for term in terms if term.removeprefix(SKOS) not in _SKOS_TERMS)


@checks.declare(
    "husv", INFO, "subject whose IRI is not HTTP", "Use http or https, so that it can be looked up."
)
def non_http_subjects(it: Inspection) -> Found:
    return each(s for s in it.source.triples.subjects() if rdf.is_iri(s) and not _HOST.match(s))


@checks.declare(
    "malformed",
    WARNING,
    "IRI or date that is not valid",
    "Escape the IRI (%20 for a space); write a date as 2024-12-31.",
)
def malformed_values(it: Inspection) -> Found:
    kinds = (rdf.IRI_ESCAPED, rdf.DATE_KEPT)
    return (((r.subject,), r.written) for r in it.source.triples.repairs if r.what in kinds)
