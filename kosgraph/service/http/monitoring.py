"""Health, readiness, Prometheus metrics, and a line in the log for each request."""

import time
from dataclasses import dataclass
from http import HTTPMethod

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kosgraph.progress import log
from kosgraph.records import Record
from kosgraph.service.http.routing import Kg, Router

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_REQUESTS = Counter("kosgraph_requests", "Requests answered.", ["method", "route", "status"])
_SECONDS = Histogram("kosgraph_request_seconds", "Time to answer.", ["route"], buckets=_BUCKETS)
_RUNNING = Gauge("kosgraph_requests_running", "Requests being answered.")
_LONGEST_PATH_LOGGED = 200

router = Router(tags=["Operation"])


@dataclass(frozen=True)
class Health(Record):
    status: str


@router.get("/health", response_model=Health)
async def health() -> Health:
    """The process is alive, however busy its threads are."""
    return Health("alive")


@router.answer("GET", "/ready")
def ready(kg: Kg) -> Health:
    """Neo4j answers."""
    kg.graph.probe()
    return Health("ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics() -> Response:
    """Prometheus metrics of this process."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


class Observed:
    """The log leaves out query strings and bodies, which hold what users search for."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status, started = 500, time.perf_counter()

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            with _RUNNING.track_inprogress():
                return await self._app(scope, receive, noting)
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
