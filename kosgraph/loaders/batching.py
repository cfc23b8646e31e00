"""Split a stream of work into transactions, and overlap them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from threading import Event
from typing import Self, TypeVar

from kosgraph.graph.connection import Graph
from kosgraph.graph.locks import writer_threads
from kosgraph.graph.transaction import Transaction

T = TypeVar("T")

_DOCUMENTS_A_TRANSACTION = 5000
_CHARACTERS_A_TRANSACTION = 600_000


def transactions(documents: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """Split documents into batches of about 60,000 edges, whatever their length."""
    shortest = _CHARACTERS_A_TRANSACTION // _DOCUMENTS_A_TRANSACTION
    return by_weight(documents, lambda one: max(length(one), shortest), _CHARACTERS_A_TRANSACTION)


def by_weight(items: Iterable[T], weight: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Batches that weigh up to `limit`. An item that weighs more is a batch of its own."""
    batch: list[T] = []
    total = 0
    for item in items:
        total += (own := weight(item))
        if batch and total > limit:
            yield batch
            batch, total = [], own
        batch.append(item)
    if batch:
        yield batch


class Writer:
    """Runs each transaction's statements while the previous transaction commits."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._threads = writer_threads(2)
        self._committing: Future[None] | None = None

    def write(self, work: Callable[[Transaction], None], *, alone: bool = False) -> None:
        """Queue a transaction. Work that deletes unused nodes runs `alone`, after all commits."""
        ran = Event()

        def run(tx: Transaction) -> None:
            work(tx)
            ran.set()

        if alone:
            self._finish()
        writing = self._threads.submit(self._graph.write, run)
        writing.add_done_callback(lambda _: ran.set())
        ran.wait()
        self._finish()
        self._committing = writing
        if alone or writing.done():
            self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._threads.shutdown()
        if not failure:
            self._finish()

    def _finish(self) -> None:
        if self._committing:
            self._committing.result()
