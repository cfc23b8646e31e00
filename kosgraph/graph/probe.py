"""The freshness probe: has anything been committed, and was it us?

A session's bookmark changes with every commit to the database, and holds the number of the last
one. Each of our transactions also raises a counter. The difference between the two numbers
therefore stays the same until someone else writes.
"""

import base64
import binascii

from neo4j import Record, Session

from kosgraph.errors import DatabaseError
from kosgraph.graph.catalog import Catalog, Entry, Link

_CATALOG = """
MATCH (k:Kosgraph)
RETURN k.token AS token, k.commits AS commits, COLLECT {
    MATCH (e:KosgraphEntry)
    RETURN [properties(e), [(e)-[link:INDEXED_BY]->(to:KosgraphEntry) |
                            [to.kind, to.name, properties(link)]]]
} AS entries
"""
_BOOKMARK_START = b"\x91\xcc\x10"
_DATABASE_ID_BYTES = 16
_INTEGER_WIDTHS = {0xC8: 1, 0xC9: 2, 0xCA: 4, 0xCB: 8}
_ATTEMPTS = 50


def last_bookmark(session: Session) -> str:
    session.begin_transaction().commit()  # less than half the cost of any query
    return _bookmark(session)


def read_catalog(session: Session, bookmark: str) -> tuple[str, Catalog] | None:
    """The catalog with the bookmark that it belongs to, or None if the database has no schema.

    A commit takes its number before its changes show. A query waits for the session's last
    bookmark, so the counter is exact once it, or the bookmark, stands still across a query.
    """
    commits = None
    for _ in range(_ATTEMPTS):
        row = session.run(_CATALOG).single()
        if row is None:
            return None
        latest = _bookmark(session)
        if latest == bookmark or row["commits"] == commits:
            return bookmark, _catalog(row, bookmark)
        bookmark, commits = latest, row["commits"]
    raise DatabaseError("The database changes too fast to be read consistently. Try again.")


def transaction_number(bookmark: str) -> int | None:
    """The format is internal to Neo4j, so it may only save work: None is always safe."""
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


def _catalog(row: Record, bookmark: str) -> Catalog:
    number = transaction_number(bookmark)
    others = bookmark if number is None else number - row["commits"]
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
    return Catalog(row["token"], f"{row['token']}/{others}", by_name)
