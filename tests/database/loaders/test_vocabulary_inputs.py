"""Vocabularies with the quirks of published ones, from the file through the graph to an answer."""

import re

import pytest

from kosgraph import ConfirmationError, Document
from kosgraph.ontology import rdf

X = "http://example.org/"
CAT = ':cat a skos:Concept ; skos:prefLabel "cat"@en .'
RDF_XML = f'<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="{rdf.RDF}" xmlns:skos="{rdf.SKOS}">\n'


@pytest.fixture
def vocabulary(kg, name):
    return kg.vocabulary(name)


def keys(concepts):
    return [concept.uri.removeprefix(X) for concept in concepts]


def mentions(kg, name):
    statement = "MATCH (c:Concept)-[:MENTIONED_IN]->(d:Document {corpus: $n}) RETURN d.id, c.uri"
    return sorted((id_, uri.removeprefix(X)) for id_, uri in kg.graph.read(statement, n=name))


def test_tagged_shared_untagged_and_skos_xl_labels_are_all_found(kg, name, vocabulary, file):
    turtle = """
        :cat a skos:Concept ; skos:prefLabel "cat"@en, "Katze"@de .
        :talk a skos:Concept ; skos:prefLabel "chat"@en, "chat"@fr .
        :quasar a skos:Concept ; skos:prefLabel "quasar" .
        :comet a skos:Concept ; skosxl:prefLabel :comet-en .
        :comet-en a skosxl:Label ; skosxl:literalForm "comet"@en ."""
    vocabulary.load(file(turtle))
    found = vocabulary.find_all(["cat", "Katze", "chat", "quasar", "comet"])
    assert keys(one[0] for one in found) == ["cat", "cat", "talk", "quasar", "comet"]
    assert [vocabulary.show("chat", lang=lang).lang for lang in ("en", "fr")] == ["en", "fr"]
    texts = {"de": "Katze, Quasar", "en": "cat, chat, comet, quasar", "fr": "chat, quasar"}
    kg.corpus(name).add([Document(text, at, lang=at) for at, text in texts.items()], vocab=name)
    assert mentions(kg, name) == [
        *(("de", key) for key in ("cat", "quasar")),
        *(("en", key) for key in ("cat", "comet", "quasar", "talk")),
        *(("fr", key) for key in ("quasar", "talk")),
    ]


def test_regional_labels_match_the_text_of_their_language(kg, name, vocabulary, file):
    turtle = ':lorry a skos:Concept ; skos:prefLabel "truck"@en-US, "lorry"@en-GB, "camion"@nl-BE .'
    vocabulary.load(file(turtle))
    texts = [("camion", "nl"), ("camion", "nl-be"), ("lorry", "en"), ("truck", "en")]
    documents = [Document(text, str(at), lang=lang) for at, (text, lang) in enumerate(texts)]
    kg.corpus(name).add(documents, vocab=name)
    assert mentions(kg, name) == [(id_, "lorry") for id_ in "0123"]


@pytest.mark.parametrize("labels", ['"truck"@en-US, "lorry"@en-GB', '"lorry"@en-GB, "truck"@en-US'])
def test_the_fallback_between_two_regions_ignores_their_order_in_the_file(vocabulary, file, labels):
    vocabulary.load(file(f":lorry a skos:Concept ; skos:prefLabel {labels} ."))
    shown = [vocabulary.show(X + "lorry", lang=lang) for lang in ("en", "fi", "en-us")]
    assert [(one.label, one.lang) for one in shown] == [
        ("lorry", "en-GB"),
        ("lorry", "en-GB"),
        ("truck", "en-US"),
    ]


def test_a_load_reports_how_many_things_it_repaired(cli, name, tmp_path):
    concepts = "".join(
        f"""<skos:Concept rdf:about="{X}{label}">
            <skos:prefLabel xml:lang="en_US">{label}</skos:prefLabel>
            <skos:note rdf:datatype="{rdf.XSD}date">{date}</skos:note></skos:Concept>"""
        for label, date in [("big dog", "2020-01-31"), ("cat", "2020-02-31")]
    )
    (path := tmp_path / "v.rdf").write_text(f"{RDF_XML}{concepts}</rdf:RDF>")
    loaded = cli.json("vocab", "load", name, path)
    assert loaded["concepts"] == 2
    assert loaded["repairs"] == {rdf.TAG_REPAIRED: 2, rdf.IRI_ESCAPED: 1, rdf.DATE_KEPT: 1}


REFUSED = {
    "OWL/XML.*(Turtle|RDF/XML)": f'<?xml version="1.0"?><Ontology xmlns="{rdf.OWL}"/>',
    "OBO.*(Turtle|RDF/XML|owl)": "format-version: 1.2\n\n[Term]\nid: X:1\n",
    "HTML.*[Dd]ownload": "<!DOCTYPE html>\n<html><body>Not found</body></html>",
    "line 4": f'{RDF_XML}<skos:Concept rdf:about="{X}dog"/>\n<skos:Concept rdf:about="{X}cow">',
    "no SKOS concept.*--type": f'<{X}dog> a <{X}Animal> ; <{rdf.RDFS}label> "dog" .',
}


@pytest.mark.parametrize("message", REFUSED, ids=["owl-xml", "obo", "html", "cut-off", "empty"])
def test_a_refused_file_exits_with_its_reason_and_changes_nothing(
    kg, cli, name, vocabulary, file, tmp_path, message
):
    vocabulary.load(file(CAT))
    (path := tmp_path / "download.rdf").write_text(REFUSED[message])
    before = kg.graph.probe()
    for target in (name, f"{name}-new"):
        assert re.search(message, cli.error("vocab", "load", target, path))
    assert kg.graph.probe() == before
    assert vocabulary.load(file(CAT)).unchanged


def test_an_import_is_named_and_is_read_only_when_given_as_a_file(cli, name, file):
    imported = file(":dog a skos:Concept .")
    main = file(f"{CAT} :ontology owl:imports <{imported.as_uri()}> .")
    report = "".join(cli("vocab", "load", name, main).split())
    assert "has1concept" in report
    assert imported.as_uri() in report
    assert "onemorefile" in report
    assert cli.json("vocab", "load", name, main, imported)["concepts"] == 2


def test_reloading_anonymous_classes_changes_nothing(kg, vocabulary, file):
    turtle = """
        :Animal a owl:Class . [] a owl:Class ; owl:complementOf :Animal .
        :Cat a owl:Class ; rdfs:subClassOf :Animal,
            [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Animal ] ."""
    assert vocabulary.load(file(turtle)).concepts == 2
    before = kg.graph.probe()
    assert vocabulary.load(file(turtle)).unchanged
    assert kg.graph.probe() == before


@pytest.mark.parametrize(
    "links",
    [
        ":cat skos:broader :pet, :mammal .",
        ":pet skos:narrower :cat . :mammal skos:narrower :cat .",
        ":cat skos:broader :pet, :mammal, :undefined . :pet skos:narrower :cat, :unknown .",
    ],
    ids=["broader", "narrower", "both-and-undefined"],
)
def test_links_in_either_direction_give_one_hierarchy_with_several_parents(vocabulary, file, links):
    concepts = f"{CAT} :pet a skos:Concept . :mammal a skos:Concept ."
    assert vocabulary.load(file(concepts + links)).concepts == 3
    assert sorted(map(keys, vocabulary.show("cat").paths)) == [["mammal", "cat"], ["pet", "cat"]]
    assert keys(vocabulary.show(X + "pet").children) == ["cat"]


def test_three_cycles_are_reported_alike_in_any_order_of_the_file(kg, name, file):
    links = [
        f":{a} skos:broader :{b} ." for a, b in ["ab", "ba", "cd", "de", "ec", "fg", "gf", "ga"]
    ]
    findings = []
    for at, ordered in enumerate([links, links[::-1]]):
        vocabulary = kg.vocabulary(f"{name}-{at}")
        vocabulary.load(file(" ".join(ordered)))
        assert set(keys(vocabulary.tree(depth=50))) == set("abcdefg")
        findings.append([one for one in vocabulary.check().findings if one.check == "chr"])
    assert findings[0] == findings[1]
    assert sorted(len(one.concepts) for one in findings[0]) == [2, 2, 3]


def test_deprecated_concepts_without_a_label_or_a_type_are_kept_but_never_suggested(
    kg, name, vocabulary, file
):
    untyped = f'{CAT} :old owl:deprecated true ; rdfs:label "moggy"@en .'
    unlabelled = f"""{CAT} :old a skos:Concept ; owl:deprecated true .
        :dog a skos:Concept ; skos:prefLabel "dog"@en ."""
    for turtle, live in [(untyped, ["cat"]), (unlabelled, ["cat", "dog"])]:
        change = vocabulary.load(file(turtle))
        assert (change.added, change.retired, change.deprecated) == (1, 0, 1)
        assert vocabulary.show(X + "old").deprecated
        taught = Document("moggy, cat, dog", "1", subjects=(X + "old", X + "cat"))
        kg.corpus(name).add([taught], lang="en", vocab=name)
        assert sorted(keys(kg.suggester(name, name).suggest("moggy, cat, dog"))) == live


CLIMATE = """
@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<urn:heat> a s:Concept; s:prefLabel "heat"@en, "calor"@es; s:exactMatch <urn:elsewhere> .
<urn:rain> a s:Concept; s:prefLabel "rainfall"@en, "lluvia"@es; s:narrower <urn:heat> .
"""


def test_a_table_asks_before_it_drops_what_it_has_no_column_for(kg, name, save, tmp_path):
    vocabulary = kg.vocabulary(name)
    vocabulary.load(save("v.ttl", CLIMATE))
    vocabulary.export(tmp_path / "v.csv")
    with pytest.raises(ConfirmationError, match=r"drops every statement of exactMatch\."):
        vocabulary.load(tmp_path / "v.csv")
    assert vocabulary.show("heat").mappings
    vocabulary.load(tmp_path / "v.csv", confirm=True)
    edited = (tmp_path / "v.csv").read_text("utf-8").replace("lluvia", "lluvias")
    assert vocabulary.load(save("v.csv", edited)).changed == 1
