"""Keep a corpus's vectors and NEAR edges in step with its documents, vocabularies and spaces."""

from collections.abc import Sequence

from kosgraph.graph.connection import Graph


def index_spaces(graph: Graph, corpus: str, more: Sequence[str] = ()) -> None:
    """Called under the corpus's lock after every change; `more` names spaces to index by too."""
    if more:
        raise NotImplementedError
