"""Who gets in. The application is called directly, so no test opens an outside address."""

import socket

import pytest
from fastapi.testclient import TestClient

from kosgraph.service.http.access import Access
from kosgraph.service.http.app import create_app
from kosgraph.service.http.limits import MAX_BODY_BYTES

TOKEN, READ_TOKEN = "a-token-that-may-write", "a-token-that-may-read"
ELSEWHERE = "https://elsewhere.example"
SUGGEST = "/v1/projects/demo-en/suggest"
DOCUMENT = {"text": "gold", "subjects": []}
WRITES = [
    ("POST", "/api/corpora/guarded/documents", {"documents": [DOCUMENT]}),
    ("PUT", "/api/corpora/guarded/documents/1", DOCUMENT),
    ("PATCH", "/api/corpora/guarded/documents/1", {"metadata": {"views": 1}}),
    ("DELETE", "/api/corpora/demo/documents/en-01", None),
    ("POST", "/api/corpora/demo/remove", {"ids": ["en-01"]}),
    ("POST", "/v1/projects/demo:demo-en/learn", [DOCUMENT]),
]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def local(demo):
    return TestClient(create_app(demo), "http://localhost:8000")


@pytest.fixture(scope="module")
def exposed(demo):
    return TestClient(create_app(demo, Access("0.0.0.0", TOKEN, READ_TOKEN)), "http://kg.example")


@pytest.mark.parametrize(("method", "path", "body"), WRITES)
def test_writing_needs_the_token(local, exposed, demo, method, path, body):
    before = demo.corpora()
    assert local.request(method, path, json=body).status_code == 403
    assert local.request(method, path, json=body, headers=bearer("")).status_code == 403
    for headers in ({}, bearer(READ_TOKEN), bearer(TOKEN[:-1])):
        assert exposed.request(method, path, json=body, headers=headers).status_code == 401
    assert demo.corpora() == before


@pytest.mark.parametrize("path", ["/api/corpora", "/v1/projects", "/reconcile/demo", "/metrics"])
def test_off_loopback_reading_needs_a_token(exposed, path):
    for headers in ({}, bearer(""), bearer("wrong"), {"Authorization": "Basic ="}):
        refused = exposed.get(path, headers=headers)
        assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    assert exposed.get(path, headers=bearer(TOKEN)).status_code == 200
    assert exposed.get(path, auth=("anyone", READ_TOKEN)).status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs", "/explorer/main.js", "/health", "/ready"])
def test_what_holds_no_data_needs_no_token(exposed, path):
    response = exposed.get(path)
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_only_the_explorer_s_files_are_served(local):
    assert local.get("/explorer/%2e%2e/http/app.py").status_code == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200),
        ("127.0.0.1:9000", 200),
        ("[::1]:8000", 200),
        ("elsewhere.example", 400),
        ("localhost.elsewhere.example", 400),
        ("127.0.0.1.elsewhere.example:8000", 400),
        ("elsewhere.example@localhost", 400),
        ("", 400),
    ],
)
def test_on_loopback_a_foreign_host_is_refused(local, host, status):
    for path in ("/api/corpora", "/reconcile/demo"):
        assert local.get(path, headers={"Host": host}).status_code == status


def test_only_reconciliation_allows_other_origins(local):
    foreign = {"Origin": ELSEWHERE}
    preflight = foreign | {"Access-Control-Request-Method": "POST"}
    for refused in (
        local.get("/api/corpora", headers=foreign),
        local.post(SUGGEST, data={"text": "gold"}, headers=foreign),
        local.options(SUGGEST, headers=preflight),
    ):
        assert refused.status_code == 403
        assert "access-control-allow-origin" not in refused.headers
    for allowed in (
        local.get("/reconcile/demo", headers=foreign),
        local.get("/reconcile/nothing", headers=foreign),
        local.options("/reconcile/demo", headers=preflight),
    ):
        assert allowed.headers["access-control-allow-origin"] == "*"
    assert local.get("/api/corpora", headers={"Origin": "http://localhost:8000"}).is_success


def test_a_large_body_is_refused_whether_or_not_it_states_its_size(local):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        response = local.post("/api/cohesion", content=content)
        assert (response.status_code, response.json()["status"]) == (413, 413)


def test_serve_refuses_to_start_unsafely(cli, monkeypatch):
    monkeypatch.delenv("KOSGRAPH_READ_TOKEN", raising=False)
    for host in ("0.0.0.0", "::", ""):
        assert "needs a token" in cli.error("serve", "--host", host)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli.error("serve", "--port", taken.getsockname()[1])
    monkeypatch.setenv("KOSGRAPH_TOKEN", "short")
    assert "16 or more" in cli.error("serve")
