"""Turn a function that returns a `Record` into a route with a JSON or CSV response."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from pydantic_core import to_json

from kosgraph.records import Record
from kosgraph.service.api.connection import Connection
from kosgraph.service.http.deadlines import Client
from kosgraph.service.http.schemas import json_type

F = TypeVar("F", bound=Callable[..., Any])

_CSV = "text/csv"


async def _connection(request: Request) -> Connection:
    kg: Connection = request.app.state.kg
    return kg


Kg = Annotated[Connection, Depends(_connection)]


class Router(APIRouter):
    def answer(
        self, method: str, path: str, *dependencies: Any, body: dict[str, Any] | None = None
    ) -> Callable[[F], F]:
        """Register an endpoint. Its return type is the response's schema; None means 204.

        `body` is the OpenAPI content of a request body that the endpoint parses itself.
        """

        def register(endpoint: F) -> F:
            signature = inspect.signature(endpoint)
            returned = signature.return_annotation
            has_csv = hasattr(returned, "to_csv")

            @wraps(endpoint)
            def respond(_request: Request, **values: Any) -> Response:
                # Uploading the body and waiting in a queue do not count towards the time limit.
                Client.of(_request.scope).deadline.restart()
                result = endpoint(**values)
                if has_csv and _request.headers.get("accept", "").startswith(_CSV):
                    return _as_csv(result)
                return Response(status_code=204) if result is None else _as_json(result)

            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
            request = inspect.Parameter("_request", kind, annotation=Request)
            parameters = [request, *signature.parameters.values()]
            vars(respond)["__signature__"] = signature.replace(parameters=parameters)
            self.add_api_route(
                path,
                respond,
                methods=[method],
                dependencies=dependencies,
                status_code=204 if returned is None else 200,
                response_model=json_type(returned),
                responses={200: {"content": {_CSV: {}}}} if has_csv else None,
                openapi_extra=body and {"requestBody": {"required": True, "content": body}},
            )
            return endpoint

        return register


def _as_json(result: object) -> Response:
    value = result.to_json() if isinstance(result, Record) else result
    return Response(to_json(value, inf_nan_mode="null"), media_type="application/json")


def _as_csv(result: Any) -> Response:
    with TemporaryDirectory() as folder:
        result.to_csv(file := Path(folder, "answer.csv"))
        return Response(file.read_bytes(), media_type=_CSV)
