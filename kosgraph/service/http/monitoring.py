"""Health and readiness checks, Prometheus metrics, and the request log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPMethod

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest
from starlette.types import Message, Scope, Send

from kosgraph.progress import log
from kosgraph.records import Record
from kosgraph.service.http.routing import Kg, Router

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_REQUESTS = Counter("kosgraph_requests", "Requests answered.", ["method", "route", "status"])
_SECONDS = Histogram("kosgraph_request_seconds", "Time to answer.", ["route"], buckets=_BUCKETS)
_RUNNING = Gauge("kosgraph_requests_running", "Requests being answered.")
_LONGEST_PATH_LOGGED = 200

router = Router(tags=["Operation"])


class Health(Record):
    status: str


@router.get("/health", response_model=Health)
async def health() -> Health:
    """Check that the process is running, even if all of its threads are busy."""
    return Health("alive")


@router.answer("GET", "/ready")
def ready(kg: Kg) -> Health:
    """Check that Neo4j is reachable."""
    kg.graph.probe()
    return Health("ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """Get the Prometheus metrics of this process."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@contextmanager
def observed(scope: Scope, send: Send) -> Iterator[Send]:
    """Count, time and log one request. Yields the `send` to use.

    The log omits query strings and bodies, because they contain what users search for.
    """
    status, started = 500, time.perf_counter()

    async def send_and_note_status(message: Message) -> None:
        nonlocal status
        status = message.get("status", status)
        await send(message)

    try:
        with _RUNNING.track_inprogress():
            yield send_and_note_status
    finally:
        _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Labels come from fixed lists, so that no client can make the metrics grow.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(route).observe(seconds)
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    client = (scope.get("client") or "-")[0]
    path = scope["raw_path"][:_LONGEST_PATH_LOGGED].decode("ascii", "backslashreplace")
    log.info(f"{when} {client} {method} {path} {status} {seconds * 1000:.1f}ms")
