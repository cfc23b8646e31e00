"""A cache for a function that is called once for each word of a corpus."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MAX_SIZE = 1 << 17


class WordCache(dict[str, T]):
    """Starts again when it is full. A hit costs far less than in `lru_cache`, which keeps order."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _MAX_SIZE:
            self.clear()
        self[word] = value = self._function(word)
        return value
