"""Reports and writes wait for their turn without a thread, so that quick questions find one."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from anyio import to_thread

from kosgraph.service.http.clients import Client

REPORTS_AT_ONCE = 2
TIMES_LONGER_FOR_A_REPORT = 10
# Each writer uses up to three of the driver's 100 connections.
CORPORA_WRITTEN_AT_ONCE = 30


class Turns:
    def __init__(self) -> None:
        self._reports = asyncio.Semaphore(REPORTS_AT_ONCE)
        self._corpora_written = asyncio.Semaphore(CORPORA_WRITTEN_AT_ONCE)
        self._writers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def report(self, client: Client) -> AsyncIterator[None]:
        client.deadline.seconds *= TIMES_LONGER_FOR_A_REPORT
        async with client.turn(self._reports):
            yield

    @asynccontextmanager
    async def write(self, client: Client, corpus: str) -> AsyncIterator[None]:
        """One writer of a corpus at a time. It may wait for a load, so it has no time limit."""
        client.deadline.seconds = math.inf
        own_corpus = self._writers.setdefault(corpus, asyncio.Lock())
        async with client.turn(own_corpus), client.turn(self._corpora_written):
            # That wait happens in a thread, so each writer adds one to those of the questions.
            threads = to_thread.current_default_thread_limiter()
            threads.total_tokens += 1
            try:
                yield
            finally:
                threads.total_tokens -= 1
