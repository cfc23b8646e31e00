"""Partition a corpus by language, and build the translators into each partition's words.

Both are updated incrementally, so adding a document costs little.
"""

from dataclasses import dataclass, replace

from kosgraph.arrays import Ints, Mask
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.learning import translator
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.queries.translation.target_index import TargetIndex
from kosgraph.store.snapshot import Snapshot


@dataclass(frozen=True)
class LanguagePartition:
    """The documents in one language."""

    lexicon: Lexicon
    size: int
    documents: Mask | None  # None when they are the whole corpus
    terms: Ints  # for each word of the lexicon, its row in the snapshot


def language_partition(graph: Graph, snapshot: Snapshot, language: str) -> LanguagePartition:
    def build() -> LanguagePartition:
        size = snapshot.language_counts[language]
        documents = snapshot.languages == language if size < len(snapshot.ids) else None
        words, terms = snapshot.terms.within(documents)
        return LanguagePartition(_lexicon(graph, snapshot, language, words), size, documents, terms)

    return snapshot.derive(("partition", language), build)


def corpus_translator(
    graph: Graph, snapshot: Snapshot, sources: TranslationSources, source: str, target: Lexicon
) -> CorpusTranslator:
    version = sources.version

    def build() -> CorpusTranslator:
        learned = translator(graph, sources, source, target.language)

        def update(cached: TargetIndex | None) -> tuple[TargetIndex, int | None]:
            cached = cached if cached and cached.version == version else None
            if cached and cached.words == target.words:
                return cached, 0
            targets = replace(TargetIndex.of(learned, target, cached), version=version)
            return targets, _words_changed(cached, target.words)

        key = Key(
            "Corpus", snapshot.corpus, f"targets {source} {target.language}", sources.in_graph
        )
        targets = graph.cache.renew(key, f"{version}/{snapshot.version}", TargetIndex, update)
        return CorpusTranslator(learned, target, targets)

    return snapshot.derive(("translator", source, target.language, version), build)


def _lexicon(graph: Graph, snapshot: Snapshot, language: str, words: list[str]) -> Lexicon:
    def update(cached: Lexicon | None) -> tuple[Lexicon, int | None]:
        if cached and cached.words == words:
            return cached, 0
        return Lexicon.of(words, language, cached), _words_changed(cached, words)

    key = Key("Corpus", snapshot.corpus, f"lexicon {language}")
    return graph.cache.renew(key, snapshot.version, Lexicon, update)


def _words_changed(cached: Lexicon | TargetIndex | None, words: list[str]) -> int | None:
    """An estimate of the number of changed words. It only decides when the cache saves."""
    return None if cached is None else max(abs(len(words) - len(cached.words)), 1)
