"""A mistaken request gets the right answer, or a message that names the cause."""

import pytest
from fastapi.testclient import TestClient

from kosgraph import InputError
from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app

TOKEN = "a-token-for-these-tests"


@pytest.fixture(scope="module")
def client(demo):
    app, headers = create_app(demo, Access(token=TOKEN)), {"Authorization": f"Bearer {TOKEN}"}
    with TestClient(app, "http://localhost", headers=headers) as client:
        yield client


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
    assert "differs from the id in the path" in other_id.json()["detail"]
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
