"""The corpora, vocabularies, dictionaries, spaces and axes in the graph at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kosgraph.errors import InputError, NotFoundError, listed

Kind = Literal["Corpus", "Vocabulary", "Dictionary", "Space", "Axis"]

_MAX_NAME_LENGTH = 100
_CREATED_BY = {
    "Corpus": "corpus load",
    "Vocabulary": "vocab load",
    "Dictionary": "dictionary load",
    "Space": "space load",
    "Axis": "axis create",
}


@dataclass(frozen=True)
class Link:
    """An INDEXED_BY edge from a corpus."""

    kind: Kind
    name: str
    properties: Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    """A `Corpus`, `Vocabulary`, `Dictionary`, `Space` or `Axis` node that kosgraph created.

    Every change by kosgraph increments `revision` and sets a new random `stamp`. An entry is not
    `ready` while it is being created or dropped, and queries do not see it then.
    """

    kind: Kind
    name: str
    revision: int
    stamp: str
    ready: bool
    properties: Mapping[str, Any]
    links: tuple[Link, ...]

    def indexed_by(self, kind: Kind) -> list[str]:
        return sorted(link.name for link in self.links if link.kind == kind)


@dataclass(frozen=True)
class Catalog:
    """The result of one probe. `epoch` changes whenever an outside write may concern us."""

    token: str
    epoch: str
    entries: Mapping[tuple[Kind, str], Entry]

    def all(self, kind: Kind) -> list[Entry]:
        found = (entry for entry in self.entries.values() if entry.kind == kind and entry.ready)
        return sorted(found, key=lambda entry: entry.name)

    def find(self, kind: Kind, name: str) -> Entry | None:
        entry = self.entries.get((kind, name))
        return entry if entry and entry.ready else None

    def get(self, kind: Kind, name: str) -> Entry:
        if entry := self.find(kind, name):
            return entry
        known = [entry.name for entry in self.all(kind)]
        advice = f"There is: {listed(known, 10)}." if known else ""
        advice = advice or f"Create it with `kosgraph {_CREATED_BY[kind]}`."
        raise NotFoundError(f"There is no {kind.lower()} named {name!r}. {advice}")

    def corpora_indexed_by(self, kind: Kind, name: str) -> list[str]:
        return [corpus.name for corpus in self.all("Corpus") if name in corpus.indexed_by(kind)]

    def version(self, entry: Entry) -> str:
        """A cache key that changes whenever anything under this entry may have changed."""
        return f"{self.epoch}/{entry.stamp}"


def check_name(kind: Kind, name: str) -> None:
    """Reject names with a slash or a colon, because names appear in URLs and in `vocab:label`."""
    usable = name.isprintable() and name == name.strip(" .") and not {"/", ":"} & set(name)
    if not usable or not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise InputError(
            f"{name[:120]!r} cannot name a {kind.lower()}. Use 1 to {_MAX_NAME_LENGTH} "
            "characters, with no / or : and no space or dot at either end."
        )
