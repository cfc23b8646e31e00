"""Keep each corpus's snapshot up to date, reading as little as possible."""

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
    """Return a snapshot that contains at least these sets.

    After an outside write, only their rows are read, and the full rebuild is left to a later query.
    """
    held = graph.cache.latest(_key(corpus), Snapshot)
    if held and held.epoch != catalog.epoch:
        few = read_sets(graph, catalog, corpus, words, concepts)
        if graph.probe().get("Corpus", corpus).stamp == few.stamp:
            return few
        # A load is running, so those rows may contain part of a document.
    return snapshot(graph, catalog, corpus)


def changed_since(
    graph: Graph, catalog: Catalog, corpus: str, revision: int, stamp: str
) -> set[str] | None:
    """Return the ids that kosgraph added, changed or removed since then, or None if unknown."""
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
    # A thread that waited for another's update must not go back to its own older probe.
    catalog = graph.probe()
    start = held if held and held.epoch == catalog.epoch else None
    current, changed = start, _changes(graph, catalog, start)
    is_patched, read = changed is not None, 0
    while current is None or changed is None or changed:
        fresh = read_documents(graph, catalog, corpus, changed, held)
        current = fresh if current is None or changed is None else current.patched(changed, fresh)
        read += len(changed or fresh.ids)
        # A commit becomes visible gradually, so read again what was written in the meantime.
        catalog = graph.probe()
        changed = _changes(graph, catalog, current)
        if changed is not None and changed.isdisjoint(fresh.ids):
            break
    if is_patched:
        return current, read
    return held.reread_as(current) if held else current, None


def _changes(graph: Graph, catalog: Catalog, since: Snapshot | None) -> set[str] | None:
    if since is None:
        return None
    return changed_since(graph, catalog, since.corpus, since.revision, since.stamp)
