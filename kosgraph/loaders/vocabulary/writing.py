"""Write a vocabulary's first version, or the differences to its next one.

The caller holds the vocabulary's lock. Nobody sees a version before the transaction that publishes
it. An update that is too large for that one transaction first stores what it is going to change,
and readers undo those changes until it is published.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.graph.locks import writer_threads
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.batching import by_weight
from kosgraph.loaders.vocabulary import fact_writes as writes
from kosgraph.loaders.vocabulary.version import Version
from kosgraph.ontology import facts
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.progress import task
from kosgraph.store.patterns import VOCABULARY
from kosgraph.store.vocabularies import StoredVocabulary, packed_facts

_WRITERS = 2
# A fact takes some 2 kB of Neo4j's heap until it is committed, and a long text counts as several.
_FACTS_A_TRANSACTION = 40_000
_STEPS_A_TRANSACTION = 3
_CHARACTERS_A_FACT = 300
_BLOCKS_A_TRANSACTION = 100

_KEPT = f"{VOCABULARY}<-[:KEPT_BY]-(s"
_ADD_UNDO = (
    f"{VOCABULARY} CREATE (:KosgraphUndo {{added: $added, removed: $removed}})-[:KEPT_BY]->(v)"
)
# A spare block is not part of the published version: not yet, or no longer.
_HELD_BLOCKS = f"{_KEPT}:Statements|KosgraphSpare) RETURN collect(s.digest)"
_ADD_BLOCKS = f"""
{VOCABULARY} UNWIND $blocks AS block
CREATE (:KosgraphSpare {{digest: block[0], triples: block[1]}})-[:KEPT_BY]->(v)
"""
_SWITCH_BLOCKS = (
    f"{_KEPT}:KosgraphUndo) REMOVE s:KosgraphUndo SET s:KosgraphSpare",
    f"{_KEPT}:Statements) WHERE $wanted[s.digest] IS NULL REMOVE s:Statements SET s:KosgraphSpare",
    f"""{_KEPT}:KosgraphSpare) WHERE $wanted[coalesce(s.digest, '')]
        REMOVE s:KosgraphSpare SET s:Statements""",
)
_DELETE_SPARES = f"{_KEPT}:KosgraphSpare) WITH s LIMIT $limit DETACH DELETE s RETURN count(*)"


class _WriteStep(NamedTuple):
    weight: int
    write: Callable[[Transaction], None]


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
            groups = by_weight(resources, _weight, _FACTS_A_TRANSACTION // _WRITERS)
            for done in writers.map(graph.write, (partial(write_nodes, some) for some in groups)):
                advance(done)
        source = writers.submit(_add_blocks, graph, name, version)
        with task(f"Linking the concepts of {name}", len(links)) as advance:
            for some in batches(links, _FACTS_A_TRANSACTION):
                advance(graph.write(partial(write_links, some)))
        source.result()
    graph.write(partial(_publish, name, version))


def update_vocabulary(
    graph: Graph, name: str, version: Version, stored: StoredVocabulary, new: Facts
) -> None:
    """Turn the stored facts into `new`."""
    gone = {uri for uri, kind, _, _ in stored.written - new if kind in facts.NODES}
    steps = [
        *_steps(name, stored.written, new, gone),
        _WriteStep(0, partial(_publish, name, version)),
    ]
    groups = list(by_weight(steps, lambda step: step.weight, _FACTS_A_TRANSACTION))

    def write(group: list[_WriteStep], tx: Transaction) -> None:
        for step in group:
            step.write(tx)

    _add_blocks(graph, name, version)
    if len(groups) > 1:
        # A node that changes its kind is recreated, so all its facts are absent for a while.
        removed = stored.facts - facts.without(new, gone)
        _add_undo(graph, name, added=new - stored.facts, removed=removed)
    with task(f"Updating {name}", sum(step.weight for step in steps)) as advance:
        for group in groups:
            graph.write(partial(write, group))
            advance(sum(step.weight for step in group))


def delete_spare_blocks(graph: Graph, name: str) -> None:
    sum(graph.write_until_done(_DELETE_SPARES, vocab=name, limit=_BLOCKS_A_TRANSACTION))


def _steps(name: str, old: Facts, new: Facts, gone: set[str]) -> Iterator[_WriteStep]:
    """Nodes are deleted after their links, and created before them."""
    kept = facts.without(old, gone)
    unlinked = facts.by_resource(old - kept)
    added, removed = facts.by_resource(new - kept), facts.by_resource(kept - new)
    fresh = {uri for uri, stated in added.items() if any(f[1] in facts.NODES for f in stated)}
    resources = facts.by_resource(f for f in new if f[0] in added or f[0] in removed)

    def unlink(uris: list[str], tx: Transaction) -> None:
        stated = [fact for uri in uris for fact in unlinked[uri]]
        writes.delete_facts(tx, stated, writes.find_nodes(tx, name, uris))

    def delete(uris: list[str], tx: Transaction) -> None:
        nodes = writes.find_nodes(tx, name, uris)
        writes.delete_nodes(tx, [nodes[uri] for uri in uris])

    def create(uris: list[str], tx: Transaction) -> None:
        writes.create_nodes(tx, name, [resources[uri] for uri in uris])

    def change(uris: list[str], tx: Transaction) -> None:
        more = [fact for uri in uris for fact in added.get(uri, ())]
        targets = {fact[2] for fact in more if fact[1] in facts.LINKS}
        nodes = writes.find_nodes(tx, name, targets.union(uris))
        writes.delete_facts(tx, [fact for uri in uris for fact in removed.get(uri, ())], nodes)
        writes.set_properties(tx, [resources[uri] for uri in uris if uri not in fresh], nodes)
        writes.add_texts(tx, more, nodes)
        writes.add_links(tx, more, nodes)

    changes = {uri: [*added.get(uri, ()), *removed.get(uri, ())] for uri in resources}
    for write, weights in (
        (unlink, {uri: _weight(stated) for uri, stated in unlinked.items()}),
        (delete, dict.fromkeys(gone, 1)),
        (create, dict.fromkeys(fresh, 1)),
        (change, {uri: _weight(stated) for uri, stated in changes.items()}),
    ):
        limit = _FACTS_A_TRANSACTION // _STEPS_A_TRANSACTION
        for uris in by_weight(sorted(weights), weights.__getitem__, limit):
            yield _WriteStep(sum(map(weights.__getitem__, uris)), partial(write, uris))


def _weight(stated: Iterable[Fact]) -> int:
    return sum(1 + len(fact[2]) // _CHARACTERS_A_FACT for fact in stated)


def _add_undo(graph: Graph, name: str, *, added: Facts, removed: Facts) -> None:
    """The records of an earlier attempt stay, because the nodes may hold some of its changes."""
    for some in batches(chain(added, removed), _FACTS_A_TRANSACTION):
        graph.execute(
            _ADD_UNDO,
            vocab=name,
            added=packed_facts([fact for fact in some if fact in added]),
            removed=packed_facts([fact for fact in some if fact in removed]),
        )


def _add_blocks(graph: Graph, name: str, version: Version) -> None:
    held = set(graph.read(_HELD_BLOCKS, vocab=name)[0][0])
    missing = (block for block in version.blocks.items() if block[0] not in held)
    for some in batches(missing, _BLOCKS_A_TRANSACTION):
        graph.execute(_ADD_BLOCKS, vocab=name, blocks=some)


def _publish(name: str, version: Version, tx: Transaction) -> None:
    for statement in _SWITCH_BLOCKS:
        tx.run(statement, vocab=name, wanted=dict.fromkeys(version.blocks, True))
    tx.touch("Vocabulary", name, {**version.properties, "ready": True})
