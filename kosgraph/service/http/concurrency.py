"""Limit concurrent reports and writes. They wait without a thread, so queries are not blocked."""

import asyncio
import math
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

from anyio import to_thread
from fastapi import Depends, Request

from kosgraph.service.http.annif_projects import split_project_id
from kosgraph.service.http.deadlines import Client

MAX_REPORTS = 2
REPORT_TIME_FACTOR = 10
# Each writer uses up to three of the driver's 100 connections.
MAX_CORPORA_WRITTEN = 30


class ConcurrencyLimits:
    def __init__(self) -> None:
        self.reports = asyncio.Semaphore(MAX_REPORTS)
        self.corpora_written = asyncio.Semaphore(MAX_CORPORA_WRITTEN)
        self.writers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def _admit_report(request: Request) -> AsyncIterator[None]:
    client = Client.of(request.scope)
    client.deadline.seconds *= REPORT_TIME_FACTOR
    async with client.holding(request.app.state.concurrency.reports):
        yield


async def _admit_writer(request: Request) -> AsyncIterator[None]:
    """Admit one authorised writer per corpus. It may wait for a load, so it has no time limit."""
    request.app.state.access.check_writing(request.headers.get("authorization", ""))
    path, limits = request.path_params, request.app.state.concurrency
    corpus = path.get("corpus") or split_project_id(path["project_id"])[1]
    client = Client.of(request.scope)
    client.deadline.seconds = math.inf
    corpus_lock = limits.writers.setdefault(corpus, asyncio.Lock())
    async with client.holding(corpus_lock), client.holding(limits.corpora_written):
        # Waiting for a load occupies a thread, so add a thread to the pool for each writer.
        threads = to_thread.current_default_thread_limiter()
        threads.total_tokens += 1
        try:
            yield
        finally:
            threads.total_tokens -= 1


REPORT = Depends(_admit_report)
WRITE = Depends(_admit_writer)
