"""The names under which values are cached."""

import hashlib
import json
from typing import NamedTuple, TypeAlias

# A corpus, vocabulary, dictionary, space or axis: its kind and its name.
Source: TypeAlias = tuple[str, str]


class Key(NamedTuple):
    """What a value is derived from (`Corpus`, `news`) and what it is (`snapshot`).

    `also` names its other sources. The value is removed when any of its sources is dropped.
    """

    kind: str
    name: str
    what: str
    also: tuple[Source, ...] = ()

    @property
    def sources(self) -> list[Source]:
        """An empty name stands for no source."""
        return [source for source in ((self.kind, self.name), *self.also) if source[1]]


def digest(*parts: object) -> str:
    """A short fingerprint of JSON values."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()
