"""The training set: a vocabulary and a corpus's subjects, as they are in the graph now."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

import numpy as np

from kosgraph.arrays import Ints, Sparse, only_columns, sparse
from kosgraph.graph.cache import Key, Memo
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.language_chooser import LanguageChooser
from kosgraph.queries.multilingual.partitions import corpus_translator, language_partition
from kosgraph.queries.selection import By, concept_matrix
from kosgraph.queries.subjects.index import BagsOfWords, SubjectIndex, build_index
from kosgraph.queries.subjects.ranker import SubjectRanker, label_bags, main_language
from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.store.membership import Membership
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.snapshots import snapshot
from kosgraph.store.text_index import TextIndex
from kosgraph.store.thesauri import thesaurus

_LABELS_KEPT = 1 << 16
_NOTHING = Membership([], sparse([], [], (0, 0)))
_NO_CORPUS = Snapshot(
    "", "", 0, "", [], np.empty(0, np.str_), _NOTHING, _NOTHING, _NOTHING, TextIndex.of((), 0), {}
)


@dataclass(frozen=True)
class TrainingSet:
    graph: Graph
    thesaurus: Thesaurus
    corpus: Snapshot
    sources: TranslationSources
    subjects: Sparse  # all documents × concepts
    documents: Ints  # the documents to learn from
    complete: bool = True  # no document is held out, so derived values may be cached on disk
    _rankers: Memo = field(default_factory=Memo, init=False)

    def ranker(self, language: str) -> SubjectRanker:
        def build() -> SubjectRanker:
            other, native_share = main_language(self._language_counts, language)
            index = self._index(self.label_languages(language))
            translator = None
            if other:
                lexicon = language_partition(self.graph, self.corpus, other).lexicon
                translator = corpus_translator(
                    self.graph, self.corpus, self.sources, language, lexicon
                )
            return SubjectRanker(self.thesaurus, language, index, translator, native_share)

        return self._rankers.get(language, build)

    @cached_property
    def label(self) -> Callable[[int, str], str]:
        """A cached function for a concept's label. Choosing a label is slower than scoring."""
        return lru_cache(_LABELS_KEPT)(self.thesaurus.label)

    def label_languages(self, language: str) -> list[str]:
        """The languages of the labels to match: the text's and the corpus's main language."""
        wanted = language, main_language(self._language_counts, language)[0]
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
        return LanguageChooser(self.graph, self.corpus, [self.thesaurus], self.sources.dictionaries)

    def _labels(self, languages: list[str]) -> BagsOfWords:
        key = Key("Vocabulary", self.thesaurus.name, f"label words {languages}")
        build = partial(label_bags, self.thesaurus, languages)
        return self.graph.cache.get(key, self.thesaurus.fingerprint, BagsOfWords, build)

    def _index(self, languages: list[str]) -> SubjectIndex:
        corpus, chosen = self.corpus, self.documents

        def build() -> SubjectIndex:
            counts, subjects = corpus.terms.counts[:, chosen], self.subjects[chosen]
            documents = BagsOfWords(corpus.terms.names, counts, corpus.languages[chosen], subjects)
            mentions = _by_concept(corpus, self.thesaurus, "mention")[chosen]
            return build_index(documents, mentions, self._labels(languages), languages[0])

        if not self.complete:
            return build()
        key = _key(self.thesaurus, corpus, f"subject index {languages}")
        return self.graph.cache.get(key, _version(self.thesaurus, corpus), SubjectIndex, build)


def training_set(graph: Graph, catalog: Catalog, vocab: str, corpus: str | None) -> TrainingSet:
    concepts = thesaurus(graph, catalog, vocab)
    edges = _NO_CORPUS if corpus is None else snapshot(graph, catalog, corpus)
    sources = (
        TranslationSources([]) if corpus is None else TranslationSources.of(graph, catalog, corpus)
    )

    def build() -> TrainingSet:
        subjects = _by_concept(edges, concepts, "subject")
        documents = np.flatnonzero(np.diff(subjects.indptr))
        return TrainingSet(graph, concepts, edges, sources, subjects, documents)

    version = f"{_version(concepts, edges)}/{sources.version}"
    return graph.cache.memo(_key(concepts, edges, "training set"), version, build)


def _by_concept(corpus: Snapshot, thesaurus: Thesaurus, by: By) -> Sparse:
    """A snapshot's mentions or subjects as documents × concepts, without deprecated concepts."""
    return only_columns(concept_matrix(corpus, thesaurus, by).T.tocsr(), ~thesaurus.deprecated)


def _key(thesaurus: Thesaurus, corpus: Snapshot, what: str) -> Key:
    if corpus is _NO_CORPUS:
        return Key("Vocabulary", thesaurus.name, what)
    return Key("Corpus", corpus.corpus, what, (("Vocabulary", thesaurus.name),))


def _version(thesaurus: Thesaurus, corpus: Snapshot) -> str:
    return f"{corpus.fingerprint}/{thesaurus.fingerprint}"
