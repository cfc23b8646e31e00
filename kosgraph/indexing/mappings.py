"""Draw the MATCHES edges between vocabularies. It is safe to repeat."""

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.ontology import facts

_EDGES_A_TRANSACTION = 10_000

_MAPPED = " OR ".join(f"n.{kind} IS NOT NULL" for kind in facts.MAPPINGS)
_UNDRAWN_MATCHES = f"""
UNWIND $sources AS vocab MATCH (n:Concept {{vocab: vocab}}) WHERE n.uri >= '' AND ({_MAPPED})
UNWIND $kinds AS kind UNWIND n[kind] AS uri
UNWIND CASE vocab WHEN $vocab THEN $sources ELSE [$vocab] END AS other
MATCH (m:Concept {{vocab: other, uri: uri}})
WHERE m <> n AND NOT (n)-[:MATCHES {{kind: kind}}]->(m)
RETURN collect([vocab, n.uri, kind, other, uri])
"""
_DRAW_MATCHES = """
UNWIND $rows AS row
MATCH (n:Concept {vocab: row[0], uri: row[1]}) MATCH (m:Concept {vocab: row[3], uri: row[4]})
MERGE (n)-[:MATCHES {kind: row[2]}]->(m)
"""


def draw_matches(graph: Graph, name: str) -> None:
    """Create an edge for each mapping whose two concepts are loaded, in whichever order."""
    sources = [entry.name for entry in graph.probe().all("Vocabulary")]
    rows = graph.read(_UNDRAWN_MATCHES, vocab=name, sources=sources, kinds=facts.MAPPINGS)[0][0]
    for some in batches(rows, _EDGES_A_TRANSACTION):
        graph.execute(_DRAW_MATCHES, rows=some)
