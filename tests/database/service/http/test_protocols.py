"""Annif's API and reconciliation, over a real socket and with their published clients."""

import json
import shutil
from urllib.parse import parse_qs, quote, urlsplit

import httpx
import pytest
from annif_client import AnnifClient
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import peer_environment, run
from benchmarks.serving import served

TOKEN = "a-token-for-these-tests"
GOLD, WHEAT = "http://example.org/demo/gold", "http://example.org/demo/wheat"
SUGGEST = "/v1/projects/demo-en/suggest"
NAMESAKES = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://example.org/planet> a skos:Concept ; skos:prefLabel "Mercury"@en .
<http://example.org/metal?a=1&b#c> a skos:Concept ; skos:prefLabel "<script>Hg</script>"@en ;
    skos:altLabel "mercury"@en ; skos:definition "<img src=x>"@en .
"""


@pytest.fixture(scope="module")
def url(demo, tmp_path_factory):
    with served(tmp_path_factory.mktemp("serve") / "log", KOSGRAPH_TOKEN=TOKEN) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def annif(url):
    return AnnifClient(api_base=f"{url}/v1/")


def test_projects_need_no_configuration(annif, client):
    assert set(annif.api_info) == {"title", "version"}
    projects = {project["project_id"]: project for project in annif.projects}
    assert {"demo-en", "demo-ar", "demo:demo-en", "demo:demo-de"} <= set(projects)
    project = annif.get_project("demo:demo-de")
    assert project == projects["demo:demo-de"]
    assert (project["language"], project["vocab"]["vocab_id"]) == ("de", "demo")
    assert project["vocab"] in client.get("/v1/vocabs").json()["vocabs"]
    for unknown in ("demo", "demo-fr", "nothing-en", "demo:nothing-en"):
        with pytest.raises(ValueError, match="no project"):
            annif.suggest(unknown, "gold")


def test_annif_s_client_gets_the_suggester_s_answers(annif, demo):
    text = "Drought ruins the wheat harvest"
    expected = demo.suggester("demo", "demo").suggest(text, lang="en", k=3)
    found = annif.suggest("demo:demo-en", text, limit=3)
    assert found == [
        {"uri": one.uri, "label": one.label, "notation": one.notation, "score": one.score}
        for one in expected
    ]
    assert annif.suggest("demo:demo-en", text, threshold=found[1]["score"]) == found[:2]
    batch = [{"text": text, "document_id": "a"}, {"text": ""}]
    assert annif.suggest_batch("demo:demo-en", batch, limit=3) == [
        {"document_id": "a", "results": found},
        {"document_id": None, "results": []},
    ]


def test_suggest_takes_empty_and_long_texts_and_a_label_language(annif, client):
    assert annif.suggest("demo-en", "") == []
    assert annif.suggest("demo-ar", "الذهب " * 60_000)[0]["uri"] == GOLD
    response = client.post(SUGGEST, data={"text": "wheat", "language": "de", "metadata_x": "y"})
    assert response.json()["results"][0]["label"] == "Weizen"


@pytest.mark.parametrize(
    ("path", "sent", "status"),
    [
        (SUGGEST, {"data": {"limit": 3}}, 400),
        (SUGGEST, {"data": {"text": "gold", "language": "fi"}}, 400),
        (SUGGEST, {"data": {"text": "gold", "threshold": 2}}, 400),
        (SUGGEST, {"json": {"text": "gold"}}, 415),
        (f"{SUGGEST}-batch", {"json": {"documents": [{"text": "gold"}] * 33}}, 400),
    ],
)
def test_errors_have_annif_s_statuses(client, path, sent, status):
    assert client.post(path, **sent).json()["status"] == status


def test_learning_adds_to_the_project_s_corpus(url, demo, name):
    first = {"text": "shiny bars", "subjects": [GOLD]}
    demo.corpus(name).add([first], lang="en", vocab="demo")
    annif = AnnifClient(api_base=url.replace("://", f"://annif:{TOKEN}@") + "/v1/")
    lessons = [{"text": f"spelt and {w}", "subjects": [{"uri": WHEAT}]} for w in ("emmer", "durum")]
    assert annif.learn(f"demo:{name}-en", lessons).status_code == 204
    assert annif.suggest(f"demo:{name}-en", "spelt")[0]["uri"] == WHEAT


def test_every_limit_that_annif_takes(client):
    assert client.post(SUGGEST, data={"text": "gold", "limit": 0}).json() == {"results": []}
    most = client.post(SUGGEST, data={"text": "gold", "limit": 2**31 - 1}).json()["results"]
    assert most[0]["uri"] == GOLD
    batch = {"documents": [{"text": "gold", "document_id": "a"}]}
    none = client.post(f"{SUGGEST}-batch", params={"limit": 0}, json=batch)
    assert none.json() == [{"document_id": "a", "results": []}]
    assert client.post(f"{SUGGEST}-batch", json={"documents": []}).json() == []
    unknown = client.post("/v1/projects/absent-en/suggest", data={"text": "gold", "limit": 0})
    assert unknown.status_code == 404


def test_learning_accepts_documents_that_teach_nothing(client, demo, name):
    demo.corpus(name).add([{"text": "shiny bars", "subjects": [GOLD]}], lang="en", vocab="demo")
    subjects = [{"uri": WHEAT}]
    incomplete = [{"text": "rye"}, {"subjects": subjects}, {"text": " ", "subjects": subjects}]
    for documents, stored in [
        ([], 1),
        *(([one], 1) for one in incomplete),
        ([{"text": "about nothing", "subjects": []}], 2),
        ([*incomplete, {"text": "spelt", "subjects": subjects}], 3),
    ]:
        path, token = f"/v1/projects/demo:{name}-en/learn", {"Authorization": f"Bearer {TOKEN}"}
        response = client.post(path, json=documents, headers=token)
        assert (response.status_code, demo.corpus(name).show().documents) == (204, stored)


def test_a_huge_mapping_is_refused_for_its_length_alone(client):
    queries = {str(number): None for number in range(5000)}
    body = {"queries": queries, "qrels": {"q": {"d": 1}}}
    detail = client.post("/api/corpora/demo/eval/search", json=body).json()["detail"]
    assert (
        detail == "queries: Dictionary should have at most 1000 items after validation, not 5000."
    )


def test_language_detection(annif):
    found = annif.detect_language("Der Preis für Brot ist wieder gestiegen.", ["en", "de"])
    assert found["results"][0]["language"] == "de"
    assert {one["language"] for one in found["results"]} == {"en", "de", None}


def reconciled(client, vocab, cells, **parameters):
    response = client.post(
        f"/reconcile/{vocab}", data={"queries": json.dumps(cells)}, params=parameters
    )
    return {key: answer["result"] for key, answer in response.json().items()}


def test_a_column_is_matched_in_any_language(client):
    texts = {"ar": "ذهب", "de": "WEIZEN", "uri": GOLD, "typo": "wheet", "none": "zzz", "empty": ""}
    cells = {key: {"query": text, "limit": 1} for key, text in texts.items()}
    found = reconciled(client, "demo", cells, lang="es")
    assert {key: [(c["name"], c["match"]) for c in some] for key, some in found.items()} == {
        "ar": [("oro", True)],
        "de": [("trigo", True)],
        "uri": [("oro", True)],
        "typo": [("trigo", False)],
        "none": [],
        "empty": [],
    }
    by_get = client.get("/reconcile/demo", params={"queries": json.dumps(cells), "lang": "es"})
    assert by_get.json()["ar"]["result"] == found["ar"]


def test_the_manifest_s_addresses_work(client):
    manifest = client.get("/reconcile/demo", params={"lang": "de"}).json()
    assert manifest["versions"] == ["0.2"]
    suggest = manifest["suggest"]["entity"]
    completed = client.get(f"{suggest['service_url']}{suggest['service_path']}&prefix=whe")
    assert completed.json()["result"][0] == {
        "id": WHEAT,
        "name": "Weizen",
        "description": "wheat (en)",
    }
    preview = client.get(manifest["preview"]["url"].replace("{{id}}", WHEAT))
    assert "Weizen" in preview.text
    assert "frame-ancestors" not in preview.headers["content-security-policy"]
    assert client.get(manifest["view"]["url"].replace("{{id}}", WHEAT)).is_success


AWKWARD_URIS = {
    "whole": "http://example.org/terms",
    "part": "http://example.org/terms#part",
    "only fragment": "http://example.org/other#Käse",
    "query": "http://example.org/term?a=1+2&lang=fr",
    "escaped": "http://example.org/a%20b#c%2Fd",
}


@pytest.mark.parametrize(
    "fill",
    [
        "([template, id]) => encodeURI(template.replace('{{id}}', id))",
        "([template, id]) => template.replace('{{id}}', encodeURIComponent(id))",
    ],
    ids=["as OpenRefine does", "as the specification says"],
)
def test_previews_and_links_reach_any_concept(client, demo, name, tmp_path, fill):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no Chromium on PATH")
    rows = "".join(f"<{uri}>\t{label}\n" for label, uri in AWKWARD_URIS.items())
    (file := tmp_path / "awkward.tsv").write_text(rows, "utf-8")
    vocab = f"{name} Wörter & 5%"
    demo.vocabulary(vocab).load(file, lang="en")
    manifest = client.get(f"/reconcile/{quote(vocab)}", params={"lang": "en"}).json()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page = browser.new_page()
        for label, uri in AWKWARD_URIS.items():
            page.goto("about:blank")
            page.goto(page.evaluate(fill, [manifest["preview"]["url"], uri]), wait_until="commit")
            expect(page.locator("h2")).to_have_text(label, timeout=30_000)
            page.goto(page.evaluate(fill, [manifest["view"]["url"], uri]), wait_until="commit")
            page.wait_for_url("**/concepts?*")
            shown = parse_qs(urlsplit(page.url).query)
            assert shown == {"vocab": [vocab], "lang": ["en"], "concept": [uri]}
    demo.vocabulary(vocab).drop(confirm=True)


def test_a_shared_label_is_no_match_and_previews_keep_text(client, demo, name, tmp_path):
    (file := tmp_path / "namesakes.ttl").write_text(NAMESAKES)
    demo.vocabulary(name).load(file)
    (only,) = reconciled(client, name, {"q": {"query": "mercury", "limit": 1}})["q"]
    assert (only["score"], only["match"]) == (100, False)
    asked = {"id": "http://example.org/metal?a=1&b#c"}
    page = client.get(f"/reconcile/{name}/preview", params=asked).text
    assert "&lt;script&gt;Hg" in page
    assert "<script" not in page
    assert "<img" not in page


@pytest.mark.parametrize(
    ("queries", "status"),
    [
        ("{", 400),
        ('["gold"]', 400),
        ('{"q": {"query": "gold", "limit": 101}}', 400),
        (json.dumps({str(n): {"query": "gold"} for n in range(101)}), 413),
    ],
    ids=["broken", "list", "limit", "batch"],
)
def test_bad_batches_are_refused(client, queries, status):
    assert client.post("/reconcile/demo", data={"queries": queries}).json()["status"] == status


RECONCILER = """
import sys
import pandas
from reconciler import reconcile
found = reconcile(pandas.Series(["ذهب", "Weizen"]), reconciliation_endpoint=sys.argv[1])
print(*found["id"])
"""


@pytest.mark.slow
def test_a_published_reconciliation_client(url):
    python = peer_environment("reconciler", "reconciler==0.2.2") / "python"
    assert run(python, "-c", RECONCILER, f"{url}/reconcile/demo").split() == [GOLD, WHEAT]
