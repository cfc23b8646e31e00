"""What new users get wrong ends in the right answer, or in a message that names the cause."""

import pytest
from fastapi.testclient import TestClient

import kosgraph
from kosgraph import ConfirmationError, InputError
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.number_tables import read_values
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.loaders.formats.vocabularies import read_vocabulary
from kosgraph.service import demo as demo_module
from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app
from kosgraph.text.labels import LabelMatcher

TOKEN = "a-token-for-these-tests"
CLIMATE = """
@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<urn:heat> a s:Concept; s:prefLabel "heat"@en, "calor"@es; s:exactMatch <urn:elsewhere> .
<urn:rain> a s:Concept; s:prefLabel "rainfall"@en, "lluvia"@es; s:narrower <urn:heat> .
"""


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return saved


@pytest.fixture(scope="module")
def client(demo):
    app, headers = create_app(demo, Access(token=TOKEN)), {"Authorization": f"Bearer {TOKEN}"}
    with TestClient(app, "http://localhost", headers=headers) as client:
        yield client


@pytest.mark.parametrize(
    "rows",
    [
        "Old stones\t<urn:a>\nTitle\t<urn:b>\n",
        '"Old stones"\t"<urn:a>"\n"Title"\t"<urn:b>"\n',
        "Old stones\t<urn:a>\tchecked\nHistory, Text, Image\t<urn:b>\n",
    ],
)
def test_annifs_rows_are_never_a_header(save, rows):
    found = read_documents([save("titles.tsv", rows)])
    assert [one.subjects for one in found] == [("urn:a",), ("urn:b",)]


@pytest.mark.parametrize(
    "qrels",
    [
        ',query-id,corpus-id,score\n0,q1,"Smith, J",2\n',
        "Judged in May\n\nRelevance;Doc ID;Query ID;Judge\n2,0;Smith, J;q1;7\n",
        'q1,"Smith, J",2\n',
        "q1\t0\tSmith, J\t2\n",
    ],
)
def test_judgements_go_by_their_header_and_their_quotes(save, qrels):
    assert read_judgements(save("qrels.csv", qrels)) == {"q1": {"Smith, J": 2}}


def test_an_id_with_commas_in_trecs_qrels(save):
    assert read_judgements(save("qrels", "q1  0 A,_B,_C 1\n")) == {"q1": {"A,_B,_C": 1}}


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("queries.txt", "gold prices\n\nwheat\n", ["1", "2"]),
        ("queries.txt", "17\tgold prices\n18\twheat\n", ["17", "18"]),
        ("queries.csv", "query-id,text\n17,gold prices\n18,wheat\n", ["17", "18"]),
    ],
)
def test_queries_keep_their_lines_and_ids(save, name, content, ids):
    found = {id_: one.text for id_, one in read_queries(save(name, content)).items()}
    assert found == dict(zip(ids, ["gold prices", "wheat"], strict=True))


def vocabulary_table(path):
    return read_vocabulary([path])


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_judgements, "q1\td1\t0.5\nq1\td2\t1\n", "line 1: a judgement"),
        (read_judgements, "q1 0 d1 1\nq1 0 d1 2\n", "line 2: q1 has a second grade"),
        (read_values, "term,value\ngold,1,5\n", "line 2: expected 2"),
        (read_values, "gold\t1.500\ntin\t700\n", "line 1: cannot be sure"),
        (read_values, "term,2024\ngold,1\n", "line 1: is this a header"),
        (vocabulary_table, "uri,term,german\nurn:a,Tea,Tee\n", "needs the columns"),
        (read_values, "gold,1e999\n", "line 1: 1e999 is too large"),
        (
            vocabulary_table,
            "uri,label,broader\nurn:a,Tea,Drinks\n",
            "line 2: 'Drinks' is not a URI",
        ),
        (vocabulary_table, "uri,label,deprecated\nurn:a,Tea,active\n", "line 2: .* not 'active'"),
        (vocabulary_table, "uri,label\nurn:a,Tea\nurn:a,Coffee\n", "line 3: an earlier row"),
        (vocabulary_table, "uri,label_german\nurn:a,Tee\n", "ends in 'german'"),
    ],
)
def test_an_ambiguous_table_is_refused_at_its_line(save, read, content, message):
    with pytest.raises(InputError, match=message):
        read(save("table.csv", content))


@pytest.mark.parametrize("parents", ["urn:b;urn:c", "urn:b, urn:c", "<urn:b>|<urn:c>;"])
def test_a_vocabulary_as_people_type_it(save, parents):
    rows = f'uri,Label (de),broader,deprecated,owner\nurn:a,Tee,"{parents}",nein,Ann\n'
    found = read_vocabulary([save("v.csv", rows + "urn:b,Kraut,,-,\nurn:c,Trank,,WAHR,\n")])
    assert found.facts() >= {
        ("urn:a", "pref", "Tee", "de"),
        ("urn:a", "BROADER", "urn:b", ""),
        ("urn:a", "BROADER", "urn:c", ""),
    }
    assert found.deprecated == {"urn:c"}
    assert [one.what for one in found.triples.repairs] == [
        "cells skipped in the unknown column owner"
    ]


def test_a_title_is_told_from_a_first_row_without_a_label(save):
    found = read_vocabulary([save("v.tsv", "Source:NLF\t2024\n<urn:a>\n<urn:b>\tTea\n")])
    assert (found.concepts, found.deprecated) == ({"urn:a", "urn:b"}, {"urn:a"})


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


def test_a_function_word_is_no_inflection_of_a_label():
    matcher = LabelMatcher(enumerate(["Láser", "Comida", "Sonido", "Bajo"]), "es")
    assert [one.label for one in matcher.find("como son las comidas, bajo")] == ["Comida", "Bajo"]


def test_a_guess_is_told_from_a_label_and_a_rhyme_is_none(kg, name, save):
    kg.vocabulary(name).load(save("v.ttl", CLIMATE))
    corpus = kg.corpus(name)
    corpus.add(["mucho calor", "poca lluvia"], lang="es", vocab=name)

    def reasons(query):
        return [
            match.reason for hit in corpus.search(query, lang="en") for match in hit.evidence.words
        ]

    assert (reasons("heat"), reasons("heatwave"), reasons("wheat")) == (
        ["label"],
        ["lookalike"],
        [],
    )


def test_no_hits_are_put_down_to_the_filter(demo):
    hits = demo.corpus("demo").search("gold", where={"topic": "Metals"})
    assert (hits.total, hits.unmatched) == (0, ())
    assert hits.advice.startswith("The filters leave 0 of")


@pytest.mark.parametrize(
    "options", [{"where": "topic=metals"}, {"where": {"topic": {"gte": 1}}}, {"k": "3"}]
)
def test_an_option_of_the_wrong_shape(demo, options):
    with pytest.raises(InputError, match=next(iter(options))):
        demo.corpus("demo").search("gold", **options)


def test_filters_are_the_same_in_python_and_over_http(demo, client):
    asked = {"doc_lang": ["de", "es"], "where": {"topic": "metals"}, "k": 20}
    hits = demo.corpus("demo").search("gold", **asked)
    assert {hit.lang for hit in hits} == {"de", "es"}
    query = asked | {"text": "gold", "where": "topic=metals"}
    assert client.get("/api/corpora/demo/search", params=query).json() == hits.to_json()
    run = client.post("/api/corpora/demo/search-batch", json=asked | {"queries": ["gold"]}).json()
    assert [hit["id"] for hit in run["results"][0]["results"]] == [hit.id for hit in hits]


def test_writing_over_http(client, name, demo):
    path = f"/api/corpora/{name}"
    given = {"documents": [{"id": 7, "text": "gold"}], "lang": "en", "vocab": "demo"}
    assert client.post(f"{path}/documents", json=given).json()["added"] == 1
    other_id = client.put(f"{path}/documents/7", json={"id": 8, "text": "tin"})
    assert "another id" in other_id.json()["detail"]
    as_a_form = client.post(f"{path}/remove", data={"ids": "7"})
    assert "Content-Type" in as_a_form.json()["detail"]
    assert client.post(f"{path}/remove", json={"ids": [7]}).json()["removed"] == 1
    demo.corpus(name).drop(confirm=True)


def test_cypher_names_what_is_misspelt(demo):
    assert set(demo.cypher("MATCH (d:Documents) RETURN d.titel").unknown_names) == {
        "Documents",
        "titel",
    }
    assert demo.cypher("MATCH (d:Document) RETURN d.title LIMIT 1").unknown_names == ()


@pytest.mark.private
def test_a_demo_that_was_cut_off_completes(second_home, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with kosgraph.connect(home=second_home) as kg:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("kosgraph.service.api.corpus.write_documents", interrupted)
            demo_module.load_demo(kg)
        demo_module.load_demo(kg)
        assert kg.corpus("demo").search("gold").total
