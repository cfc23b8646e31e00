"""Check each request's host, origin, token and size before it is routed."""

import re
from collections.abc import Callable
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kosgraph.service.http.access import Access, is_loopback
from kosgraph.service.http.limits import MAX_BODY_BYTES
from kosgraph.service.http.problems import problem_of

_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_SECURITY_HEADERS = {
    b"content-security-policy": b"default-src 'none'; script-src 'self'; style-src 'self'; "
    b"img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
    b"frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cache-control": b"no-cache",
}


class Guards:
    """Middleware. `is_public` identifies the paths that expose no data and need no token."""

    def __init__(self, app: ASGIApp, access: Access, is_public: Callable[[str], bool]) -> None:
        self._app, self._access, self._is_public = app, access, is_public
        self._local, self._open = is_loopback(access.host), access.open_to_read
        self._with_cors = CORSMiddleware(
            self._guarded,
            allow_origins=["*"],
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-Requested-With"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._with_cors if _allows_cors(scope) else self._guarded)(scope, receive, send)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(_SECURITY_HEADERS | dict(message["headers"])).items()]
            await send(message)

        try:
            self._check(scope)
        except HTTPException as refusal:
            await problem_of(refusal)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive_limited, send_with_headers)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # Prevent DNS rebinding, in which another site's name resolves to 127.0.0.1.
        if self._local and not _is_local_host(host):
            detail = "The Host header names another machine. Use localhost or 127.0.0.1."
            raise HTTPException(400, detail)
        # Behind a proxy, only the browser knows whether the page has our origin.
        trusted = headers.get("sec-fetch-site") == "same-origin" or _allows_cors(scope)
        if origin and not (trusted or origin.partition("://")[2] == host):
            raise HTTPException(403, "Pages from other origins may only use /reconcile.")
        if not (self._open or self._is_public(scope["path"])):
            self._access.check_reading(headers.get("authorization", ""))
        _check_size(int(headers.get("content-length", 0)))


def _allows_cors(scope: Scope) -> bool:
    return str(scope["path"]).startswith("/reconcile/")


@lru_cache(maxsize=16)
def _is_local_host(host: str) -> bool:
    parts = _HOST.fullmatch(host)
    return parts is not None and is_loopback(parts[1] or parts[2])


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"The body exceeds {MAX_BODY_BYTES >> 20} MiB. Send it in parts.")
