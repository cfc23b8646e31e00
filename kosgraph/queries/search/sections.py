"""A corpus by language: each language's words, and the bridges that lead to them.

Both are brought up to date from their last version, so one more document costs little.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, Sparse
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.graph.snapshot import Snapshot
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search import bm25
from kosgraph.queries.translation.bridge import Bridge, Targets
from kosgraph.queries.translation.learning import translator, version_of
from kosgraph.queries.translation.lexicon import Lexicon

# A later process catches up with fewer new words faster than this one would write the file.
_WORDS_WORTH_A_SAVE = 2000


@dataclass(frozen=True)
class Section:
    """The documents in one language."""

    lexicon: Lexicon
    size: int
    documents: Mask | None  # None when they are the whole corpus
    terms: Ints  # for each word of the lexicon, its row in the snapshot


def section(graph: Graph, snapshot: Snapshot, language: str) -> Section:
    def build() -> Section:
        size, words = snapshot.language_counts[language], snapshot.terms.names
        documents, terms = None, np.arange(len(words))
        if size < len(snapshot.ids):
            documents = snapshot.languages == language
            terms = np.flatnonzero(snapshot.terms.counts @ documents.astype(np.float32))
            words = [words[at] for at in terms.tolist()]
        return Section(_lexicon(graph, snapshot, language, words), size, documents, terms)

    return snapshot.derive(("section", language), build)


def bridge(
    graph: Graph, snapshot: Snapshot, thesauri: Sequence[Thesaurus], source: str, target: Lexicon
) -> Bridge:
    version = version_of(thesauri)
    key = Key("Corpus", snapshot.corpus, f"targets {source} {target.language}")
    learned = translator(graph, thesauri, source, target.language)

    def renew() -> Targets:
        held = graph.cache.latest(key, Targets)
        held = held if held and held.version == version else None
        if held and held.words == target.words:
            return held
        targets = replace(Targets.of(learned, target, held), version=version)
        if held is None or _worth_a_save(held.words, targets.words):
            graph.cache.save(key, targets, version)
        return targets

    def build() -> Bridge:
        return Bridge(
            learned, target, graph.cache.memo(key, f"{version}/{snapshot.version}", renew)
        )

    return snapshot.derive(("bridge", source, target.language, version), build)


def length_norms(snapshot: Snapshot) -> Floats:
    def build() -> Floats:
        counts: Sparse = snapshot.terms.counts
        lengths = np.ones(counts.shape[0], np.float32) @ counts
        return bm25.length_norms(lengths) if len(lengths) else lengths

    return snapshot.derive("length norms", build)


def _lexicon(graph: Graph, snapshot: Snapshot, language: str, words: list[str]) -> Lexicon:
    key = Key("Corpus", snapshot.corpus, f"lexicon {language}")

    def renew() -> Lexicon:
        held = graph.cache.latest(key, Lexicon)
        if held and held.words == words:
            return held
        lexicon = Lexicon.of(words, language, held)
        if held is None or _worth_a_save(held.words, words):
            graph.cache.save(key, lexicon, snapshot.version)
        return lexicon

    return graph.cache.memo(key, snapshot.version, renew)


def _worth_a_save(before: list[str], after: list[str]) -> bool:
    return len(before) // _WORDS_WORTH_A_SAVE != len(after) // _WORDS_WORTH_A_SAVE
