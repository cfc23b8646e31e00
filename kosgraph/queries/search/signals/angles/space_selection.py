"""Select the spaces in which a corpus can be searched for queries in some language."""

from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.queries.angles.spaces import ModelSpace, language_of_space, open_space
from kosgraph.queries.search.signals.angles.angle_signal import AngleSignal
from kosgraph.queries.search.signals.angles.model_signal import ModelSignal
from kosgraph.queries.search.signals.angles.word_vector_signal import WordVectorSignal
from kosgraph.store.embeddings import computed_spaces
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.languages import primary


def angle_signals(
    graph: Graph, catalog: Catalog, snapshot: Snapshot, lang: str
) -> list[AngleSignal]:
    """One signal for each space that indexes the corpus and supports queries in this language."""
    signals: list[AngleSignal] = []
    corpus = snapshot.corpus
    for entry in _spaces_of(catalog, corpus):
        space = open_space(graph, catalog, entry.name)
        if isinstance(space, ModelSpace):
            signals.append(ModelSignal(graph, catalog, snapshot, lang, space, space))
            continue
        names = [space.name] if space.serves(lang) else _query_spaces(catalog, corpus, lang)
        others = (open_space(graph, catalog, name) for name in names)
        paired = (WordVectorSignal(graph, catalog, snapshot, lang, one, space) for one in others)
        found = [signal for signal in paired if signal.is_usable()]
        signals += [max(found, key=WordVectorSignal.shared_concepts)] if len(found) > 1 else found
    return signals


def angle_languages(catalog: Catalog, corpus: str) -> list[str] | None:
    """The languages in which the corpus can be searched by angles. None means all languages."""
    spaces = _spaces_of(catalog, corpus)
    if None in map(language_of_space, spaces):
        return None
    if spaces and catalog.get("Corpus", corpus).indexed_by("Vocabulary"):
        spaces = catalog.all("Space")
    return sorted(set(filter(None, map(language_of_space, spaces))))


def _spaces_of(catalog: Catalog, corpus: str) -> list[Entry]:
    names = catalog.get("Corpus", corpus).indexed_by("Space")
    return [entry for entry in computed_spaces(catalog) if entry.name in names]


def _query_spaces(catalog: Catalog, corpus: str, lang: str) -> list[str]:
    """The word spaces of a language in order of preference: the corpus's own, then the largest."""
    own = catalog.get("Corpus", corpus).indexed_by("Space")
    found = [entry for entry in catalog.all("Space") if language_of_space(entry) == primary(lang)]
    found.sort(key=lambda entry: (entry.name not in own, -entry.properties["size"]))
    return [entry.name for entry in found]
