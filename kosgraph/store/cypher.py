"""Run a user's Cypher query."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Path, Relationship

from kosgraph.blocks import Block, Table, facts
from kosgraph.errors import InputError, listed
from kosgraph.graph.connection import Graph
from kosgraph.records import Record

_QUOTED = re.compile(r"`([^`]+)` does not exist")
# Without these clauses a query can only create, and the census notices if that concerns us.
_MAY_ALTER = re.compile(r"(?<![a-z])(?:SET|REMOVE|DELETE|CALL)|\\u", re.IGNORECASE)
_USERS_FAULT = ("Statement", "Schema", "Procedure")


class CypherResult(Record):
    """The result of a Cypher query.

    Attributes:
        rows: One dict per row. A node or a relationship is given as its properties, and a path as
            a list of those.
        changes: Neo4j's counts of what the query changed.
        unknown_names: Labels, types and properties in the query that the graph does not have.
    """

    columns: tuple[str, ...]
    rows: tuple[dict[str, Any], ...]
    changes: dict[str, int]
    unknown_names: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        yield Table(self.columns, [list(row.values()) for row in self.rows])
        yield facts({name.replace("_", " "): count for name, count in self.changes.items()})
        if not self.rows and not self.changes:
            yield "No rows."
        if self.unknown_names:
            yield f"Nothing in the graph is named {listed(self.unknown_names)}. Check the spelling."


def run_cypher(
    graph: Graph, query: str, parameters: Mapping[str, Any], *, write: bool
) -> CypherResult:
    def run(session: neo4j.Session) -> CypherResult:
        try:
            result = session.run(query, dict(parameters))
            columns = tuple(result.keys())
            rows = tuple(dict(zip(columns, map(_value, row), strict=True)) for row in result)
            summary = result.consume()
        except ClientError as error:
            raise _explained(error) from None
        changes = {k: n for k, n in vars(summary.counters).items() if not k.startswith("_")}
        return CypherResult(columns, rows, changes, _unknown_names(summary))

    if not query.strip():
        raise InputError("The Cypher query is empty.")
    epoch = graph.probe().epoch
    if not write:
        return graph.in_session(run, notices=True)
    try:
        with graph.writer_session() as session:
            return run(session)
    finally:  # a query that fails may have committed some transactions
        if _MAY_ALTER.search(query) or graph.probe().epoch != epoch:
            graph.announce_edit()


def _unknown_names(summary: neo4j.ResultSummary) -> tuple[str, ...]:
    notices = (one.status_description for one in summary.gql_status_objects if one.is_notification)
    return tuple(dict.fromkeys(name for text in notices for name in _QUOTED.findall(text)[:1]))


def _explained(error: ClientError) -> Exception:
    code, message = str(error.code), str(error.message)
    if "AccessMode" in code or "Forbidden" in code:
        return InputError(
            "This query is not allowed in a read-only session. If it is meant to change the "
            "graph, add --write (write=True in Python)."
        )
    if any(f".{kind}." in code for kind in _USERS_FAULT):
        return InputError(f"Cypher: {message.splitlines()[0]}")
    return error


def _value(value: Any) -> Any:
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return [_value(value.start_node), *(_value(part) for step in steps for part in step)]
    if isinstance(value, Node | Relationship | Mapping):
        return {key: _value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_value(item) for item in value]
    if isinstance(value, bytes | bytearray):
        return f"<{len(value):,} bytes>"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)  # JSON has no such numbers
    return value if value is None or isinstance(value, str | int | float) else str(value)
