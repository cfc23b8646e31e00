"""One transaction, and the bookkeeping that lets readers see what it changed."""

from collections.abc import Mapping, Sequence
from typing import Any

import neo4j

from kosgraph.graph.catalog import Kind, check_name
from kosgraph.graph.census import Growth

# A snapshot that is more changes behind than this is read again in full.
CHANGES_KEPT = 2000

_CREATE_ENTRY = """
MERGE (e:KosgraphEntry:{kind} {{kind: $kind, name: $name}})
ON CREATE SET e.revision = 0, e.stamp = randomUUID()
SET e.ready = $ready
"""
_TOUCH = """
MATCH (e:KosgraphEntry {kind: $kind, name: $name})
SET e += $properties, e.revision = e.revision + 1, e.stamp = randomUUID()
"""
_ANNOTATE = "MATCH (e:KosgraphEntry {kind: $kind, name: $name}) SET e += $properties"
_DELETE_ENTRY = "MATCH (e:KosgraphEntry {kind: $kind, name: $name}) DETACH DELETE e"
_LOG_CHANGE = """
MATCH (e:KosgraphEntry {kind: 'Corpus', name: $corpus})
WITH e, e.stamp AS previous
SET e.revision = e.revision + 1, e.stamp = randomUUID()
CREATE (:KosgraphChange {corpus: $corpus, revision: e.revision, previous: previous, ids: $ids})
WITH e
MATCH (old:KosgraphChange {corpus: $corpus, revision: e.revision - $kept})
DELETE old
"""


class Transaction:
    def __init__(self, inner: neo4j.Transaction) -> None:
        self._inner = inner
        self.growth = Growth()

    def run(self, statement: str, /, **values: Any) -> list[neo4j.Record]:
        result = self._inner.run(statement, values)
        records = list(result)
        self.growth = self.growth.plus(result.consume().counters)
        return records

    def create_entry(self, kind: Kind, name: str, *, ready: bool) -> None:
        check_name(kind, name)
        self.run(_CREATE_ENTRY.format(kind=kind), kind=kind, name=name, ready=ready)

    def touch(self, kind: Kind, name: str, properties: Mapping[str, Any] | None = None) -> None:
        """Record that an entry's content changed, which invalidates everything derived from it."""
        self.run(_TOUCH, kind=kind, name=name, properties=dict(properties or {}))

    def annotate(self, kind: Kind, name: str, properties: Mapping[str, Any]) -> None:
        """Set properties of an entry that nothing is derived from."""
        self.run(_ANNOTATE, kind=kind, name=name, properties=dict(properties))

    def delete_entry(self, kind: Kind, name: str) -> None:
        self.run(_DELETE_ENTRY, kind=kind, name=name)

    def changed_documents(self, corpus: str, ids: Sequence[str]) -> None:
        """Like `touch` for a corpus, but a snapshot needs to read only these documents again."""
        self.run(_LOG_CHANGE, corpus=corpus, ids=list(ids), kept=CHANGES_KEPT)
