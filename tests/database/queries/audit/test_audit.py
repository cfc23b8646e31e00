import random

import pytest
import rdflib

from kosgraph.queries.audit.links import LinkRecovery

VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <urn:audit:> .
:metal a skos:Concept; skos:prefLabel "métal"@fr .
:gold a skos:Concept; skos:prefLabel "or"@fr; skos:broader :metal .
:iron a skos:Concept; skos:prefLabel "fer"@fr; skos:broader :metal .
:copper a skos:Concept; skos:prefLabel "cuivre"@fr; skos:broader :metal .
:fruit a skos:Concept; skos:prefLabel "fruit"@fr .
:apple a skos:Concept; skos:prefLabel "pomme"@fr; skos:broader :fruit .
:pear a skos:Concept; skos:prefLabel "poire"@fr; skos:broader :fruit .
:zinc a skos:Concept; skos:prefLabel "zinc"@fr; skos:broader :fruit .
:plum a skos:Concept; skos:prefLabel "prune"@fr .
:orchard a skos:Concept; skos:prefLabel "verger"@fr .
:moon a skos:Concept; skos:prefLabel "lune"@fr, "moon"@en .
"""
TEXTS = {
    "pomme jus sucre": 12,
    "poire jus sucre": 12,
    "prune, fruit mûr": 12,
    "fruit jus": 24,
    "fer forge": 12,
    "cuivre forge": 12,
    "zinc forge": 12,
    "panneau solaire, toiture": 20,
    "or, rien": 200,
}


@pytest.fixture(scope="module")
def market(kg, tmp_path_factory):
    file = tmp_path_factory.mktemp("audit") / "goods.ttl"
    file.write_text(VOCABULARY)
    kg.vocabulary("goods").load(file)
    texts = [text for text, times in TEXTS.items() for _ in range(times)]
    documents = [{"id": n, "text": text} for n, text in enumerate(texts)]
    kg.corpus("market").add(documents, lang="fr", vocab="goods")
    return kg.corpus("market")


@pytest.fixture(scope="module")
def report(market):
    return market.audit("goods")


def test_coverage(report):
    (french,) = report.languages
    assert (french.documents, french.documents_with_concepts, french.concepts_used) == (316, 296, 8)
    assert {(one.top.label, one.concepts, one.documents) for one in report.branches} == {
        ("métal", 4, 224),
        ("fruit", 4, 72),
    }
    assert {one.label for one in report.unused} == {"métal", "verger", "lune"}


def test_words_and_phrases_without_a_concept(market, report):
    found = {gap.text: gap for gap in report.unnamed_terms}
    assert {"forge", "toiture"} <= found.keys()
    assert not {"pomme", "rien"} & found.keys()
    assert found["forge"].documents == 36
    assert all("forge" in market.document(id_).text for id_ in found["forge"].examples)
    phrases = {gap.text: gap.documents for gap in report.unnamed_phrases}
    assert phrases["panneau solaire"] == 20
    assert "solaire toiture" not in phrases


def test_links_siblings_and_labels(report):
    (link,) = report.broader
    assert (link.concept.label, link.other.label, link.index, link.reverse) == (
        "prune",
        "fruit",
        1,
        1 / 3,
    )
    odd = {group.parent.label: group.least_fitting.label for group in report.loose_groups}
    assert odd["fruit"] == "zinc"
    assert [(one.label, one.documents) for one in report.greedy_labels] == [("or", 200)]


def test_proposals_as_skos(market, cli, tmp_path):
    shown = cli("vocab", "audit", "goods", "--corpus", "market", "--proposals", tmp_path / "p.ttl")
    assert "Proposed broader links" in shown
    saved = rdflib.Graph().parse(tmp_path / "p.ttl")
    plum, fruit = rdflib.URIRef("urn:audit:plum"), rdflib.URIRef("urn:audit:fruit")
    assert (plum, rdflib.SKOS.broader, fruit) in saved
    assert (None, rdflib.SKOS.prefLabel, rdflib.Literal("panneau solaire", lang="fr")) in saved


def test_hidden_links_come_back(kg, name):
    graph, draw = rdflib.Graph(), random.Random(0)
    for n in range(230):
        concept = rdflib.URIRef(f"urn:c:{n}")
        graph.add((concept, rdflib.SKOS.prefLabel, rdflib.Literal(f"c{n}", lang="en")))
        graph.add((concept, rdflib.RDF.type, rdflib.SKOS.Concept))
        if n >= 30:
            graph.add((concept, rdflib.SKOS.broader, rdflib.URIRef(f"urn:c:{n % 30}")))
    kg.vocabulary(name).load(graph)
    texts = [{"id": n, "text": f"c{n} c{n % 30} w{draw.random()}"} for n in range(30, 230)]
    kg.corpus(name).add(texts, lang="en", vocab=name)
    broader, related = kg.corpus(name).evaluate_links(name)
    assert (broader.hidden, broader.findable, broader.recovered) == (20, 20, 20)
    assert broader.recovered_by_baseline < 20
    assert related == LinkRecovery("related", 0, 0, 0, 0)


def test_the_corpus_must_be_indexed(market, cli, kg, name):
    kg.corpus(name).add(["rien"], lang="fr")
    assert "corpus index" in cli.error("vocab", "audit", "goods", "--corpus", name)
