"""Checks of schemes, collections, notations, mappings and IRIs."""

import re

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.checks import declare
from kosgraph.ontology.checks.inspection import Found, Inspection, each, grouped
from kosgraph.ontology.rdf import SKOS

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


def _concepts_by_skos(view: Inspection) -> set[str]:
    return view.source.instances(SKOS + "Concept") | view.source.implied


@declare.error(
    "s9",
    "scheme that is also a concept (S9)",
    "Give the scheme its own URI, and link to it with inScheme or topConceptOf only.",
)
def schemes_as_concepts(view: Inspection) -> Found:
    return each(view.source.schemes & _concepts_by_skos(view))


@declare.error(
    "s37",
    "collection that is also a concept or a scheme (S37)",
    "Give the collection its own URI, and link it with skos:member only.",
)
def collections_as_concepts(view: Inspection) -> Found:
    return each(view.source.collections & (_concepts_by_skos(view) | view.source.schemes))


@declare.warning("otc", "scheme with no top concept", "Add skos:hasTopConcept.")
def omitted_top_concepts(view: Inspection) -> Found:
    return each(view.source.schemes - {scheme for _, scheme in view.tops})


@declare.warning(
    "tchbc",
    "top concept that has a broader one",
    "Remove the broader link, or the top concept statement.",
)
def top_concepts_with_broader(view: Inspection) -> Found:
    return each(concept for concept, _ in view.tops if concept in view.parents)


@declare.warning(
    "mri",
    "mapping between two concepts in the same scheme, or in no scheme",
    "Use broader, narrower or related within a scheme.",
)
def mapping_misuse(view: Inspection) -> Found:
    for pair in view.mappings:
        if view.concepts.issuperset(pair):
            one, other = (view.schemes_of.get(end, set()) for end in pair)
            if one & other or not (one or other):
                yield pair, ""


@declare.warning(
    "anr",
    "concept with several notations, or concepts with the same one",
    "Give each concept one notation of its own within a scheme.",
)
def ambiguous_notations(view: Inspection) -> Found:
    stated = view.source.triples.of(view.source.kinds_of(SKOS + "notation"))
    notations = {
        (uri, code) for uri, code in stated if uri in view.concepts and rdf.is_literal(code)
    }
    for uri, codes in grouped(notations).items():
        if len(codes) > 1:
            yield (uri,), ", ".join(sorted(rdf.text_and_language(code)[0] for code in codes))
    holders = grouped(
        ((scheme, code), uri)
        for uri, code in notations
        for scheme in view.schemes_of.get(uri, [""])
    )
    for (_, code), uris in holders.items():
        # Each with the first: all pairs of a placeholder such as "0" could be billions.
        first, *others = sorted(uris)
        yield from (((first, other), rdf.text_and_language(code)[0]) for other in others)


@declare.info(
    "mol",
    "concept with no link to another vocabulary",
    "Add a mapping, such as skos:exactMatch or skos:closeMatch.",
)
def missing_out_links(view: Inspection) -> Found:
    hosts = {found[1].lower() for found in map(_HOST.match, view.concepts) if found}
    linked = {end for pair in view.mappings if not view.concepts.issuperset(pair) for end in pair}
    for predicate, pairs in view.source.triples.pairs.items():
        if predicate != rdf.TYPE:
            foreign = {
                value
                for value in {value for _, value in pairs if value[0] in "hH"} - view.source.schemes
                if (found := _HOST.match(value)) and found[1].lower() not in hosts
            }
            linked.update(subject for subject, value in pairs if value in foreign)
    return each(view.concepts - linked)


@declare.warning(
    "usr",
    "term that is not defined in the SKOS namespace",
    "Correct its spelling, or move it to a namespace of your own.",
)
def undefined_skos_terms(view: Inspection) -> Found:
    triples = view.source.triples
    terms = {term for triple in triples for term in triple if term.startswith(SKOS)}
    return each(term for term in terms if term.removeprefix(SKOS) not in _SKOS_TERMS)


@declare.info(
    "husv", "subject whose IRI is not HTTP", "Use http or https, so that it can be looked up."
)
def non_http_subjects(view: Inspection) -> Found:
    return each(s for s in view.source.triples.subjects() if rdf.is_iri(s) and not _HOST.match(s))


@declare.warning(
    "malformed",
    "IRI or date that is not valid",
    "Escape the IRI (%20 for a space); write a date as 2024-12-31.",
)
def malformed_values(view: Inspection) -> Found:
    kinds = (rdf.IRI_ESCAPED, rdf.DATE_KEPT)
    return (((r.subject,), r.written) for r in view.source.triples.repairs if r.what in kinds)
