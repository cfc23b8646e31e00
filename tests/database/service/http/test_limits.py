"""A request's work ends at its time limit or with its client, and writers take turns by corpus."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from prometheus_client import REGISTRY

from kosgraph import deadline
from kosgraph.queries.sets import documents
from kosgraph.service.http import concurrency
from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app, listen

TOKEN = "a-token-for-these-tests"
DOCUMENT = "/api/corpora/{corpus}/documents/{id:path}"


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it did not happen within a minute")


def running():
    return REGISTRY.get_sample_value("kosgraph_requests_running")


def cancelled(method, route):
    labels = {"method": method, "route": route, "status": "499"}
    return REGISTRY.get_sample_value("kosgraph_requests_total", labels) or 0


@contextmanager
def serving(kg):
    """A real server on loopback, because only that can tell that a client has gone."""
    app = create_app(kg, Access("127.0.0.1", TOKEN))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        headers = {"Authorization": f"Bearer {TOKEN}"}
        try:
            with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def send(client, method, path, body=None):
    """Send a request and return its socket, without reading the answer."""
    content = "" if body is None else json.dumps(body)
    connection = socket.create_connection(("127.0.0.1", client.base_url.port))
    connection.sendall(
        f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n".encode()
        + content.encode()
    )
    return connection


@pytest.fixture
def corpus(kg, name):
    texts = ({"id": n, "text": f"the price of the tin {n}"} for n in range(50))
    kg.corpus(name).add(texts, lang="en")
    return kg.corpus(name)


def test_the_time_limit_stops_questions_and_reports_but_not_writes(demo, corpus, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_TIME_LIMIT_SECONDS", "1e-9")
    with serving(demo) as client:
        answer = client.get(f"/api/corpora/{corpus.name}/measure?a=of+the&b=tin")
        assert (answer.status_code, answer.json()["status"]) == (504, 504)
        assert answer.headers["content-type"] == "application/problem+json"
        assert "limit of 1e-09 s" in answer.json()["detail"]
        assert "KOSGRAPH_TIME_LIMIT_SECONDS" in answer.json()["detail"]
        assert "limit of 1e-08 s" in client.get("/api/vocabularies/demo/check").json()["detail"]
        path = f"/api/corpora/{corpus.name}/documents/new"
        assert client.put(path, json={"text": "zinc", "lang": "en"}).json()["added"] == 1


def test_a_question_ends_when_its_client_hangs_up(kg, corpus, monkeypatch):
    texts_read, words_of, route = [], documents.words_of, "/api/corpora/{corpus}/measure"

    def read_until_cancelled(text):
        texts_read.append(text)
        wait_until(lambda: deadline._current.get().cancelled)
        return words_of(text)

    monkeypatch.setattr(documents, "words_of", read_until_cancelled)
    with serving(kg) as client:
        before = cancelled("GET", route)
        with send(client, "GET", f"/api/corpora/{corpus.name}/measure?a=of+the&b=the+tin"):
            wait_until(lambda: texts_read)
        wait_until(lambda: cancelled("GET", route) == before + 1)
    assert len(texts_read) == 1


def test_a_waiting_write_ends_with_its_client(kg, corpus):
    """The first waits for the lock in Neo4j, and the others for the first."""
    with serving(kg) as client:
        before, path = cancelled("PUT", DOCUMENT), f"/api/corpora/{corpus.name}/documents"
        with kg.graph.lock("Corpus", corpus.name):
            with send(client, "PUT", f"{path}/first", {"text": "zinc"}):
                wait_until(lambda: running() == 1)
                with send(client, "PUT", f"{path}/second", {"text": "zinc"}):
                    wait_until(lambda: running() == 2)
                wait_until(lambda: cancelled("PUT", DOCUMENT) == before + 1)
            wait_until(lambda: cancelled("PUT", DOCUMENT) == before + 2)
        assert client.put(f"{path}/third", json={"text": "zinc"}).json()["documents"] == 51


def test_a_write_that_has_begun_is_finished(kg, corpus, monkeypatch):
    lift, begun = deadline.lift, threading.Event()

    def lift_and_wait_until_cancelled():
        lift()
        begun.set()
        wait_until(lambda: deadline._current.get().cancelled)

    monkeypatch.setattr(deadline, "lift", lift_and_wait_until_cancelled)
    body = {"documents": [{"text": f"zinc {n}"} for n in range(300)], "lang": "en"}
    with serving(kg) as client:
        with send(client, "POST", f"/api/corpora/{corpus.name}/documents", body):
            assert begun.wait(60)
        wait_until(lambda: running() == 0)
    assert corpus.measure("zinc", "tin").size_a == 300


def test_waiting_writers_hold_up_neither_other_corpora_nor_questions(kg, corpus):
    def put(name, id_):
        body = {"text": "zinc", "lang": "en"}
        return client.put(f"/api/corpora/{name}/documents/{id_}", json=body).status_code

    held = [f"{corpus.name}-{number}" for number in range(6)]
    writes = [(name, f"new{number}") for name in held for number in range(8)]
    with serving(kg) as client, ThreadPoolExecutor(len(writes)) as pool:
        with ExitStack() as locks:
            for name in held:
                locks.enter_context(kg.graph.lock("Corpus", name))
            waiting = [pool.submit(put, *write) for write in writes]
            wait_until(lambda: running() == len(writes))
            assert put(corpus.name, "new") == 200
            assert client.get(f"/api/corpora/{corpus.name}").json()["documents"] == 51
            assert not any(write.done() for write in waiting)
        assert {write.result() for write in waiting} == {200}
    assert [kg.corpus(name).show().documents for name in held] == [8] * len(held)


def test_a_waiting_report_ends_with_its_client(demo, monkeypatch):
    monkeypatch.setattr(concurrency, "MAX_REPORTS", 0)
    route = "/api/vocabularies/{vocab}/check"
    with serving(demo) as client:
        before = cancelled("GET", route)
        with send(client, "GET", route.format(vocab="demo")):
            wait_until(lambda: running() == 1)
        wait_until(lambda: running() == 0)
    assert cancelled("GET", route) == before + 1
