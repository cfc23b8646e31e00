"""The freshness probe: has anything been committed, and was it us?

A session's bookmark holds the number of the database's last commit. Each of our transactions raises
a counter by one, and nothing else changes that counter. The difference between the two numbers is
therefore the number of other transactions: it never falls, and every outside write raises it.

That number names the epoch, unless the user has said that outside writes are unrelated to our
nodes. The epoch is then named by the census and by the number of edits that were announced.
"""

import base64
import binascii
from typing import Literal, NamedTuple, TypeAlias

from neo4j import Record, Session

from kosgraph.errors import DatabaseError
from kosgraph.graph import census
from kosgraph.graph.catalog import Catalog, Entry, Link
from kosgraph.graph.schema import refuse_later_format

# Whether other programs may change any node, or only those that are unrelated to ours.
OutsideWrites: TypeAlias = Literal["any", "unrelated"]

COUNT_COMMIT = """
MATCH (k:Kosgraph)
SET k.commits = k.commits + 1
SET k.nodes = coalesce(k.nodes, 0) + $nodes,
    k.relationships = coalesce(k.relationships, 0) + $relationships
"""
ANNOUNCE_EDIT = "MATCH (k:Kosgraph) SET k.edits = coalesce(k.edits, 0) + 1"
# States that the graph is still in `epoch` while exactly `at` transactions are uncounted.
CONTINUE_EPOCH = "MATCH (k:Kosgraph) SET k.continued = [$at, $epoch]"

_CATALOG = """
MATCH (k:Kosgraph)
RETURN k.commits AS commits, properties(k) AS root, COLLECT {
    MATCH (e:KosgraphEntry)
    RETURN [properties(e), [(e)-[link:INDEXED_BY]->(to:KosgraphEntry) |
                            [to.kind, to.name, properties(link)]]]
} AS entries
"""
_CATALOG_WITH_CENSUS = f"{_CATALOG}, {census.UNEXPLAINED} AS unexplained"
_BOOKMARK_START = b"\x91\xcc\x10"
_DATABASE_ID_BYTES = 16
_INTEGER_WIDTHS = {0xC8: 1, 0xC9: 2, 0xCA: 4, 0xCB: 8}
_ATTEMPTS = 50


class Probe(NamedTuple):
    """`uncounted` is None if the bookmark cannot be read. Every commit then starts an epoch."""

    bookmark: str
    uncounted: int | None
    epoch: int | str
    catalog: Catalog


def last_bookmark(session: Session) -> str:
    session.begin_transaction().commit()  # an empty transaction is cheaper than any query
    return _bookmark(session)


def read_catalog(session: Session, bookmark: str, outside_writes: OutsideWrites) -> Probe | None:
    """Read the catalog and its bookmark. Returns None if the database has no schema.

    A commit gets its number before its changes become visible. A query waits for the session's last
    bookmark, so the counter is exact once either it or the bookmark stays the same across a query.
    """
    statement = _CATALOG_WITH_CENSUS if outside_writes == "unrelated" else _CATALOG
    commits = None
    for _ in range(_ATTEMPTS):
        row = session.run(statement).single()
        if row is None:
            return None
        latest = _bookmark(session)
        if latest == bookmark or row["commits"] == commits:
            return _probe(row, bookmark)
        bookmark, commits = latest, row["commits"]
    raise DatabaseError("The database changes too fast to be read consistently. Try again.")


def transaction_number(bookmark: str) -> int | None:
    """Return the bookmark's commit number, or None if its internal format is not recognised."""
    try:
        packed = base64.b64decode(bookmark.removeprefix("FB:"), validate=True)
    except binascii.Error:
        return None
    number = packed[len(_BOOKMARK_START) + _DATABASE_ID_BYTES : -1]
    if not (packed.startswith(_BOOKMARK_START) and packed.endswith(b"\x90") and number):
        return None
    if len(number) == 1 and number[0] < 0x80:
        return number[0]
    if _INTEGER_WIDTHS.get(number[0]) == len(number) - 1:
        return int.from_bytes(number[1:])
    return None


def _bookmark(session: Session) -> str:
    return " ".join(sorted(session.last_bookmarks().raw_values))


def _probe(row: Record, bookmark: str) -> Probe:
    root, number = row["root"], transaction_number(bookmark)
    refuse_later_format(root["format"])
    uncounted = None if number is None else number - row["commits"]
    epoch = bookmark if uncounted is None else uncounted
    if (continued := root.get("continued")) and continued[0] == uncounted:
        epoch = continued[1]
    entries = [
        Entry(
            node["kind"],
            node["name"],
            node["revision"],
            node["stamp"],
            node["ready"],
            node,
            tuple(Link(*link) for link in links),
        )
        for node, links in row["entries"]
    ]
    by_name = {(entry.kind, entry.name): entry for entry in entries}
    unexplained = row.get("unexplained")
    name = epoch if unexplained is None else f"{root.get('edits', 0)} {unexplained}"
    catalog = Catalog(root["token"], f"{root['token']}/{name}", by_name)
    return Probe(bookmark, uncounted, epoch, catalog)
