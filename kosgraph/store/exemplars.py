"""Read the EXEMPLAR edges, which say what represents each concept in a space."""

from typing import NamedTuple

from kosgraph.graph.connection import Graph
from kosgraph.store.patterns import CONCEPTS

# An edge is pinned unless its key is the one that we found.
_EDGES = f"""
{CONCEPTS}
CALL (n) {{
    MATCH (n)-[e:EXEMPLAR]->(s) WHERE s.name = $space AND e.key >= ''
    RETURN [n.uri, e.key, coalesce(e.found <> e.key, true)] AS edge
}}
RETURN collect(edge)
"""


class Choice(NamedTuple):
    key: str
    pinned: bool


def stored_choices(graph: Graph, space: str, vocabulary: str) -> dict[str, Choice]:
    """Return the EXEMPLAR edges by URI. If a concept has two, the pinned one is used."""
    rows = graph.read(_EDGES, space=space, vocab=vocabulary)[0][0]
    rows.sort(key=lambda row: (row[2], row[1]))
    return {uri: Choice(key, pinned) for uri, key, pinned in rows}
