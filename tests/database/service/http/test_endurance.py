"""The service under generated requests, many clients, and a Neo4j that goes away."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import kosgraph
from benchmarks.harness import run
from benchmarks.serving import served

pytestmark = pytest.mark.slow

TOKEN = "a-token-for-these-tests"
CLIENTS, SECONDS = 32, 60
# Real names, so that generated requests get past the first look-up.
SCHEMATHESIS = """
[dictionaries.corpora]
values = ["demo"]
[dictionaries.words]
values = ["gold", "wheat", "demo:prices", "below(demo:metals) - iron", "الذهب"]

[parameters]
"path.corpus" = "demo"
"path.vocab" = "demo"
"path.space" = "demo-en"
"path.project_id" = "demo:demo-en"
"query.corpus" = { dictionary = "corpora", probability = 0.9 }
"query.vocab" = { dictionary = "corpora", probability = 0.9 }
"body.corpus" = { dictionary = "corpora", probability = 0.9 }
"body.vocab" = { dictionary = "corpora", probability = 0.9 }
"query.a" = { dictionary = "words", probability = 0.7 }
"query.b" = { dictionary = "words", probability = 0.7 }
"query.term" = { dictionary = "words", probability = 0.7 }
"body.sets[*]" = { dictionary = "words", probability = 0.9 }
"body.words[*]" = { dictionary = "words", probability = 0.9 }
"""


def client_of(url):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False, verify=False)


def test_schemathesis_finds_no_server_error(second_home, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_HOME", str(second_home))
    monkeypatch.delenv("KOSGRAPH_NEO4J_URI", raising=False)
    run(sys.executable, "-m", "kosgraph", "demo")
    (tmp_path / "schemathesis.toml").write_text(SCHEMATHESIS)
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    with served(tmp_path / "log", KOSGRAPH_TOKEN=TOKEN) as url:
        options = f"--phases examples,fuzzing -n 20 --seed 1 -c {checks}".split()
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
        command += ["-H", f"Authorization: Bearer {TOKEN}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:]
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_many_clients_of_two_services_get_no_error_and_nothing_stale(demo, name, tmp_path):
    """A loader adds numbered batches. No answer may lack one that was acknowledged before."""
    corpus, path, size = demo.corpus(name), f"/api/corpora/{name}", 200
    loaded = 0

    def load_next():
        nonlocal loaded
        numbers = range(loaded, loaded + size)
        documents = [{"id": n, "text": f"gold batch n{n}", "subjects": ["gold"]} for n in numbers]
        corpus.add(documents, lang="en", vocab="demo")
        loaded += size

    def load():
        while time.monotonic() < deadline:
            load_next()

    def ask(number):
        with client_of(urls[number % 2]) as one, client_of(urls[1 - number % 2]) as other:

            def answer(method, url, client=one, **sent):
                return client.request(method, url, **sent).raise_for_status().json()

            def found(text):
                hits = answer("GET", f"{path}/search", params={"text": text})["results"]
                return [hit["id"] for hit in hits]

            turn = 0
            while time.monotonic() < deadline:
                turn += 1
                least = loaded
                assert str(least - 1) in found(f"n{least - 1}")
                pair = {"a": "batch", "b": "demo:gold"}
                assert answer("GET", f"{path}/measure", params=pair)["shared"] >= least
                asked = {"text": "gold", "corpus": name, "lang": "en"}
                suggested = answer("POST", "/api/vocabularies/demo/suggest", json=asked)
                assert suggested["learned_from"] >= least
                if number < 2:
                    id_ = f"own{number}x{turn}"
                    answer("PUT", f"{path}/documents/{id_}", other, json={"text": id_})
                    assert id_ in found(id_)
                    answer("DELETE", f"{path}/documents/{id_}", other)
                    assert id_ not in found(id_)
            return turn

    load_next()
    with (
        served(tmp_path / "first", KOSGRAPH_TOKEN=TOKEN) as first,
        served(tmp_path / "second", KOSGRAPH_TOKEN=TOKEN) as second,
        ThreadPoolExecutor(CLIENTS + 1) as threads,
    ):
        urls, deadline = (first, second), time.monotonic() + SECONDS
        loading = threads.submit(load)
        turns = list(threads.map(ask, range(CLIENTS)))
        loading.result()
    assert min(turns) > 0
    assert loaded > 2 * size
    corpus.drop(confirm=True)


def test_the_service_recovers_after_neo4j_restarts(second_home, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_HOME", str(second_home))
    monkeypatch.delenv("KOSGRAPH_NEO4J_URI", raising=False)
    database = kosgraph.Database()
    with kosgraph.connect() as kg:
        kg.corpus("kept").add(["gold"], lang="en")
        address = kg.graph.address
    outside = {"KOSGRAPH_NEO4J_URI": address.uri, "KOSGRAPH_NEO4J_PASSWORD": address.password}
    search = "/api/corpora/kept/search?text=gold"
    with (
        served(tmp_path / "owner") as owner_url,
        served(tmp_path / "guest", **outside) as guest_url,
        client_of(owner_url) as owner,
        client_of(guest_url) as guest,
    ):
        before = guest.get(search).json()
        assert owner.get(search).json() == before
        database.stop()
        assert guest.get("/health").status_code == 200
        for path in ("/ready", search):
            problem = guest.get(path).json()
            assert problem["status"] == 503
            assert address.uri not in problem["detail"]
        assert owner.get(search).json() == before  # it starts its private server again
        assert guest.get(search).json() == before
        assert guest.get("/ready").status_code == 200
