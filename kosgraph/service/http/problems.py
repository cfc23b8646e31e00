"""Convert every error to a problem document (RFC 9457)."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from kosgraph.errors import (
    CancelledError,
    DatabaseError,
    KosgraphError,
    NotFoundError,
    TimeLimitError,
    listed,
)
from kosgraph.progress import log

_MEDIA_TYPE = "application/problem+json"
_MAX_DETAIL = 2000
# No client sees this status. It is for the log and the metrics.
_CLIENT_CLOSED_REQUEST = 499


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str


_CONTENT = {_MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request was rejected. Nothing was changed.", "content": _CONTENT},
    503: {"description": "Neo4j cannot be reached. Try again.", "content": _CONTENT},
    504: {"description": "The request reached its time limit.", "content": _CONTENT},
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    title = HTTPStatus(status).phrase
    shown = Problem(type="about:blank", title=title, status=status, detail=detail[:_MAX_DETAIL])
    return Response(json.dumps(vars(shown)), status, headers, _MEDIA_TYPE)


def problem_of(error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(400, f"{listed([_describe(one) for one in error.errors()], 3)}.")
        case DatabaseError():
            # The message contains the database's address and user, so it is only logged.
            log.error(str(error))
            detail = "The database is not available. Try again; the service's log has the cause."
            return problem(503, detail, {"Retry-After": "2"})
        case TimeLimitError():
            advice = (
                "Send a smaller request, or use the command line, which has no limit. "
                "KOSGRAPH_TIME_LIMIT_SECONDS sets the service's limit."
            )
            return problem(504, f"{error} {advice}")
        case CancelledError():
            return Response(status_code=_CLIENT_CLOSED_REQUEST)
        case KosgraphError():
            return problem(404 if isinstance(error, NotFoundError) else 400, str(error))
    return problem(500, "The service failed. Its log has the cause.")


@contextmanager
def as_bad_request(part: str) -> Iterator[None]:
    """Report an endpoint's own validation of a request part as FastAPI would report it."""
    try:
        yield
    except ValidationError as error:
        errors = [{**one, "loc": (part, *one["loc"])} for one in error.errors()]
        raise RequestValidationError(errors) from None


async def _handle(_: Request, error: Exception) -> Response:
    return problem_of(error)


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (HTTPException, RequestValidationError, KosgraphError, Exception), _handle
)


def _describe(error: Mapping[str, Any]) -> str:
    if isinstance(error.get("input"), bytes):
        return "body: send JSON with the header `Content-Type: application/json`"
    # A step such as `list[str]` names the branch of a union that was tried.
    part, *path = (step for step in error["loc"] if "[" not in str(step))
    place = part if error["type"] == "json_invalid" or not path else ".".join(map(str, path))
    return f"{place[:100]}: {error['msg']}"
