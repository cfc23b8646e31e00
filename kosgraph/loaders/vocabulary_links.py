"""What follows from a vocabulary's new version outside it. Each step is safe to repeat."""

from collections import defaultdict
from functools import partial

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.patterns import CONCEPTS, CONCEPTS_BY_URI
from kosgraph.graph.transaction import Transaction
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
_REPLACEMENTS = f"""
{CONCEPTS} MATCH (n)-[:REPLACED_BY]->(m:Concept) WHERE m.vocab = $vocab
RETURN collect([n.uri, m.uri, coalesce(m.deprecated, false)])
"""
_SUBJECTS = f"""
{CONCEPTS_BY_URI} MATCH (d:Document)-[:ABOUT]->(n) WHERE d.corpus = $corpus
RETURN collect([d.id, uri])
"""
_MOVE_SUBJECTS = """
UNWIND $rows AS row
MATCH (d:Document {corpus: $corpus, id: row[0]})-[old:ABOUT]->(n:Concept)
WHERE n.vocab = $vocab AND n.uri = row[1]
DELETE old WITH d, row UNWIND row[2] AS uri
MATCH (m:Concept {vocab: $vocab, uri: uri}) MERGE (d)-[:ABOUT]->(m)
"""


def draw_matches(graph: Graph, name: str) -> None:
    """A mapping becomes an edge once both its ends are loaded, whichever came first."""
    sources = [entry.name for entry in graph.probe().all("Vocabulary")]
    rows = graph.read(_UNDRAWN_MATCHES, vocab=name, sources=sources, kinds=facts.MAPPINGS)[0][0]

    def draw(tx: Transaction, some: list[list[str]]) -> None:
        tx.run(_DRAW_MATCHES, rows=some)

    for some in batches(rows, _EDGES_A_TRANSACTION):
        graph.write(partial(draw, some=some))


def follow_replacements(graph: Graph, name: str) -> int:
    """Move documents' subjects from replaced concepts to their successors. Returns how many."""
    corpora = graph.probe().corpora_indexed_by("Vocabulary", name)
    successors = _successors(graph.read(_REPLACEMENTS, vocab=name)[0][0]) if corpora else {}

    def move(tx: Transaction, corpus: str, some: list[list[str]]) -> None:
        rows = [[id_, uri, successors[uri]] for id_, uri in some]
        tx.run(_MOVE_SUBJECTS, corpus=corpus, vocab=name, rows=rows)
        tx.changed_documents(corpus, sorted({id_ for id_, _ in some}))

    moved = 0
    for corpus in corpora if successors else ():
        with graph.lock("Corpus", corpus):
            subjects = graph.read(_SUBJECTS, vocab=name, corpus=corpus, uris=list(successors))[0][0]
            for some in batches(subjects, _EDGES_A_TRANSACTION):
                graph.write(partial(move, corpus=corpus, some=some))
            moved += len(subjects)
    return moved


def _successors(replacements: list[tuple[str, str, bool]]) -> dict[str, list[str]]:
    """The live concepts at the ends of each replaced concept's chains of replacements."""
    replaced_by = defaultdict(list)
    for old, new, _ in replacements:
        replaced_by[old].append(new)
    live = {new for _, new, deprecated in replacements if not deprecated} - replaced_by.keys()
    found = {}
    for old in list(replaced_by):
        reached, frontier = {old}, {old}
        while frontier := {new for uri in frontier for new in replaced_by[uri]} - reached:
            reached |= frontier
        if ends := sorted(reached & live):
            found[old] = ends
    return found
