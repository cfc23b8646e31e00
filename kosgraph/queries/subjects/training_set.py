"""A vocabulary and a corpus's subjects as the graph has them now, and the indexers they give."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from kosgraph.arrays import Ints, Sparse, only_columns, sparse
from kosgraph.graph.cache import Key, Memo
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.language_chooser import LanguageChooser
from kosgraph.queries.multilingual.partitions import corpus_translator, language_partition
from kosgraph.queries.selection import By, concept_matrix
from kosgraph.queries.subjects.index import Bags, Index, build_index
from kosgraph.queries.subjects.indexer import Indexer, better_language, label_bags
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.store.snapshot import Membership, Snapshot
from kosgraph.store.snapshots import snapshot
from kosgraph.store.thesauri import thesauri_of, thesaurus

_LABELS_KEPT = 1 << 16
_NOTHING = Membership([], sparse([], [], (0, 0)))
_NO_CORPUS = Snapshot("", "", 0, "", [], np.empty(0, np.str_), _NOTHING, _NOTHING, _NOTHING, {})


@dataclass(frozen=True)
class TrainingSet:
    graph: Graph
    thesaurus: Thesaurus
    corpus: Snapshot
    dictionaries: Sequence[Thesaurus]
    subjects: Sparse  # all documents × concepts
    documents: Ints  # those to learn from
    whole: bool = True  # none is held out, so what is derived may be stored
    _indexers: Memo = field(default_factory=Memo, init=False)

    def without(self, documents: Ints) -> "TrainingSet":
        return replace(self, documents=np.setdiff1d(self.documents, documents), whole=False)

    def indexer(self, language: str) -> Indexer:
        def build() -> Indexer:
            other, native = better_language(self._language_counts, language)
            index = self._index(self.label_languages(language))
            across = self._bridge(language, other) if other else None
            return Indexer(self.thesaurus, language, index, across, native)

        return self._indexers.get(language, build)

    @cached_property
    def label(self) -> Callable[[int, str], str]:
        """A concept's label in a language. Choosing it takes longer than scoring the concept."""
        return lru_cache(_LABELS_KEPT)(self.thesaurus.label)

    def label_languages(self, language: str) -> list[str]:
        """The labels that a text is held against: its own language's, and the corpus's."""
        wanted = language, better_language(self._language_counts, language)[0]
        offered = self.thesaurus.languages
        return [one for one in offered if one in wanted] or offered[:1] or [language]

    def language_of(self, text: str) -> str:
        served = self._chooser.served
        return served[0] if len(served) == 1 else self._chooser.choose(text)

    @cached_property
    def _language_counts(self) -> Counter[str]:
        return Counter(self.corpus.languages[self.documents].tolist())

    @cached_property
    def _chooser(self) -> LanguageChooser:
        return LanguageChooser(self.graph, self.corpus, [self.thesaurus])

    def _labels(self, languages: list[str]) -> Bags:
        source = self.thesaurus
        key = Key("Vocabulary", source.name, f"label words {languages}")
        return self.graph.cache.get(
            key, source.fingerprint, Bags, lambda: label_bags(source, languages)
        )

    def _index(self, languages: list[str]) -> Index:
        corpus, chosen = self.corpus, self.documents

        def build() -> Index:
            counts, subjects = corpus.terms.counts[:, chosen], self.subjects[chosen]
            documents = Bags(corpus.terms.names, counts, corpus.languages[chosen], subjects)
            mentions = _by_concept(corpus, self.thesaurus, "mention")[chosen]
            return build_index(documents, mentions, self._labels(languages), languages[0])

        if not self.whole:
            return build()
        key = _key(self.thesaurus, corpus, f"subject index {languages}")
        return self.graph.cache.get(key, _version(self.thesaurus, corpus), Index, build)

    def _bridge(self, source: str, target: str) -> CorpusTranslator:
        lexicon = language_partition(self.graph, self.corpus, target).lexicon
        return corpus_translator(self.graph, self.corpus, self.dictionaries, source, lexicon)


def training_set(graph: Graph, catalog: Catalog, vocab: str, corpus: str | None) -> TrainingSet:
    source = thesaurus(graph, catalog, vocab)
    held = _NO_CORPUS if corpus is None else snapshot(graph, catalog, corpus)
    dictionaries = [] if corpus is None else thesauri_of(graph, catalog, corpus)

    def build() -> TrainingSet:
        subjects = _by_concept(held, source, "subject")
        documents = np.flatnonzero(np.diff(subjects.indptr))
        return TrainingSet(graph, source, held, dictionaries, subjects, documents)

    version = " ".join([_version(source, held), *(one.fingerprint for one in dictionaries)])
    return graph.cache.memo(_key(source, held, "teacher"), version, build)


def _by_concept(corpus: Snapshot, source: Thesaurus, by: By) -> Sparse:
    """A snapshot's mentions or subjects as documents × the vocabulary's live concepts."""
    return only_columns(concept_matrix(corpus, source, by).T.tocsr(), ~source.deprecated)


def _key(source: Thesaurus, corpus: Snapshot, what: str) -> Key:
    if corpus is _NO_CORPUS:
        return Key("Vocabulary", source.name, what)
    return Key("Corpus", corpus.corpus, what, (("Vocabulary", source.name),))


def _version(source: Thesaurus, corpus: Snapshot) -> str:
    return f"{corpus.version}/{source.fingerprint}"
