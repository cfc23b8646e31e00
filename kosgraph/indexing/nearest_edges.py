"""Write each term's nearest terms as NEAREST edges, for use in Cypher."""

from collections.abc import Iterable
from functools import partial

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph

_TERMS_A_TRANSACTION = 3000

_REPLACE = """
UNWIND $rows AS row
MATCH (t:Term {corpus: $corpus, text: row[0], lang: $lang})
CALL (t) { MATCH (t)-[old:NEAREST]->() DELETE old }
UNWIND range(0, size(row[1]) - 1) AS at
MATCH (other:Term {corpus: $corpus, text: row[1][at], lang: $lang})
CREATE (t)-[:NEAREST {score: row[2][at], rank: at + 1}]->(other)
RETURN count(*)
"""
_LINKED = """
MATCH (t:Term {corpus: $corpus}) WHERE t.text IS NOT NULL AND t.lang = $lang AND (t)-[:NEAREST]->()
RETURN collect(t.text)
"""

Neighbours = tuple[str, list[str], list[float]]


def write_nearest(graph: Graph, corpus: str, lang: str, found: Iterable[Neighbours]) -> int:
    """Replace the edges among one language's terms. Returns how many there are now."""
    former, edges = set(graph.read(_LINKED, corpus=corpus, lang=lang)[0][0]), 0
    replace = partial(graph.execute, _REPLACE, corpus=corpus, lang=lang)
    for rows in batches(found, _TERMS_A_TRANSACTION):
        edges += replace(rows=rows)[0][0]
        former.difference_update(term for term, _, _ in rows)
    for terms in batches(sorted(former), _TERMS_A_TRANSACTION):
        replace(rows=[(term, [], []) for term in terms])
    return edges
