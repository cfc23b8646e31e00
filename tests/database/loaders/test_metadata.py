"""Metadata keeps its types, and can change without its document."""

import json

import pytest
from fastapi.testclient import TestClient

from kosgraph import InputError, NotFoundError
from kosgraph.indexing import migration
from kosgraph.loaders.corpus import writing
from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app

METADATA = {
    "author": {"Name": "Ada", "born": None, "tags": []},
    "big": 2**70,
    "flag": False,
    "looks_nested": '{"a": 1}',
    "mixed": [1, "a", 2.5, True, None],
    "ratio": 1.0,
    "rows": [{"a": [1]}],
    "years": [1987, 1988],
    "zero": 0,
}
GOLD = {"id": "a", "text": "The price of gold rose again in London.", "views": 1, "tag": {"a": 1}}


def same(a, b):
    return json.dumps(a, sort_keys=True) == json.dumps(b, sort_keys=True)


def node(kg, name):
    return kg.graph.read("MATCH (d:Document {corpus: $c}) RETURN properties(d)", c=name)[0][0]


@pytest.fixture
def client(kg):
    token = "a-token-for-the-metadata-tests"
    app, headers = create_app(kg, Access(token=token)), {"Authorization": f"Bearer {token}"}
    with TestClient(app, "http://localhost", headers=headers) as client:
        yield client


def test_types_survive_every_way_in_and_out(kg, name, client, tmp_path):
    corpus, path = kg.corpus(name), f"/api/corpora/{name}"
    client.put(f"{path}/documents/a", json={"text": "gold", **METADATA}).raise_for_status()
    assert same(corpus.document("a").meta, METADATA)
    assert same(client.get(f"{path}/documents/a").json()["meta"], METADATA)
    asked = {"where": {"author.name": "Ada", "years": {">": 1987}, "big": 2**70}, "facet": "years"}
    found = client.post(f"{path}/search", json=asked).json()
    assert found == corpus.search(**asked).to_json()
    assert found == client.get(f"{path}/search?where=years>1987&facet=years").json()
    refused = client.post(f"{path}/search", json={"where": {"years": {"gte": 1}}})
    assert (refused.status_code, "operators >=" in refused.text) == (400, True)
    assert same(found["results"][0]["metadata"], METADATA)
    corpus.export(tmp_path / "out.jsonl")
    assert same(json.loads((tmp_path / "out.jsonl").read_text())["meta"], METADATA)
    stored = node(kg, name)
    assert (stored["meta_years"], stored["meta_rows"]) == ([1987, 1988], '[{"a": [1]}]')


@pytest.mark.parametrize(
    ("before", "after"), [("7", 7), ({"a": 1}, '{"a": 1}'), (str(2**70), 2**70)]
)
def test_a_change_of_type_is_a_change_that_keeps_the_default_id(kg, name, before, after):
    corpus = kg.corpus(name)
    corpus.add([{"text": "gold", "x": before}], lang="en")
    assert corpus.add([{"text": "gold", "x": after}], lang="en").replaced == 1
    assert [hit.metadata for hit in corpus.search()] == [{"x": after}]


def test_nested_values_of_format_1(kg, name):
    """The id and the properties are those that 0.1.0 wrote for this document."""
    corpus, id_ = kg.corpus(name), "925277d429bc23de460c"
    given = {"text": "gold", "n": 2, "note": "[1,2]", "who": {"é": [1]}, "years": [1987, 1988]}
    corpus.add([given], lang="en")
    fresh = node(kg, name)
    kg.graph.execute(
        """MATCH (d:Document {corpus: $c, id: $id}) REMOVE d.source_fields, d.json_fields
           SET d.digest = $id, d.meta_years = '[1987, 1988]'""",
        c=name,
        id=id_,
    )
    catalog = kg.graph.probe()
    migration._upgrade_corpus(kg.graph, catalog, catalog.get("Corpus", name))
    assert node(kg, name) == fresh
    assert fresh["id"] == id_
    assert corpus.add([given], lang="en").unchanged == 1


@pytest.mark.parametrize("lang", ["en", None])
def test_an_update_equals_a_load_with_the_new_metadata(kg, name, lang, monkeypatch):
    corpus, changed = kg.corpus(name), GOLD | {"views": 2, "tag": None, "by": [{"n": 1}]}
    corpus.add([GOLD], lang=lang)
    assert corpus.search(where=["views>1"]).total == 0
    with monkeypatch.context() as patch:
        patch.delattr(writing, "analyse")
        assert corpus.update("a", {"Views": 2, "tag": None, "by": [{"n": 1}]}).replaced == 1
    assert corpus.update("a", {"views": 2}).unchanged == 1
    assert corpus.search(where=["views>1", "by.n=1"]).total == 1
    updated = node(kg, name)
    assert corpus.add([changed], lang=lang).unchanged == 1
    assert corpus.add([GOLD], lang=lang).replaced == 1
    assert corpus.document("a").meta == {"views": 1, "tag": {"a": 1}}
    corpus.add([changed], lang=lang)
    assert node(kg, name) == updated


def test_an_update_beside_edits_in_cypher(kg, name, save):
    corpus, file = kg.corpus(name), save("gold.jsonl", json.dumps(GOLD))
    corpus.load(file)
    edit = "MATCH (d:Document {corpus: $c}) SET d.meta_shelf = 'B2', d.meta_tag = 'no JSON'"
    kg.graph.execute(edit, c=name)
    corpus.update("a", {"views": 2})
    assert corpus.document("a").meta == {"shelf": "B2", "tag": "no JSON", "views": 2}
    assert corpus.load(file).replaced == 1
    assert corpus.document("a").meta == {"shelf": "B2", "tag": {"a": 1}, "views": 1}


def test_values_that_only_cypher_can_write(kg, name, cli):
    kg.corpus(name).add([GOLD], lang="en")
    values = "d.meta_seen = datetime('2024-01-31T10:00+01:00'), d.meta_views = 0.0 / 0.0"
    kg.cypher(f"MATCH (d:Document {{corpus: '{name}'}}) SET {values}", write=True)
    (hit,) = cli.json("search", "--corpus", name, "--where", "seen=2024-01-31T09:00Z")["results"]
    assert list(hit["metadata"]) == ["seen", "tag"]


@pytest.mark.parametrize("depth", [150, 400])
def test_metadata_that_nests_too_deeply(name, client, depth):
    body = {"text": "gold", "deep": json.loads("[" * depth + "1" + "]" * depth)}
    assert client.put(f"/api/corpora/{name}/documents/a", json=body).status_code == 400


def test_updates_and_removals_can_be_replayed(kg, name, client, cli):
    corpus, path = kg.corpus(name), f"/api/corpora/{name}"
    corpus.add([GOLD, GOLD | {"id": "b"}], lang="en")
    assert client.patch(f"{path}/documents/a", json={"metadata": {"views": [3]}}).json()["replaced"]
    assert cli.json("corpus", "update", name, "a", '{"views": [3]}')["unchanged"] == 1
    assert "not JSON" in cli.error("corpus", "update", name, "a", "views=3")
    for bad in ({"title": "New"}, {"lang": "de"}, {"x": "\ud83d"}, ["views"]):
        with pytest.raises(InputError):
            corpus.update("a", bad)
    with pytest.raises(NotFoundError):
        corpus.update("gone", {"views": 1})
    gone = {"ids": ["a", "gone"], "missing_ok": True}
    assert [client.post(f"{path}/remove", json=gone).json()["removed"] for _ in "12"] == [1, 0]
    assert client.delete(f"{path}/documents/a").status_code == 404
    assert client.delete(f"{path}/documents/a?missing_ok=true").json()["removed"] == 0
    assert cli.json("corpus", "remove", name, "a", "b", "--missing-ok")["removed"] == 1
