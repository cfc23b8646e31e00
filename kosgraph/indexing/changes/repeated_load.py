"""Recognise a load that exactly repeats the last one, without parsing its documents."""

from dataclasses import replace
from typing import Any

from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.indexing.changes.corpus_report import CorpusChange


def remember_load(graph: Graph, epoch: str, request: str, change: CorpusChange) -> None:
    """Called under the corpus's lock. `request` is a fingerprint of the files and the options.

    `epoch` is the one in which the load began: an outside write since may have undone some of it.
    """
    catalog = replace(graph.probe(), epoch=epoch)
    same_again = replace(
        change,
        added=0,
        replaced=0,
        unchanged=change.added + change.replaced + change.unchanged,
        removed=0,
        reindexed=0,
        unknown_subjects=0,
        unknown_examples=(),
    )
    graph.cache.save(_key(change.corpus), same_again, _version(catalog, change.corpus, request))


def repeated_load(graph: Graph, catalog: Catalog, corpus: str, request: str) -> CorpusChange | None:
    """Return the report of a repeated load, or None if its files or the graph have changed."""
    if not catalog.find("Corpus", corpus):
        return None
    found = graph.cache.load(_key(corpus), CorpusChange, _version(catalog, corpus, request))
    if found is None:
        return None
    # JSON turned the tuples into lists.
    tuples: dict[str, Any] = {k: tuple(v) for k, v in vars(found).items() if isinstance(v, list)}
    return replace(found, **tuples)


def _key(corpus: str) -> Key:
    return Key("Corpus", corpus, "last load")


def _version(catalog: Catalog, corpus: str, request: str) -> str:
    entry = catalog.get("Corpus", corpus)
    indexes = sorted(
        (catalog.entries[link.kind, link.name].stamp, sorted(link.properties.items()))
        for link in entry.links
    )
    return digest(request, catalog.epoch, sorted(entry.properties.items()), indexes)
