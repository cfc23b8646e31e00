"""Give each request a deadline, and cancel it when the client closes its connection."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kosgraph import deadline

_SCOPE_KEY = "kosgraph.client"


class Client:
    """The client of one request."""

    def __init__(self, receive: Receive, seconds: float) -> None:
        self.deadline = deadline.Deadline(seconds)
        # One message at a time, so that a body is read no faster than it is used.
        self._messages: asyncio.Queue[Message] = asyncio.Queue(1)
        self._listening = asyncio.create_task(self._listen(receive))

    @staticmethod
    def of(scope: Scope) -> "Client":
        client: Client = scope[_SCOPE_KEY]
        return client

    async def receive(self) -> Message:
        if self._listening.done() and self._messages.empty():
            return {"type": "http.disconnect"}
        return await self._messages.get()

    @asynccontextmanager
    async def turn(self, turns: asyncio.Lock | asyncio.Semaphore) -> AsyncIterator[None]:
        """Hold a lock or a semaphore. Raises `CancelledError` if the client leaves first."""
        acquiring = asyncio.create_task(turns.acquire())
        try:
            await asyncio.wait([acquiring, self._listening], return_when=asyncio.FIRST_COMPLETED)
            if self._listening.done():
                self.deadline.check()
            yield
        finally:
            if not acquiring.cancel():  # it has finished, so we hold the turn
                turns.release()

    def close(self) -> None:
        self._listening.cancel()

    async def _listen(self, receive: Receive) -> None:
        """A server reports a closed connection only to an application that is receiving."""
        try:
            while (message := await receive())["type"] != "http.disconnect":
                await self._messages.put(message)
        finally:
            self.deadline.cancel()
            if self._messages.empty():
                self._messages.put_nowait({"type": "http.disconnect"})


class Deadlines:
    """Middleware. The threads that do a request's work inherit its deadline."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app, self._seconds = app, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        client = scope[_SCOPE_KEY] = Client(receive, self._seconds)
        try:
            with deadline.applied(client.deadline):
                return await self._app(scope, client.receive, send)
        finally:
            client.close()
