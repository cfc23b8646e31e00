"""What all handles have in common."""

from typing import ClassVar

from kosgraph.graph.catalog import Kind
from kosgraph.graph.connection import Graph


class Handle:
    """A name in a graph. A handle has no other state, so it is always current and thread-safe."""

    kind: ClassVar[Kind]

    def __init__(self, graph: Graph, name: str) -> None:
        self._graph = graph
        self.name = name

    def exists(self) -> bool:
        """Return whether the graph has something of this kind with this name."""
        return self._graph.probe().find(self.kind, self.name) is not None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"
