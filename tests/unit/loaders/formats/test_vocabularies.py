"""Files as they come: every syntax, repairs, refusals and limits. None of this needs Neo4j."""

import bz2
import gzip
import json
import socket
import zipfile

import pytest
import rdflib

from kosgraph import InputError
from kosgraph.loaders.formats.vocabularies import read_vocabulary
from kosgraph.loaders.vocabulary.version import version_of
from kosgraph.ontology import facts, rdf

X = "http://example.org/"
PREFIXES = f"@prefix : <{X}> . " + "".join(
    f"@prefix {p}: <{n}> . " for p, n in rdf.PREFIXES.items()
)
PETS = f"""{PREFIXES}
:pet a skos:Concept ; skos:prefLabel "pet"@en ; skos:narrower :cat .
:cat a skos:Concept ; skos:prefLabel "cat"@en, "Kätzchen"@de ; :seen [ :by [ :name "Ann" ] ] .
"""


def xml(body, doctype=""):
    namespaces = f'xmlns:rdf="{rdf.RDF}" xmlns:skos="{rdf.SKOS}"'
    return f'<?xml version="1.0"?>\n{doctype}<rdf:RDF {namespaces}>\n{body}\n</rdf:RDF>'


def concept(label, about=X + "cat", lang="en"):
    named = f'<skos:prefLabel xml:lang="{lang}">{label}</skos:prefLabel>'
    return f'<skos:Concept rdf:about="{about}">{named}</skos:Concept>'


@pytest.fixture
def read(tmp_path):
    def read(content, name="v.ttl", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_vocabulary([path], **options)

    return read


def labels(vocabulary):
    found = (fact for fact in vocabulary.facts() if fact[1] in facts.LABELS)
    return {(uri.removeprefix(X), *rest) for uri, *rest in found}


def digest(vocabulary):
    return version_of(vocabulary).properties["digest"]


def test_every_label_keeps_its_language(read):
    found = read(f"""{PREFIXES}
        :a a skos:Concept ; skos:prefLabel "chat"@en, "chat"@fr, "kat"@nl-be ; skos:altLabel "x" .
        :b a skos:Concept ; skosxl:prefLabel [ skosxl:literalForm "Hund"@de ] .""")
    assert labels(found) == {
        ("a", "pref", "chat", "en"),
        ("a", "pref", "chat", "fr"),
        ("a", "pref", "kat", "nl-BE"),
        ("a", "alt", "x", ""),
        ("b", "pref", "Hund", "de"),
    }


@pytest.mark.parametrize("syntax", ["xml", "pretty-xml", "nt", "json-ld", "turtle"])
@pytest.mark.parametrize("name", ["v.rdf", "v.owl", "v.ttl", "v.txt"])
def test_the_content_decides_the_syntax(read, syntax, name):
    written = rdflib.Graph().parse(data=PETS).serialize(format=syntax)
    assert digest(read(written, name)) == digest(read(PETS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.ttl.gz", gzip.compress(PETS.encode(), mtime=0)),
        ("v.ttl.bz2", bz2.compress(PETS.encode())),
        ("bom.ttl", PETS.encode("utf-8-sig")),
        ("wide.ttl", PETS.encode("utf-16")),
        ("crlf.ttl", PETS.replace("\n", "\r\n")),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_packed_and_encoded_files(read, name, content):
    assert digest(read(content, name)) == digest(read(PETS))


def test_a_zip_file(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.ttl", PETS)
    assert digest(read_vocabulary([tmp_path / "v.zip"])) == digest(read(PETS))


def test_xml_declares_its_encoding_and_turtle_is_never_guessed(read):
    declared = xml(concept("café")).replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert labels(read(declared.encode("latin-1"), "v.rdf")) == {("cat", "pref", "café", "en")}
    with pytest.raises(InputError, match=r"line 3.*--encoding"):
        read(PETS.encode("cp1252"))
    assert digest(read(PETS.encode("cp1252"), encoding="cp1252")) == digest(read(PETS))


@pytest.mark.parametrize(
    ("syntax", "name"), [("trig", "v.trig"), ("nquads", "v.nq"), ("nquads", "v.nt")]
)
def test_named_graphs(read, syntax, name):
    dataset = rdflib.Dataset()
    dataset.graph(rdflib.URIRef(X + "graph")).parse(data=PETS)
    assert digest(read(dataset.serialize(format=syntax), name)) == digest(read(PETS))
    assert digest(read_vocabulary([dataset])) == digest(read(PETS))


def test_repairs_are_counted_and_the_rest_loads(read):
    dated = f'<skos:note rdf:datatype="{rdf.XSD}date">2020-13-45</skos:note></skos:Concept>'
    body = concept("color", lang="en_US").replace("</skos:Concept>", dated)
    found = read(
        xml(body + concept("dog", X + "big dog") + concept("?", X + "q", "e&quot;n")), "v.rdf"
    )
    assert labels(found) == {
        ("cat", "pref", "color", "en-US"),
        ("big%20dog", "pref", "dog", "en"),
        ("q", "pref", "?", ""),
    }
    repairs = sorted(repair.what for repair in found.triples.repairs)
    assert repairs == sorted([rdf.TAG_REPAIRED, rdf.TAG_DROPPED, rdf.IRI_ESCAPED, rdf.DATE_KEPT])


def test_an_iri_is_repaired_in_turtle_too(read):
    found = read(f'{PREFIXES} <{X}big dog> a skos:Concept ; skos:prefLabel "dog"@en-us .')
    assert labels(found) == {("big%20dog", "pref", "dog", "en-US")}
    assert len(found.triples.repairs) == 1


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "OWL/XML": f'<?xml version="1.0"?><Ontology xmlns="{rdf.OWL}"><Declaration/></Ontology>',
    "OBO": "format-version: 1.2\n\n[Term]\nid: X:1\n",
    "HTML": "<!DOCTYPE html>\n<html><body>404<br></body></html>",
    "functional": f"Prefix(:=<{X}>)\nOntology()",
    "line 4": PETS + ':dog a skos:Concept ; "oops" .',
    "line 3: no element": xml(concept("cat")).removesuffix("\n</rdf:RDF>"),
    "not valid JSON": '{"@id": ',
    "no SKOS concept": f'{PREFIXES} :a :b "c" .',
    "no class": "",
    f"imports {X}other": f"{PREFIXES} :o owl:imports :other .",
    "entity e3 expands": xml(concept("&e9;"), f'<!DOCTYPE r [<!ENTITY e0 "lol">{LAUGHS}]>'),
    "secret.txt": xml(concept("&s;"), '<!DOCTYPE r [<!ENTITY s SYSTEM "secret.txt">]>'),
    "2,000 characters. Shorten": f"{PREFIXES} :{'a' * 9000} a skos:Concept .",
    "nested over": xml("<rdf:Description><skos:related>" * 500),
    "200 levels": '{"a":' * 100_000 + "1" + "}" * 100_000,
    "levels deep": f"{PREFIXES} :a :b {'<<( :a :b ' * 100_000} :c {')>> ' * 100_000} .",
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_name_their_reason(read, reason):
    with pytest.raises(InputError, match=reason):
        read(REFUSED[reason], "v.owl")


def test_entities_that_look_ahead_or_hide_in_comments_are_bounded_too(read):
    backwards = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in reversed(range(9)))
    for declarations in (f'{backwards}<!ENTITY e0 "lol">', f'<!-- <!ENTITY e0 "lol">{LAUGHS} -->'):
        with pytest.raises(InputError, match="entit"):
            read(xml(concept("&e9;"), f"<!DOCTYPE r [{declarations}]>"), "v.rdf")
    hidden = f'<!DOCTYPE r [<!ENTITY x "{X}"><!-- <!ENTITY e0 "lol">{LAUGHS} -->]>'
    assert read(xml(concept("cat", "&x;cat"), hidden), "v.rdf").concepts == {X + "cat"}


def test_deeply_nested_turtle_loads(read):
    found = read(f"{PETS} :cat :p {'[ :p ' * 20_000} 1 {']' * 20_000} .")
    assert len(found.concepts) == 2


def test_nothing_is_fetched(read, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/terms.jsonld"
        document = json.dumps({"@context": url, "uri": X + "cat", "type": "Concept", "code": 1})
        with pytest.raises(InputError, match=f"{url}.*--context"):
            read(document, "v.jsonld")
        with pytest.raises(InputError):
            read(json.dumps({"@context": {"@import": url}, "@id": X}), "v.jsonld")
        assert read(f"{PETS} :o owl:imports <{url}> .").triples.repairs[0].written == url
        assert read(xml(concept("cat"), f'<!DOCTYPE r SYSTEM "{url}">'), "v.rdf").concepts
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    copy = tmp_path / "copy.jsonld"
    terms = {"uri": "@id", "type": "@type", "Concept": rdf.SKOS + "Concept"}
    copy.write_text(json.dumps({"@context": terms}))
    found = read(document, "v.jsonld", context=copy)
    assert list(found.triples) == [(X + "cat", rdf.TYPE, rdf.SKOS + "Concept")]


def test_named_classes_are_concepts_and_anonymous_ones_are_not(read):
    ontology = f"""{PREFIXES}
        :Animal a owl:Class ; rdfs:label "animal"@en ; rdfs:comment "It moves."@en .
        :HouseCat a owl:Class ; rdfs:subClassOf :Animal, owl:Thing,
            [ a owl:Restriction ; owl:onProperty :eats ;
              owl:someValuesFrom [ a owl:Class ; owl:unionOf (:Animal :HouseCat) ] ] ."""
    assert read(ontology).facts() == {
        (X + "Animal", "Concept", "", ""),
        (X + "Animal", "pref", "animal", "en"),
        (X + "Animal", "definition", "It moves.", "en"),
        (X + "HouseCat", "Concept", "", ""),
        (X + "HouseCat", "pref", "House Cat", ""),
        (X + "HouseCat", "BROADER", X + "Animal", ""),
    }
    assert digest(read(ontology)) == digest(read(ontology))


def test_relations_subclasses_and_subproperties_imply_concepts(read):
    assert read(f"{PREFIXES} :a skos:broader :b .").concepts == {X + "a", X + "b"}
    found = read(f"""{PREFIXES}
        :Term a owl:Class ; rdfs:subClassOf skos:Concept . :partOf rdfs:subPropertyOf skos:broader .
        :a a :Term ; :partOf :b, :undefined . :b a :Term . :old owl:deprecated true .""")
    assert found.concepts == {X + "a", X + "b", X + "old"}
    assert facts.live_concepts(found.facts()) == {X + "a", X + "b"}
    assert {fact[2] for fact in found.facts() if fact[1] == "BROADER"} == {X + "b"}


def test_individuals_load_by_their_type_and_label_property(read):
    glyphs = f'{PREFIXES} :Glyph a owl:Class . :a a :Glyph ; :sense "STAR" .'
    for names in (("Glyph", "sense"), (":Glyph", ":sense"), (X + "Glyph", X + "sense")):
        found = read(glyphs, type=names[0], label=names[1], lang="en")
        assert labels(found) == {("a", "pref", "STAR", "en")}
    with pytest.raises(InputError, match="Choose: Class, Glyph"):
        read(glyphs, type="Glif")


def test_several_files_are_one_vocabulary(tmp_path):
    (tmp_path / "en.tsv").write_text(f"<{X}cat>\tcat, tame\t007\n<{X}dog>\t\n<{X}old>\t\n")
    (tmp_path / "de.tsv").write_text(f"<{X}dog>\tHund\n")
    (tmp_path / "fr.ttl").write_text(f'{PREFIXES} :cat skos:prefLabel "chat" .')
    found = read_vocabulary(
        [f"{tmp_path}/{n[:2]}.{n[3:]}@{n[:2]}" for n in ("en.tsv", "de.tsv", "fr.ttl")]
    )
    assert labels(found) == {
        ("cat", "pref", "cat, tame", "en"),
        ("cat", "pref", "chat", "fr"),
        ("dog", "pref", "Hund", "de"),
    }
    assert (X + "cat", "notation", "007", "") in found.facts()
    assert found.deprecated == {X + "old"}


TABLE = f"uri,notation,label_en,label_de\n{X}a,007,NA,Bär\n{X}b,,,\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t"),
        "My terms,,,\n\n"
        + TABLE.replace("uri,notation,label_en", "URI, Notation, Label EN")
        + ",,,\n",
    ],
    ids=["clean", "utf-16", "excel", "tabs", "titled"],
)
def test_a_table_as_people_save_it(read, content):
    assert read(content, "v.csv").facts() == {
        (X + "a", "Concept", "", ""),
        (X + "a", "notation", "007", ""),
        (X + "a", "pref", "NA", "en"),
        (X + "a", "pref", "Bär", "de"),
        (X + "b", "Concept", "", ""),
        (X + "b", "deprecated", "", ""),
    }


def test_tables_that_cannot_be_read(read):
    with pytest.raises(InputError, match="needs the columns uri and label_en"):
        read("id,word\n1,cat\n", "v.csv")
    with pytest.raises(InputError, match="line 2: 'cat' is not a URI"):
        read("uri,label_en\ncat,cat\n", "v.csv")


SITE = "https://contexts.example/v1/"
TERMS = {"uri": "@id", "type": "@type", "Concept": "skos:Concept", "name": "skos:prefLabel"}
CONTEXTS = {
    "prefixes.jsonld": {"skos": rdf.SKOS, "@language": "de"},
    "terms.jsonld": {"skos": rdf.SKOS, **TERMS, "@language": "fi"},
    "both.jsonld": ["prefixes.jsonld", TERMS],
    "alias.jsonld": SITE + "both.jsonld",
    "importer.jsonld": {"@import": "terms.jsonld", "@language": "de"},
    "loop.jsonld": ["prefixes.jsonld", "loop.jsonld"],
}


@pytest.fixture
def read_with_contexts(read, tmp_path):
    for name, context in CONTEXTS.items():
        (tmp_path / name).write_text(json.dumps({"@context": context}))

    def read_with(context, copies=CONTEXTS):
        document = {"@context": context, "uri": X + "cat", "type": "Concept", "name": "Katze"}
        return read(json.dumps(document), "v.jsonld", context=[tmp_path / one for one in copies])

    return read_with


@pytest.mark.parametrize(
    "context",
    [
        {"@version": 1.1, "@import": SITE + "terms.jsonld", "@language": "de"},
        SITE + "importer.jsonld",
        SITE + "alias.jsonld",
        [SITE + "both.jsonld?version=2", {"other": X}],
        [[SITE + "prefixes.jsonld"], [[TERMS]]],
        [[CONTEXTS["prefixes.jsonld"]], TERMS],
        [SITE + "terms", {"Concept": {"@id": "skos:Concept", "@context": SITE + "both.jsonld"}}],
    ],
    ids=["import", "import in a copy", "chain", "list in a list", "nested", "inline", "scoped"],
)
def test_contexts_may_name_others(read_with_contexts, context):
    assert set(read_with_contexts(context).triples) == {
        (X + "cat", rdf.TYPE, rdf.SKOS + "Concept"),
        (X + "cat", rdf.SKOS + "prefLabel", '"Katze"@de'),
    }


def test_a_missing_or_circular_context_is_named(read_with_contexts):
    with pytest.raises(InputError, match=f"{SITE}prefixes.jsonld, which is not fetched"):
        read_with_contexts(SITE + "both.jsonld", ["both.jsonld"])
    with pytest.raises(InputError, match=f"{SITE}loop.jsonld includes itself"):
        read_with_contexts(SITE + "loop.jsonld")
