"""Process the items of a batch one language at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from kosgraph.progress import task

T = TypeVar("T")
R = TypeVar("R")


def map_by_language(
    description: str,
    items: Sequence[T],
    languages: Sequence[str],
    process: Callable[[str, list[T]], Iterable[Sequence[R]]],
) -> list[R]:
    """Return one result for each item, in the order of `items`.

    `process(language, items)` yields the results for the items of one language, in chunks of any
    size. Progress is reported under `description` after each chunk.
    """
    groups = defaultdict(list)
    for at, language in enumerate(languages):
        groups[language].append(at)
    results: dict[int, R] = {}
    with task(description, len(items)) as advance:
        for language, positions in groups.items():
            waiting = iter(positions)
            for chunk in process(language, [items[at] for at in positions]):
                results.update({next(waiting): result for result in chunk})
                advance(len(chunk))
    return [results[at] for at in range(len(items))]
