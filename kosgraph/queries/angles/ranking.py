"""Rank a corpus's documents by their angle to a query, in each space that indexes it."""

from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.queries.angles.evidence import AngleEvidence
from kosgraph.queries.angles.model_ranker import ModelRanker
from kosgraph.queries.angles.ranker import AngleRanker
from kosgraph.queries.angles.spaces import (
    ModelSpace,
    language_of_space,
    open_space,
)
from kosgraph.queries.angles.word_ranker import WordSpaceRanker
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.languages import primary

__all__ = ["AngleEvidence", "AngleRanker", "angle_languages", "angle_rankers"]


def angle_rankers(
    graph: Graph, catalog: Catalog, snapshot: Snapshot, lang: str
) -> list[AngleRanker]:
    """One for each space that indexes the corpus and can serve a query in this language."""
    rankers: list[AngleRanker] = []
    for entry in _spaces_of(catalog, snapshot.corpus):
        own = open_space(graph, catalog, entry.name)
        if isinstance(own, ModelSpace):
            rankers.append(ModelRanker(graph, catalog, snapshot, lang, own, own))
            continue
        names = [own.name] if own.serves(lang) else _speaking(catalog, snapshot.corpus, lang)
        asked = (open_space(graph, catalog, name) for name in names)
        able = (WordSpaceRanker(graph, catalog, snapshot, lang, one, own) for one in asked)
        found = [ranker for ranker in able if ranker.can_serve()]
        rankers += [max(found, key=WordSpaceRanker.shared_concepts)] if len(found) > 1 else found
    return rankers


def angle_languages(catalog: Catalog, corpus: str) -> list[str] | None:
    """The languages in which the corpus can be searched by angles; None if in any."""
    spaces = _spaces_of(catalog, corpus)
    if None in map(language_of_space, spaces):
        return None
    if spaces and catalog.get("Corpus", corpus).indexed_by("Vocabulary"):
        spaces = catalog.all("Space")
    return sorted(set(filter(None, map(language_of_space, spaces))))


def _spaces_of(catalog: Catalog, corpus: str) -> list[Entry]:
    names = catalog.get("Corpus", corpus).indexed_by("Space")
    return [entry for entry in catalog.all("Space") if entry.name in names]


def _speaking(catalog: Catalog, corpus: str, lang: str) -> list[str]:
    """The word spaces of a language: for a tie, the corpus's own first, then the largest."""
    own = catalog.get("Corpus", corpus).indexed_by("Space")
    found = [entry for entry in catalog.all("Space") if language_of_space(entry) == primary(lang)]
    found.sort(key=lambda entry: (entry.name not in own, -entry.properties["size"]))
    return [entry.name for entry in found]
