"""Give each request a deadline, and cancel it when the client closes its connection."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager

from starlette.types import Message, Receive, Scope

from kosgraph import deadline

_SCOPE_KEY = "kosgraph.client"


class Client:
    """The client of one request."""

    def __init__(self, receive: Receive, seconds: float) -> None:
        self.deadline = deadline.Deadline(seconds)
        # Buffer only one message, so that a body is not read faster than it is used.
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
    async def holding(self, lock: asyncio.Lock | asyncio.Semaphore) -> AsyncIterator[None]:
        """Hold a lock or a semaphore. Raises `CancelledError` if the client disconnects."""
        acquiring = asyncio.create_task(lock.acquire())
        try:
            await asyncio.wait([acquiring, self._listening], return_when=asyncio.FIRST_COMPLETED)
            if self._listening.done():
                self.deadline.check()
            yield
        finally:
            if not acquiring.cancel():  # the task has finished, so the lock is held
                lock.release()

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


@contextmanager
def connected(scope: Scope, receive: Receive, seconds: float) -> Iterator[Receive]:
    """Apply a request's deadline, which its threads inherit. Yields the `receive` to use."""
    client = scope[_SCOPE_KEY] = Client(receive, seconds)
    with closing(client), deadline.applied(client.deadline):
        yield client.receive
