"""Cut a stream of work into transactions."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_DOCUMENTS_A_TRANSACTION = 5000
_CHARACTERS_A_TRANSACTION = 600_000


def transactions(documents: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """Batches of some 60,000 edges, however long the documents are."""
    batch: list[T] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += length(document)
        if len(batch) == _DOCUMENTS_A_TRANSACTION or characters >= _CHARACTERS_A_TRANSACTION:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
