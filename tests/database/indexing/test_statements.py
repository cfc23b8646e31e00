"""What people stated outlasts loads, updates and drops: subjects, exclusions, pins and edits."""

import json

import pytest
import rdflib

from kosgraph import ConfirmationError, Document, InputError, NotFoundError
from kosgraph.ontology import rdf

PREFIXES = "@prefix : <urn:x:> . " + "".join(
    f"@prefix {p}: <{n}> . " for p, n in rdf.PREFIXES.items()
)
B = ':b a skos:Concept ; skos:prefLabel "law"@en .'
FIRST = f':a a skos:Concept ; skos:prefLabel "civil code"@en, "Gesetz"@de . {B}'
REPLACED = f":a a skos:Concept ; owl:deprecated true ; dct:isReplacedBy :b . {B}"


def version(turtle):
    return rdflib.Graph().parse(data=PREFIXES + turtle, format="turtle")


@pytest.fixture
def laws(kg, name):
    kg.vocabulary(name).load(version(FIRST))
    return kg.vocabulary(name)


@pytest.fixture
def corpus(kg, name, laws):
    document = {"id": "1", "text": "The civil code", "subjects": ["urn:x:a"], "year": 1900}
    kg.corpus(name).add([document], lang="en", vocab=name)
    return kg.corpus(name)


@pytest.fixture
def cypher(kg, name):
    """Runs a statement in which `d` is the first document, and `a` and `b` are the concepts."""

    def run(statement):
        start = """OPTIONAL MATCH (d:Document {corpus: $name, id: '1'})
                   OPTIONAL MATCH (a:Concept {vocab: $name, uri: 'urn:x:a'})
                   OPTIONAL MATCH (b:Concept {vocab: $name, uri: 'urn:x:b'}) """
        rows = kg.cypher(start + statement, {"name": name}, write=True).rows
        return [tuple(row.values()) for row in rows]

    return run


@pytest.fixture
def about(cypher, name):
    def about():
        found = cypher("MATCH (e {corpus: $name})-[:ABOUT]->(c) RETURN e.id, c.vocab, c.uri")
        return sorted(f"{id_} {vocab.removeprefix(name)}{uri[-2:]}" for id_, vocab, uri in found)

    return about


def mentions(corpus):
    return corpus.show().mentions


def test_subjects_are_linked_to_a_second_vocabulary(kg, corpus, laws, about):
    kg.vocabulary(f"{laws.name}new").load(version(FIRST))
    corpus.index(vocab=f"{laws.name}new")
    assert about() == ["1 :a", "1 new:a"]
    laws.drop(confirm=True)
    assert about() == ["1 new:a"]
    assert corpus.document("1").subjects == ("urn:x:a",)


def test_subjects_follow_a_replacement_and_return(corpus, laws, about, tmp_path):
    assert laws.load(version(REPLACED)).subjects_moved == 1
    same = {"text": "The civil code", "subjects": ["urn:x:a"]}
    corpus.add([same | {"id": "1", "year": 1901}, same | {"id": "2"}], lang="en")
    assert about() == ["1 :b", "2 :b"]
    laws.load(version(B))  # a later release forgets the replaced concept
    assert about() == ["1 :b", "2 :b"]
    corpus.export(tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["subjects"] == [
        "urn:x:a"
    ]
    laws.load(version(FIRST))
    assert about() == ["1 :a", "2 :a"]


def test_a_subject_given_as_a_label_follows_the_label(corpus, laws, about):
    corpus.add([{"id": "1", "text": "text", "subjects": ["Gesetz"]}], lang="en")
    laws.load(version(FIRST.replace(', "Gesetz"@de', "").replace('"law"@en', '"Gesetz"@de')))
    assert about() == ["1 :b"]


def test_a_replacement_made_in_cypher_moves_subjects(corpus, cypher, about):
    cypher("SET a.deprecated = true CREATE (a)-[:REPLACED_BY]->(b)")
    corpus.index()
    assert about() == ["1 :b"]


def test_a_load_leaves_what_it_did_not_write(corpus, cypher, about):
    cypher("""SET d.checked = true, d.meta_shelf = 'B2', d.title = 'Napoleon'
              CREATE (d)-[:ABOUT]->(b), (:Person {name: $name})-[:OCCURS_IN]->(d)
              WITH d MATCH (t:Term {text: 'civil'})-->(d) CREATE (t)-[:SEE]->(d)""")
    assert corpus.add([{"id": "1", "text": "The code", "place": "Paris"}], lang="en").replaced == 1
    meta = {"place": "Paris", "shelf": "B2"}
    assert corpus.document("1") == Document("The code", "1", "Napoleon", "en", ("urn:x:b",), meta)
    assert corpus.search("Napoleon")[0].id == "1"
    assert corpus.index().reindexed == 0
    own = "RETURN d.checked, COUNT { (:Person)-->(d) }, COUNT { (:Term)-[:SEE]->(d) }"
    assert cypher(own) == [(True, 1, 1)]


def test_a_subject_drawn_by_hand_outlasts_its_vocabulary(kg, corpus, laws, cypher, about):
    cypher("CREATE (d)-[:ABOUT]->(b)")
    other = kg.corpus(f"{corpus.name}-unindexed")
    other.add([Document("text", "9")], lang="en")
    cypher("MATCH (e:Document {corpus: $name + '-unindexed'}) CREATE (e)-[:ABOUT]->(b)")
    assert other.show().subjects == 1
    laws.drop(confirm=True)
    assert (other.show().subjects, other.document("9").subjects) == (0, ("urn:x:b",))
    corpus.add([{"id": "1", "text": "changed"}], lang="en")
    laws.load(version(FIRST))
    corpus.index(vocab=laws.name)
    assert about() == ["1 :b"]


def test_a_users_own_node_keeps_what_is_theirs(corpus, cypher):
    cypher("""CREATE (:Invoice:Document {corpus: $name, id: 'own', amount: 5, title: 'Theirs'})
              -[:PAID_BY]->(:Person {name: $name})""")
    theirs = "MATCH (n:Invoice)-[:PAID_BY]->({name: $name}) RETURN properties(n), COUNT { (n)--() }"
    with pytest.raises(ConfirmationError, match="nodes that you created: own"):
        corpus.add([{"id": "own", "title": "Ours", "text": "law"}], lang="en")
    given = {"id": "own", "text": "law", "year": 1, "subjects": ["law"]}
    assert corpus.add([given], lang="en").documents == 2
    assert corpus.remove("own").documents == 1
    assert cypher(theirs) == [({"id": "own", "amount": 5, "title": "Theirs"}, 1)]
    assert corpus.show().documents == 1


def test_an_edited_text_loses_its_scores(kg, name, corpus, cypher):
    words = ["civil", "code", "the", "law"]
    kg.space(name).load_vectors(words, [[1, 0], [1, 1], [0, 1], [-1, 1]], lang="en")
    kg.axes.create(name, space=name, positive=words[:2], negative=words[2:])
    corpus.add([Document("law", "2")], lang="en")
    kg.axes.score_corpus(name, name, write=True)
    scored = f"MATCH (e {{corpus: $name}}) WHERE e.axis_{name} IS NOT NULL RETURN e.id"
    cypher("SET d.text = 'The code, civil'")
    corpus.index()
    assert cypher(scored) == [("2",)]
    kg.space(name).drop(confirm=True)
    assert cypher(f"MATCH (e {{corpus: $name}}) RETURN DISTINCT e.scored_{name}") == [(None,)]


@pytest.mark.parametrize(
    "versions",
    [
        [FIRST.replace("@en", "@en-GB")],
        [FIRST.replace("civil code", "Civil Code")],
        [FIRST.replace("civil code", "other"), FIRST],
        [REPLACED.replace('"law"@en', '"law"@en ; skos:altLabel "civil code"@en')],
    ],
    ids=["tag", "case", "returns", "moves"],
)
@pytest.mark.parametrize("how", ["text", "concept", "cypher"])
def test_an_exclusion_outlasts_updates(corpus, laws, cypher, versions, how):
    if how == "cypher":
        cypher("MATCH (t:Label {text: 'civil code'})-->(a) SET t.excluded = true")
    else:
        laws.exclude("civil code", lang="en", concept="Gesetz" if how == "concept" else None)
    for turtle in versions:
        laws.load(version(turtle), confirm=True)
    assert mentions(corpus) == 0
    flagged = "MATCH (t:Label {excluded: true})-->({vocab: $name}) RETURN toLower(t.text)"
    assert cypher(flagged) == [("civil code",)]
    assert not laws.exclude("civil code", undo=True)
    assert mentions(corpus) == 1


def test_an_exclusion_without_a_label_is_reported_and_can_be_undone(laws):
    laws.exclude("civil code")
    change = laws.load(version(FIRST.replace("civil code", "other")))
    assert change.waiting_exclusions == ("civil code",)
    assert "civil code" in str(change)
    assert [(one.text, one.waiting) for one in laws.exclude()] == [("civil code", True)]
    assert not laws.exclude("civil code", undo=True)
    with pytest.raises(NotFoundError, match="no label 'civil code'"):
        laws.exclude("civil code", undo=True)


def test_undoing_part_of_an_exclusion_keeps_the_rest(laws, cypher):
    laws.load(version(FIRST.replace('"law"@en', '"law"@en, "Gesetz"@de, "Gesetz"@lb')))
    laws.exclude("Gesetz")
    left = laws.exclude("Gesetz", concept="law", lang="de", undo=True)
    assert [(one.uri, one.lang) for one in left] == [("urn:x:a", "de"), ("urn:x:b", "lb")]
    cypher("MATCH (t:Label {lang: 'lb'})-->(b) REMOVE t.excluded")
    assert [(one.uri, one.lang) for one in laws.exclude()] == [("urn:x:a", "de")]


def test_a_drop_names_exclusions_and_pins_and_they_can_be_saved(kg, cli, name, laws, tmp_path):
    space = kg.space(name)
    space.load_vectors(["-ism", "law"], [[1, 0], [0, 1]], lang="en")
    space.pin(name, {"Gesetz": "-ism"})
    laws.exclude("law", "Gesetz")
    laws.load(version(REPLACED))
    question = cli.error("vocab", "drop", name)
    assert "2 exclusions (Gesetz, law)" in question
    assert "1 pin" in question
    assert "(-ism)" in cli.error("space", "drop", name)

    cli("vocab", "exclude", name, "-o", tmp_path / "excluded.csv")
    cli("space", "exemplars", name, "--vocab", name, "--csv", tmp_path / "pins.csv")
    laws.drop(confirm=True)
    laws.load(version(FIRST))
    cli("vocab", "exclude", name, "--file", tmp_path / "excluded.csv")
    cli("space", "pin", name, tmp_path / "pins.csv", "--vocab", name)
    assert [one.text for one in laws.exclude()] == ["Gesetz", "law"]
    assert [one.key for one in space.exemplars(name) if one.pinned] == ["-ism"]
    space.drop(confirm=True)


def test_a_bad_table_of_exclusions_changes_nothing(laws, tmp_path):
    for rows, message in [("law,english?,", "line 3: .* language tag"), ("law,,no", "line 3")]:
        (tmp_path / "bad.csv").write_text(f"Label,Lang,Concept\nGesetz,,\n{rows}\n")
        with pytest.raises((InputError, NotFoundError), match=message):
            laws.exclude(file=tmp_path / "bad.csv")
    assert not laws.exclude()


def test_sync_keeps_a_document_whose_row_has_no_text(corpus):
    report = corpus.add([{"id": "1", "text": ""}, {"id": "2", "text": "new"}], sync=True, lang="en")
    assert (report.documents, report.removed, report.without_text) == (2, 0, 1)
