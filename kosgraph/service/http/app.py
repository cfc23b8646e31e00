"""Assemble and run the HTTP service."""

import mimetypes
import socket
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from kosgraph.errors import InputError
from kosgraph.progress import log
from kosgraph.service.api.connection import Connection
from kosgraph.service.http import (
    annif,
    corpora,
    dictionaries,
    monitoring,
    problems,
    reconciliation,
    sets,
    spaces,
    suggestions,
    vocabularies,
)
from kosgraph.service.http.access import Access
from kosgraph.service.http.concurrency import ConcurrencyLimits
from kosgraph.service.http.deadlines import connected
from kosgraph.service.http.guards import Guards
from kosgraph.service.http.limits import MAX_BODY_BYTES
from kosgraph.settings import positive_number

_DEFAULT_TIME_LIMIT = 60
_EXPLORER = Path(__file__).parent.parent / "explorer"
_VIEWS = ("/", "/concepts", "/document", "/compare", "/cohesion", "/text", "/reports", "/docs")
_PUBLIC = {*_VIEWS, "/health", "/ready", "/openapi.json"}
_PARTS = (
    corpora,
    suggestions,
    vocabularies,
    dictionaries,
    sets,
    spaces,
    annif,
    reconciliation,
    monitoring,
)
_SHUTDOWN_SECONDS = 20
# Longer than the keep-alive time of proxies and clients, so that they close connections first.
_KEEP_ALIVE_SECONDS = 75


def create_app(kg: Connection, access: Access | None = None) -> ASGIApp:
    """Return the service as an ASGI application. By default it is read-only and local."""
    access = access or Access()
    app = FastAPI(
        title="kosgraph",
        version=version("kosgraph"),
        description=f"Errors follow RFC 9457. The body size limit is {MAX_BODY_BYTES >> 20} MiB.",
        form_limits={"max_part_size": MAX_BODY_BYTES, "max_files": 0},
        docs_url=None,
        redoc_url=None,
        responses=problems.DOCUMENTED,
        exception_handlers=problems.HANDLERS,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.kg, app.state.access = kg, access
    app.state.concurrency = ConcurrencyLimits()
    for part in _PARTS:
        app.include_router(part.router)
    for view in _VIEWS:
        app.add_route(view, _explorer_page, include_in_schema=False)
    # Windows' registry often calls scripts plain text, which browsers then refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/explorer", StaticFiles(directory=_EXPLORER))
    _document_token(app.openapi())
    seconds = positive_number("KOSGRAPH_TIME_LIMIT_SECONDS") or _DEFAULT_TIME_LIMIT
    guarded = Guards(app, access, _is_public)

    async def service(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        with monitoring.observed(scope, send) as reply, connected(scope, receive, seconds) as read:
            return await guarded(scope, read, reply)

    return service


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        ) from error


def run(kg: Connection, access: Access, listener: socket.socket) -> None:
    """Serve requests until the process is interrupted."""
    config = uvicorn.Config(
        create_app(kg, access),
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    host, port = listener.getsockname()[:2]
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    writing = "Writing needs the token." if access.token else "It is read-only."
    log.info(f"The explorer is at {url}/ and the API at {url}/docs. {writing}")
    uvicorn.Server(config).run([listener])


async def _explorer_page(_: object) -> FileResponse:
    return FileResponse(_EXPLORER / "index.html")


def _is_public(path: str) -> bool:
    return path in _PUBLIC or path.startswith("/explorer/")


def _document_token(openapi: dict[str, Any]) -> None:
    """The guards check the token before routing, so FastAPI cannot document it by itself."""
    openapi["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    openapi["security"] = [{}, {"token": []}]
