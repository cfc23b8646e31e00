"""A corpus by language: each language's words, and the bridges that lead to them.

Both are brought up to date from their last version, so one more document costs little.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kosgraph.arrays import Ints, Mask
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.translation.corpus_translator import CorpusTranslator, Targets
from kosgraph.queries.translation.learning import translator, version_of
from kosgraph.queries.translation.lexicon import Lexicon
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
        size, words = snapshot.language_counts[language], snapshot.terms.names
        documents, terms = None, np.arange(len(words))
        if size < len(snapshot.ids):
            documents = snapshot.languages == language
            terms = np.flatnonzero(snapshot.terms.counts @ documents.astype(np.float32))
            words = [words[at] for at in terms.tolist()]
        return LanguagePartition(_lexicon(graph, snapshot, language, words), size, documents, terms)

    return snapshot.derive(("partition", language), build)


def corpus_translator(
    graph: Graph, snapshot: Snapshot, thesauri: Sequence[Thesaurus], source: str, target: Lexicon
) -> CorpusTranslator:
    version = version_of(thesauri)

    def build() -> CorpusTranslator:
        learned = translator(graph, thesauri, source, target.language)

        def update(held: Targets | None) -> tuple[Targets, int | None]:
            held = held if held and held.version == version else None
            if held and held.words == target.words:
                return held, 0
            targets = replace(Targets.of(learned, target, held), version=version)
            return targets, _words_changed(held, target.words)

        vocabularies = tuple(("Vocabulary", thesaurus.name) for thesaurus in thesauri)
        key = Key("Corpus", snapshot.corpus, f"targets {source} {target.language}", vocabularies)
        targets = graph.cache.renew(key, f"{version}/{snapshot.version}", Targets, update)
        return CorpusTranslator(learned, target, targets)

    return snapshot.derive(("translator", source, target.language, version), build)


def _lexicon(graph: Graph, snapshot: Snapshot, language: str, words: list[str]) -> Lexicon:
    def update(held: Lexicon | None) -> tuple[Lexicon, int | None]:
        if held and held.words == words:
            return held, 0
        return Lexicon.of(words, language, held), _words_changed(held, words)

    key = Key("Corpus", snapshot.corpus, f"lexicon {language}")
    return graph.cache.renew(key, snapshot.version, Lexicon, update)


def _words_changed(held: Lexicon | Targets | None, words: list[str]) -> int | None:
    """An estimate, which only decides when to save."""
    return None if held is None else max(abs(len(words) - len(held.words)), 1)
