"""Count what the graph holds, without reading it."""

from kosgraph.graph.connection import Graph
from kosgraph.store.patterns import CONCEPTS, CONCEPTS_BY_URI

_NODES = "MATCH (n) RETURN count(n) - 1"  # an empty graph has its root node
_CONCEPTS = f"{CONCEPTS} RETURN count(n)"
_USES = (
    f"{CONCEPTS_BY_URI} RETURN COUNT {{ (n)-[:MENTIONED_IN]->() }}, COUNT {{ (n)<-[:ABOUT]-() }}"
)
_DOCUMENTS = f"""
{CONCEPTS_BY_URI} MATCH (n)-[:MENTIONED_IN|ABOUT]-(d) WITH uri, count(DISTINCT d) AS documents
RETURN collect([uri, documents])
"""


def node_count(graph: Graph) -> int:
    return int(graph.read(_NODES)[0][0])


def concept_count(graph: Graph, vocabulary: str) -> int:
    return int(graph.read(_CONCEPTS, vocab=vocabulary)[0][0])


def uses_of_concept(graph: Graph, vocabulary: str, uri: str) -> tuple[int, int]:
    """How many documents mention the concept, and how many have it as a subject."""
    rows = graph.read(_USES, vocab=vocabulary, uris=[uri])
    return (rows[0][0], rows[0][1]) if rows else (0, 0)


def documents_by_concept(graph: Graph, vocabulary: str, uris: list[str]) -> dict[str, int]:
    """How many documents mention each concept or have it as a subject."""
    return dict(graph.read(_DOCUMENTS, vocab=vocabulary, uris=uris)[0][0])
