"""Run batches of work on this machine's cores, or on a Dask cluster, through one `map`."""

import os
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice
from typing import Any, TypeVar

from kosgraph import deadline
from kosgraph.errors import InputError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_THREADS = 8
_CONNECT_SECONDS = 10


class Workers:
    def __init__(self, scheduler: str | None = None) -> None:
        self._scheduler = scheduler or os.environ.get("KOSGRAPH_DASK_SCHEDULER")
        self._client: Any = None

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield `function(shared, item)` for each item in order, working a few items ahead.

        On a cluster, `shared` is sent once to each worker, so it must contain data only, and
        `function` must be defined at module level. A single item is processed in the calling
        thread.
        """
        deadline.check()
        remaining = iter(items)
        first = list(islice(remaining, 2))
        if len(first) < 2:
            yield from (function(shared, item) for item in first)
        elif self._scheduler:
            yield from self._on_cluster(function, shared, chain(first, remaining))
        else:
            threads = min(os.cpu_count() or 1, _MAX_THREADS)
            with ThreadPoolExecutor(threads) as pool:
                # Each thread works in the caller's context, which has the request's deadline.
                futures = (
                    pool.submit(copy_context().run, function, shared, item)
                    for item in chain(first, remaining)
                )
                yield from _in_order(futures, threads)

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _on_cluster(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        client = self._connected()
        # Unlike scattered data, the result of a task is recomputed if a worker dies.
        held = client.submit(_Parcel.open, _Parcel(shared), key=f"shared-{uuid.uuid4()}")
        futures = (client.submit(_run, function, held, _Parcel(item), pure=False) for item in items)
        yield from _in_order(futures, 2 * max(sum(client.nthreads().values()), 1))

    def _connected(self) -> Any:
        if self._client is None:
            try:
                from distributed import Client
            except ImportError:
                raise InputError("A Dask scheduler needs kosgraph's `dask` extra.") from None
            try:
                self._client = Client(
                    self._scheduler, timeout=_CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise InputError(
                    f"No scheduler answers at {self._scheduler}. Check KOSGRAPH_DASK_SCHEDULER."
                ) from error
        return self._client


class _Parcel:
    """Wraps a value so that Dask neither searches it for tasks nor treats its strings as keys."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def open(self) -> Any:
        return self._content


def _run(function: Callable[[Any, Any], Result], shared: Any, item: _Parcel) -> Result:
    return function(shared, item.open())


def _in_order(futures: Iterable[Any], ahead: int) -> Iterator[Any]:
    running: deque[Any] = deque()
    for future in futures:
        deadline.check()
        running.append(future)
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
