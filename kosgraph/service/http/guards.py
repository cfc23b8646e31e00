"""What every request passes before it is routed: its host, origin, token and size."""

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

_SHARED_WITH_OTHER_ORIGINS = "/reconcile/"
_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_POLICY = (
    b"content-security-policy",
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
)
_SAFETY_HEADERS = [
    _POLICY,
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


class Guards:
    """`is_public` tells the paths that hold no data, and so need no token."""

    def __init__(self, app: ASGIApp, access: Access, is_public: Callable[[str], bool]) -> None:
        self._app, self._access, self._is_public = app, access, is_public
        self._local, self._open = is_loopback(access.host), access.open_to_read
        self._shared = CORSMiddleware(
            self._guarded,
            allow_origins=["*"],
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-Requested-With"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        return await (self._shared if _is_shared(scope) else self._guarded)(scope, receive, send)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(dict(_SAFETY_HEADERS) | dict(message["headers"])).items()]
            await send(message)

        try:
            self._check(scope)
        except HTTPException as refusal:
            await problem_of(refusal)(scope, receive, marked)
        else:
            await self._app(scope, limited, marked)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # A page whose name is made to resolve to 127.0.0.1 would otherwise count as ours.
        if self._local and not _names_loopback(host):
            detail = "The Host header names another machine. Use localhost or 127.0.0.1."
            raise HTTPException(400, detail)
        # Behind a proxy only the browser can tell whether a page is ours.
        ours = headers.get("sec-fetch-site") == "same-origin"
        if origin and not (ours or origin.partition("://")[2] == host or _is_shared(scope)):
            raise HTTPException(403, "Pages of other origins may only use /reconcile.")
        if not (self._open or self._is_public(scope["path"])):
            self._access.check_reading(headers.get("authorization", ""))
        _check_size(int(headers.get("content-length", 0)))


def _is_shared(scope: Scope) -> bool:
    path: str = scope["path"]
    return path.startswith(_SHARED_WITH_OTHER_ORIGINS)


@lru_cache(maxsize=16)
def _names_loopback(host: str) -> bool:
    parts = _HOST.fullmatch(host)
    return parts is not None and is_loopback(parts[1] or parts[2])


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"A body may have {MAX_BODY_BYTES >> 20} MiB. Send it in parts.")
