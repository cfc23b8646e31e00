"""Keep each corpus's snapshot as fresh as the graph, reading as little as possible."""

from collections.abc import Iterable
from functools import partial

from kosgraph.graph.cache import Key
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.store.neighbourhoods import read_documents, read_sets
from kosgraph.store.snapshot import Snapshot

_CHANGES = """
MATCH (c:KosgraphChange {corpus: $corpus}) WHERE $after < c.revision <= $until
RETURN c.previous, c.ids ORDER BY c.revision
"""


def snapshot(graph: Graph, catalog: Catalog, corpus: str) -> Snapshot:
    """The whole corpus, with every write that was acknowledged before `catalog` was probed."""
    version = catalog.version(catalog.get("Corpus", corpus))
    return graph.cache.renew(_key(corpus), version, Snapshot, partial(_updated, graph, corpus))


def snapshot_of_sets(
    graph: Graph,
    catalog: Catalog,
    corpus: str,
    words: Iterable[str] = (),
    concepts: Iterable[tuple[str, str]] = (),
) -> Snapshot:
    """A snapshot that has at least these sets, for a question that needs no others.

    After an outside write it reads just their rows, and leaves the rebuild to a later question.
    """
    held = graph.cache.latest(_key(corpus), Snapshot)
    if held and held.epoch != catalog.epoch:
        few = read_sets(graph, catalog, corpus, words, concepts)
        if graph.probe().get("Corpus", corpus).stamp == few.stamp:
            return few
        # A load is running, so those rows may hold half a document.
    return snapshot(graph, catalog, corpus)


def changed_since(
    graph: Graph, catalog: Catalog, corpus: str, revision: int, stamp: str
) -> set[str] | None:
    """The ids that our own writes added, changed or removed since then; None if unknown."""
    entry = catalog.get("Corpus", corpus)
    if entry.stamp == stamp:
        return set()
    changes = graph.read(_CHANGES, corpus=corpus, after=revision, until=entry.revision)
    if not changes or len(changes) != entry.revision - revision or changes[0][0] != stamp:
        return None
    return {id_ for _, ids in changes for id_ in ids}


def _key(corpus: str) -> Key:
    return Key("Corpus", corpus, "snapshot")


def _updated(graph: Graph, corpus: str, held: Snapshot | None) -> tuple[Snapshot, int | None]:
    # Threads that queued behind one catch-up must not each go back to their older probe.
    catalog = graph.probe()
    start = held if held and held.epoch == catalog.epoch else None
    current, changed = start, _changes(graph, catalog, start)
    is_patched, read = changed is not None, 0
    while current is None or changed is None or changed:
        fresh = read_documents(graph, catalog, corpus, changed)
        current = fresh if current is None or changed is None else current.patched(changed, fresh)
        read += len(changed or fresh.ids)
        # Neo4j shows a commit piece by piece, so read again what was written meanwhile.
        catalog = graph.probe()
        changed = _changes(graph, catalog, current)
        if changed is not None and changed.isdisjoint(fresh.ids):
            break
    return current, read if is_patched else None


def _changes(graph: Graph, catalog: Catalog, since: Snapshot | None) -> set[str] | None:
    if since is None:
        return None
    return changed_since(graph, catalog, since.corpus, since.revision, since.stamp)
