"""The JSON API gives what the Python API gives, in the shape that OpenAPI promises."""

import csv
import io
import logging

import jsonschema_rs
import pytest
from fastapi.testclient import TestClient

import kosgraph
from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app

TOKEN = "a-token-for-these-tests"
WRITER = {"Authorization": f"Bearer {TOKEN}"}
WORDS = ["gold", "silver", "wheat"]
CORPUS, VOCABULARY, SPACE = "/api/corpora/demo", "/api/vocabularies/demo", "/api/spaces/demo-en"
TEXT = "Drought ruins the wheat harvest"


@pytest.fixture(scope="module")
def client(demo):
    with TestClient(create_app(demo, Access(token=TOKEN)), "http://localhost") as client:
        yield client


@pytest.fixture(scope="module")
def axis(demo):
    demo.axes.create("served", space="demo-en", positive="gold,silver", negative="wheat,bread")
    yield
    demo.axes.drop("served", confirm=True)


def same_call(handle, method):
    """The Python call whose arguments are the request's."""
    return lambda kg, asked: getattr(handle(kg), method)(**asked)


def of_corpus(method):
    return same_call(lambda kg: kg.corpus("demo"), method)


def of_vocabulary(method):
    return same_call(lambda kg: kg.vocabulary("demo"), method)


def of_space(method):
    return same_call(lambda kg: kg.space("demo-en"), method)


def of_suggester(method):
    return same_call(lambda kg: kg.suggester("demo"), method)


def of_axes(method):
    return same_call(lambda kg: kg.axes, method)


PAIRS = [["gold", "silver", 9], ["gold", "wheat", 1], ["wheat", "bread", 7]]
JUDGED = {"queries": {"q": "gold"}, "qrels": {"q": {"en-01": 1}}, "measure": ["nDCG@5"]}
LABELLED = [{"text": TEXT, "subjects": ["wheat"]}]
IN_DEMO = {"vocab": "demo", "corpus": "demo"}
GETS = {
    "/api/corpora": ({}, lambda kg, _: kg.corpora()),
    CORPUS: ({}, of_corpus("show")),
    f"{CORPUS}/search": ({"text": "أسعار الذهب", "k": 3, "by_concept": 2}, of_corpus("search")),
    f"{CORPUS}/similar": ({"id": "en-01", "doc_lang": "de"}, of_corpus("similar")),
    f"{CORPUS}/measure": ({"a": "gold", "b": "demo:prices", "window": 5}, of_corpus("measure")),
    f"{CORPUS}/nearest": ({"term": "gold", "vocab": "demo", "by": "q"}, of_corpus("nearest")),
    "/api/vocabularies": ({}, lambda kg, _: kg.vocabularies()),
    VOCABULARY: ({}, of_vocabulary("summary")),
    f"{VOCABULARY}/concept": ({"concept": "gold", "lang": "ar"}, of_vocabulary("show")),
    f"{VOCABULARY}/find": ({"query": "weiz"}, of_vocabulary("find")),
    f"{VOCABULARY}/similarity": ({"a": "gold", "b": "iron"}, of_vocabulary("similarity")),
    f"{VOCABULARY}/exclusions": ({}, of_vocabulary("exclude")),
    f"{VOCABULARY}/check": ({}, of_vocabulary("check")),
    f"{VOCABULARY}/diff": (
        {"new": "demo"},
        lambda kg, _: kg.vocabulary("demo").diff(kg.vocabulary("demo")),
    ),
    f"{VOCABULARY}/audit": ({"corpus": "demo"}, lambda kg, _: kg.corpus("demo").audit("demo")),
    f"{VOCABULARY}/eval/links": (
        {"corpus": "demo"},
        lambda kg, _: kg.corpus("demo").evaluate_links("demo"),
    ),
    "/api/dictionaries": ({}, lambda kg, _: kg.dictionaries()),
    "/api/dictionaries/demo/lookup": (
        {"word": "Wüste", "lang": "de"},
        same_call(lambda kg: kg.dictionary("demo"), "lookup"),
    ),
    "/api/spaces": ({}, lambda kg, _: kg.spaces()),
    f"{SPACE}/document-angles": ({**IN_DEMO, "id": "en-01"}, of_space("document_angles")),
    f"{SPACE}/exemplars": ({"vocab": "demo"}, of_space("exemplars")),
    "/api/axes": ({}, of_axes("list")),
    "/api/axes/served": ({}, lambda kg, _: kg.axes.show("served")),
}
POSTS = {
    f"{CORPUS}/search-batch": ({"queries": ["gold", "trigo"]}, of_corpus("search_batch")),
    f"{CORPUS}/eval/search": (JUDGED, of_corpus("evaluate_search")),
    f"{CORPUS}/matrix": ({"sets": WORDS, "weights": {"en-01": 2}}, of_corpus("matrix")),
    f"{CORPUS}/project": ({"sets": WORDS}, lambda kg, _: kg.corpus("demo").project(*WORDS)),
    f"{CORPUS}/extend": ({"values": {"gold": 1, "wheat": 0}, "terms": WORDS}, of_corpus("extend")),
    f"{CORPUS}/distances": (
        {"words": WORDS, "spaces": ["demo-en"]},
        of_corpus("compare_distances"),
    ),
    f"{CORPUS}/eval/wordsim": ({"pairs": PAIRS}, of_corpus("evaluate_wordsim")),
    f"{CORPUS}/cohesion": ({"lists": [WORDS]}, of_corpus("cohesions")),
    f"{CORPUS}/cohesion/random": ({"lists": 2}, of_corpus("random_cohesions")),
    f"{SPACE}/cohesion": ({"lists": [WORDS]}, of_space("cohesions")),
    f"{SPACE}/cohesion/random": ({"lists": 2, "pool": 20}, of_space("random_cohesions")),
    "/api/cohesion": (
        {"words": WORDS, "values": [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]},
        lambda _, asked: kosgraph.SimilarityMatrix(**asked).cohesion(WORDS),
    ),
    f"{VOCABULARY}/suggest": ({"text": TEXT}, of_suggester("suggest")),
    f"{VOCABULARY}/suggest-batch": (
        {"texts": {"a": TEXT, "b": "الذهب"}, "evidence": True},
        of_suggester("suggest_batch"),
    ),
    f"{VOCABULARY}/eval/subjects": ({"test": LABELLED}, of_suggester("evaluate")),
    f"{SPACE}/angles": ({"text": TEXT, "vocab": "demo"}, of_space("angles")),
    f"{SPACE}/corpus-angles": ({**IN_DEMO, "concepts": ["gold"]}, of_space("angle_matrix")),
    f"{SPACE}/compare": (
        {"other": "demo-de", "vocab": "demo", "pairs": [["gold", "Gold"], ["wheat", "Weizen"]]},
        of_space("compare"),
    ),
    f"{SPACE}/weighted-sets": (
        {"words": WORDS},
        lambda kg, _: kg.weighted_sets(WORDS, space="demo-en"),
    ),
    "/api/scores": ({"axes": ["served"], "texts": [TEXT]}, of_axes("score")),
    "/api/axes/served/eval": (
        {"test": [{"text": "gold", "label": "positive"}, {"text": "wheat", "label": "negative"}]},
        lambda kg, asked: kg.axes.evaluate("served", **asked),
    ),
    "/api/corpus-scores": ({"axes": ["served"], "corpus": "demo"}, of_axes("score_corpus")),
}


@pytest.fixture(scope="module")
def openapi(client):
    return client.get("/openapi.json").json()


def promised(document, method, path):
    for concrete, general in {
        CORPUS: "/api/corpora/{corpus}",
        VOCABULARY: "/api/vocabularies/{vocab}",
        SPACE: "/api/spaces/{space}",
        "dictionaries/demo": "dictionaries/{dictionary}",
        "served": "{axis}",
    }.items():
        path = path.replace(concrete, general)
    content = document["paths"][path][method]["responses"]["200"]["content"]
    return content["application/json"]["schema"] | {"components": document["components"]}


@pytest.mark.parametrize("path", [*GETS, *POSTS])
def test_an_answer_is_the_python_api_s_and_fits_its_schema(client, demo, openapi, axis, path):
    method, (asked, in_python) = ("get", GETS[path]) if path in GETS else ("post", POSTS[path])
    response = client.request(method, path, **{"params" if method == "get" else "json": asked})
    assert response.status_code == 200, response.text
    assert response.json() == in_python(demo, asked).to_json()
    jsonschema_rs.validate(promised(openapi, method, path), response.json())


def test_conditions_on_one_field_are_alternatives(client, demo):
    asked = {"text": "prices", "where": ["topic=metals", "topic=food"]}
    expected = demo.corpus("demo").search("prices", where={"topic": ["metals", "food"]})
    assert client.get(f"{CORPUS}/search", params=asked).json() == expected.to_json()
    assert 0 < expected.total < demo.corpus("demo").search("prices").total


def test_long_lists_come_in_parts(client, demo):
    whole = demo.vocabulary("demo").tree().to_json()["results"]
    page = client.get(f"{VOCABULARY}/tree", params={"k": 5, "offset": 3}).json()
    assert page == {"results": whole[3:8], "total": len(whole)}
    report = client.get(f"{VOCABULARY}/check", params={"k": 1}).json()
    assert [one["check"] for one in report["findings"]] == [g["check"] for g in report["summary"]]


def test_written_documents_are_in_the_next_search(client, name):
    corpus = f"/api/corpora/{name}"

    def found(text):
        hits = client.get(f"{corpus}/search", params={"text": text}).json()
        return [hit["id"] for hit in hits["results"]]

    documents = [
        {"id": "a/1", "text": "gold bars", "year": 1987},
        {"id": 2, "text": "wheat", "metadata": {"a": 1}},
    ]
    addition = {"documents": documents, "lang": "en", "vocab": ["demo"]}
    assert client.post(f"{corpus}/documents", json=addition, headers=WRITER).json()["added"] == 2
    assert found("الذهب") == ["a/1"]
    assert client.get(f"{corpus}/documents/a/1").json()["meta"] == {"year": 1987}
    assert client.get(f"{corpus}/mentions/a/1").json()["meta"] == {"year": 1987}

    change = client.put(f"{corpus}/documents/a/1", json={"text": "copper"}, headers=WRITER)
    assert change.json()["replaced"] == 1
    assert (found("gold"), found("copper")) == ([], ["a/1"])

    assert client.put(f"{corpus}/documents/", json={"text": "tin"}, headers=WRITER).is_client_error
    refused = client.post(f"{corpus}/remove", json={"ids": ["2", "3"]}, headers=WRITER)
    assert (refused.status_code, found("wheat")) == (404, ["2"])
    assert client.delete(f"{corpus}/documents/2", headers=WRITER).json()["removed"] == 1
    assert found("wheat") == []


def test_csv_keeps_formulas_as_text(client):
    asked = {"words": ["=1+1", "b", "c"], "values": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
    response = client.post("/api/cohesion", json=asked, headers={"Accept": "text/csv"})
    cells = [cell for row in csv.reader(io.StringIO(response.text)) for cell in row]
    assert response.headers["content-type"].startswith("text/csv")
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("/api/corpora/nowhere", None, 404, "no corpus named 'nowhere'"),
        (f"{CORPUS}/nearest?term=goldd", None, 404, "gold"),
        (f"{CORPUS}/search?text=gold&k=1001", None, 400, "k: Input should be less than"),
        (f"{CORPUS}/search?text=gold&limit=3", None, 400, "limit"),
        (f"{CORPUS}/search?text=gold&where=topic", None, 400, "where"),
        (f"{CORPUS}/measure?a=gold&b=iron&window=51", None, 400, "window"),
        (f"{CORPUS}/matrix", {"sets": ["gold"] * 101}, 400, "at most 100"),
        (f"{CORPUS}/search-batch", {"queries": ["gold"] * 1001}, 400, "at most 1000"),
        (f"{CORPUS}/search-batch", {"queries": ["gold"] * 101, "k": 1000}, 400, "100,000 results"),
        ("/api/nothing", None, 404, "Not Found"),
        (CORPUS, {}, 405, "Method Not Allowed"),
    ],
)
def test_errors_are_problem_documents(client, path, body, status, said):
    response = client.get(path) if body is None else client.post(path, json=body)
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert set(problem) == {"type", "title", "status", "detail"}
    assert response.status_code == problem["status"] == status
    assert said in problem["detail"]


@pytest.mark.parametrize(
    ("path", "field", "rest"),
    [
        (f"{CORPUS}/search-batch", "queries", {}),
        (f"{CORPUS}/eval/search", "qrels", JUDGED),
        (f"{CORPUS}/cohesion", "lists", {}),
        (f"{CORPUS}/extend", "values", {}),
        (f"{CORPUS}/eval/wordsim", "pairs", {}),
        (f"{VOCABULARY}/suggest-batch", "texts", {}),
        (f"{VOCABULARY}/eval/subjects", "test", {}),
        (f"{SPACE}/compare", "pairs", {"other": "demo-de", "vocab": "demo"}),
    ],
)
def test_a_text_is_never_taken_for_a_file(client, tmp_path, path, field, rest):
    (file := tmp_path / "list.txt").write_text("gold,silver,wheat\n")
    problem = client.post(path, json=rest | {field: str(file)}).json()
    assert problem["status"] == 400
    assert problem["detail"].startswith((field, "Cohesion needs at least two words"))


def test_requests_are_logged_and_counted_without_their_texts(client, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kosgraph"), "handlers", [caplog.handler])
    with caplog.at_level(logging.INFO, "kosgraph"):
        client.get(f"{CORPUS}/search", params={"text": "confidential"})
    assert f"GET {CORPUS}/search 200" in caplog.text
    assert "confidential" not in caplog.text
    counted = 'requests_total{method="GET",route="/api/corpora/{corpus}/search",status="200"}'
    assert counted in client.get("/metrics").text
    assert client.get("/health").json() == {"status": "alive"}
    assert client.get("/ready").json() == {"status": "ready"}


def test_embeddings_from_elsewhere(demo, client, name):
    path = f"/api/corpora/{name}"
    documents = [
        {"id": "a", "text": "gold", "v": [1, 0]},
        {"id": "b", "text": "rye", "v": [0, 2.5]},
    ]
    added = {"documents": documents, "space": name, "embedding": "v"}
    assert client.post(f"{path}/documents", json=added, headers=WRITER).json()["added"] == 2
    third = {"text": "oats", "v": [1, 1, 1]}
    refused = client.put(f"{path}/documents/c", json=third, headers=WRITER)
    assert refused.is_client_error
    assert "'c' has 3 numbers" in refused.text
    for asked in ({"vector": [0.1, 1]}, {"text": "gold", "vector": [0.1, 1]}):
        found = client.post(f"{path}/search", json=asked).json()
        assert found == demo.corpus(name).search(**asked).to_json()
        assert found["total"] == 2
    demo.corpus(name).drop(confirm=True)
    demo.space(name).drop(confirm=True)
