"""Write a vocabulary: at first in hidden batches, and later as one transaction of differences.

The caller holds the vocabulary's lock. Beside the nodes that model it, the graph keeps every
triple of the source in `Statements` blocks, so that an export loses nothing.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import blake2b
from zlib import crc32

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.locks import writer_threads
from kosgraph.graph.patterns import VOCABULARY
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders import vocabulary_writes as writes
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.rdf import Repair, Triples
from kosgraph.ontology.skos import Skos
from kosgraph.progress import task

_WRITERS = 2
_NODES_A_TRANSACTION = 2000
_LINKS_A_TRANSACTION = 40_000
_BLOCKS_A_STATEMENT = 100
_LINES_A_BLOCK = 2000
_KEPT_WHEN_RETIRED = (facts.CONCEPT, facts.NOTATION, *facts.LABELS, *facts.NOTES)

_BLOCKS = f"{VOCABULARY}<-[:KEPT_BY]-(s:Statements)"
_KEEP_BLOCKS = f"""
{_BLOCKS} WITH s, s.digest AS digest
FOREACH (_ IN CASE WHEN $wanted[digest] THEN [] ELSE [1] END | DETACH DELETE s)
RETURN collect(digest)
"""
_ADD_BLOCKS = f"""
{VOCABULARY} UNWIND $blocks AS block
CREATE (:Statements {{digest: block[0], triples: block[1]}})-[:KEPT_BY]->(v)
"""
_FROM_NODES = "UNWIND $nodes AS node MATCH (t:Label)-[:NAMES]->(n) WHERE id(n) = node"
_EXCLUDED = f"{_FROM_NODES} AND t.excluded RETURN collect([id(n), t.text, coalesce(t.lang, '')])"
_EXCLUDE = """
UNWIND $rows AS row MATCH (n) WHERE id(n) = row[0] MATCH (t:Label)-[:NAMES]->(n)
WHERE t.text = row[1] AND coalesce(t.lang, '') = row[2] SET t.excluded = true
"""


@dataclass(frozen=True)
class Version:
    """All that a load writes. `properties` go on the `Vocabulary` node."""

    facts: Facts
    blocks: dict[str, bytes]
    properties: dict[str, str]
    triples: int
    repairs: list[Repair]
    only_tables: bool


def version_of(source: Skos) -> Version:
    stated = source.facts()
    blocks, count = {}, 0
    for lines in _blocks(source.triples):
        content = b"".join(lines)
        blocks[_digest(content)] = gzip.compress(content, compresslevel=1, mtime=0)
        count += len(lines)
    reading = json.dumps(asdict(source.reading))
    properties = {
        "digest": _digest("".join([reading, *blocks]).encode()),
        "fingerprint": facts.fingerprint(stated),
        "reading": reading,
        "prefixes": json.dumps(source.triples.prefixes),
    }
    return Version(
        stated, blocks, properties, count, source.triples.repairs, source.triples.only_tables
    )


def with_retired(new: Facts, old: Facts) -> Facts:
    """What the graph is to hold: the new version, and the concepts that it no longer has."""
    dropped = facts.having(old, facts.CONCEPT) - facts.having(new, facts.CONCEPT)
    if not dropped:
        return new
    kept = {fact for fact in old if fact[0] in dropped and fact[1] in _KEPT_WHEN_RETIRED}
    kept.update(
        (uri, flag, "", "") for uri in dropped for flag in (facts.DEPRECATED, facts.RETIRED)
    )
    kept.update(facts.without(new, dropped))
    return kept


def create_vocabulary(graph: Graph, name: str, version: Version) -> None:
    def write_nodes(resources: list[list[Fact]], tx: Transaction) -> int:
        nodes = writes.create_nodes(tx, name, resources)
        writes.add_texts(tx, [fact for stated in resources for fact in stated], nodes)
        return len(resources)

    def write_links(links: list[Fact], tx: Transaction) -> int:
        ends = {end for link in links for end in (link[0], link[2])}
        writes.add_links(tx, links, writes.find_nodes(tx, name, ends))
        return len(links)

    graph.write(lambda tx: tx.create_entry("Vocabulary", name, ready=False))
    resources = [stated for _, stated in sorted(facts.by_resource(version.facts).items())]
    links = [fact for stated in resources for fact in stated if fact[1] in facts.LINKS]
    # Batches of nodes share no locks, so two go at once. Batches of links would deadlock.
    with writer_threads(_WRITERS) as writers:
        with task(f"Writing the concepts of {name}", len(resources)) as advance:
            jobs = (partial(write_nodes, some) for some in batches(resources, _NODES_A_TRANSACTION))
            for done in writers.map(graph.write, jobs):
                advance(done)
        source = writers.submit(graph.write, lambda tx: _write_source(tx, name, version))
        with task(f"Linking the concepts of {name}", len(links)) as advance:
            for some in batches(links, _LINKS_A_TRANSACTION):
                advance(graph.write(partial(write_links, some)))
        source.result()
    graph.write(lambda tx: tx.touch("Vocabulary", name, {**version.properties, "ready": True}))


def update_vocabulary(graph: Graph, name: str, version: Version, old: Facts, new: Facts) -> None:
    """Turn the facts `old` into `new`, in one transaction."""
    gone = {uri for uri, kind, _, _ in old - new if kind in facts.NODES}
    old = facts.without(old, gone)
    added, removed = new - old, old - new
    fresh = {uri for uri, kind, _, _ in added if kind in facts.NODES}
    touched = {fact[0] for part in (added, removed) for fact in part}
    resources = facts.by_resource(fact for fact in new if fact[0] in touched)
    added_of, removed_of = facts.by_resource(added), facts.by_resource(removed)

    def write(tx: Transaction) -> None:
        writes.delete_groups(tx, name, gone)
        with task(f"Updating {name}", len(touched)) as advance:
            for some in batches(sorted(fresh), _NODES_A_TRANSACTION):
                writes.create_nodes(tx, name, [resources[uri] for uri in some])
            for some in batches(sorted(touched), _NODES_A_TRANSACTION):
                more = [fact for uri in some for fact in added_of.get(uri, ())]
                targets = {fact[2] for fact in more if fact[1] in facts.LINKS}
                nodes = writes.find_nodes(tx, name, targets.union(some))
                excluded = tx.run(_EXCLUDED, nodes=[nodes[uri] for uri in some])[0][0]
                writes.delete_facts(tx, [f for uri in some for f in removed_of.get(uri, ())], nodes)
                writes.set_properties(tx, [resources[u] for u in some if u not in fresh], nodes)
                writes.add_texts(tx, more, nodes)
                writes.add_links(tx, more, nodes)
                tx.run(_EXCLUDE, rows=excluded)
                advance(len(some))
        _write_source(tx, name, version)
        tx.touch("Vocabulary", name, version.properties)

    graph.write(write)


def _write_source(tx: Transaction, name: str, version: Version) -> None:
    held = set(tx.run(_KEEP_BLOCKS, vocab=name, wanted=dict.fromkeys(version.blocks, True))[0][0])
    missing = (block for block in version.blocks.items() if block[0] not in held)
    for some in batches(missing, _BLOCKS_A_STATEMENT):
        tx.run(_ADD_BLOCKS, vocab=name, blocks=some)


def _blocks(triples: Triples) -> Iterator[list[bytes]]:
    """Sorted N-Triples, cut where a line's own hash says so: a new line changes one block."""
    lines = []
    for predicate in sorted(triples.pairs):
        for subject, value in dict.fromkeys(sorted(triples.pairs[predicate])):
            lines.append(line := rdf.line(subject, predicate, value).encode())
            if crc32(line) % _LINES_A_BLOCK == 0:
                yield lines
                lines = []
    if lines:
        yield lines


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()
