"""Remove a vocabulary. The caller holds its lock."""

from kosgraph.graph.connection import Graph
from kosgraph.loaders.batching import by_weight
from kosgraph.loaders.vocabulary.fact_writes import DELETE_WITH_TEXTS
from kosgraph.progress import task
from kosgraph.store.patterns import CONCEPTS, CONCEPTS_BY_URI, VOCABULARY

_NODES_A_TRANSACTION = 500
_EDGES_A_TRANSACTION = 50_000

_DEGREES = f"{CONCEPTS} RETURN collect([n.uri, COUNT {{ (n)--() }}])"
_DELETE_EDGES = f"""
{CONCEPTS_BY_URI} MATCH (n)-[e]-() WHERE NOT e:NAMES AND NOT e:DESCRIBES
WITH e LIMIT $limit DELETE e RETURN count(*)
"""
_DELETE_CONCEPTS = f"{CONCEPTS_BY_URI} {DELETE_WITH_TEXTS}"
_DELETE_THE_REST = (
    f"{VOCABULARY}<-[:KEPT_BY]-(n) WITH n LIMIT $limit {DELETE_WITH_TEXTS} RETURN count(*)"
)


def delete_vocabulary(graph: Graph, name: str) -> None:
    """Delete a vocabulary that is hidden already, in batches that fit a small heap."""
    degrees = graph.read(_DEGREES, vocab=name)[0][0]
    with task(f"Removing {name}", len(degrees)) as advance:
        for some in by_weight(degrees, lambda row: row[1], _EDGES_A_TRANSACTION):
            uris = [uri for uri, _ in some]
            if some[0][1] > _EDGES_A_TRANSACTION:
                limit = _EDGES_A_TRANSACTION
                sum(graph.write_until_done(_DELETE_EDGES, vocab=name, uris=uris, limit=limit))
            graph.execute(_DELETE_CONCEPTS, vocab=name, uris=uris)
            advance(len(some))
    sum(graph.write_until_done(_DELETE_THE_REST, vocab=name, limit=_NODES_A_TRANSACTION))
    graph.write(lambda tx: tx.delete_entry("Vocabulary", name))
    graph.cache.forget("Vocabulary", name)
