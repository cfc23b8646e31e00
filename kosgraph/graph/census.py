"""Notice outside changes to our own nodes and relationships, from the counts that Neo4j keeps.

Each of our transactions adds what it created, less what it deleted, to a tally on the root node.
The difference between Neo4j's counts and that tally moves only when someone else creates or deletes
something with one of our labels or types. Reading it takes constant time.
"""

from typing import NamedTuple

import neo4j

from kosgraph.graph import schema

# Each node must be counted once. An entry has a second label, and a lock is never committed.
_NOT_COUNTED = {"KosgraphLock", "Corpus", "Vocabulary", "Dictionary", "Space", "Axis"}
_NODES = [f"COUNT {{ (:{label}) }}" for label in schema.LABELS if label not in _NOT_COUNTED]
_RELATIONSHIPS = [f"COUNT {{ ()-[:{type_}]->() }}" for type_ in schema.RELATIONSHIPS]

# An expression on the root node `k`.
UNEXPLAINED = f"""[
    {" + ".join(_NODES)} - coalesce(k.nodes, 0),
    {" + ".join(_RELATIONSHIPS)} - coalesce(k.relationships, 0)
]"""


class Growth(NamedTuple):
    """What a transaction created, less what it deleted."""

    nodes: int = 0
    relationships: int = 0

    def plus(self, counters: neo4j.SummaryCounters) -> "Growth":
        return Growth(
            self.nodes + counters.nodes_created - counters.nodes_deleted,
            self.relationships + counters.relationships_created - counters.relationships_deleted,
        )
