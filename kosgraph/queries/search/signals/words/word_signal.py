"""Score documents by the words and the concepts that they share with queries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack

from kosgraph.arrays import Floats, Mask, Sparse, binary, sparse
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import (
    LanguagePartition,
    corpus_translator,
    language_partition,
)
from kosgraph.queries.search import bm25
from kosgraph.queries.search.signals.base import Query, QueryResult, SearchContext, Signal
from kosgraph.queries.search.signals.words.completions import (
    TRANSLATED_COMPLETIONS,
    with_completions,
)
from kosgraph.queries.search.signals.words.explainer import Explainer
from kosgraph.queries.search.signals.words.label_index import LabelIndex, QueryConcept
from kosgraph.queries.search.signals.words.matches import Expansion, Matches
from kosgraph.queries.search.signals.words.postings import Postings
from kosgraph.queries.search.signals.words.query_words import (
    QueryWord,
    corrected,
    query_words,
    with_phrases,
)
from kosgraph.queries.search.signals.words.typos import correction
from kosgraph.queries.search.signals.words.weighted_terms import WeightedTerms
from kosgraph.queries.search.signals.words.word_forms import WordForms
from kosgraph.queries.selection import concept_documents
from kosgraph.queries.translation.advice import dictionary_advice
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.store.dictionaries import dictionaries_of
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.lemmas import is_known
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import words

# It is low because the words of a concept's label have already been counted.
_CONCEPT_WEIGHT = 0.125
_KEYWORDS_PER_DOCUMENT = 40


@dataclass(frozen=True)
class WordSignal(Signal):
    name = "words"

    snapshot: Snapshot
    postings: Postings
    thesauri: Sequence[Thesaurus]
    labels: LabelIndex
    partitions: dict[str, LanguagePartition]
    forms: WordForms | None  # if there are documents in the query's language
    translators: dict[str, CorpusTranslator]  # for the partitions in other languages
    source_names: list[str]  # of the thesauri and the dictionaries that they were learned from
    dictionary_advice: str
    exact: bool
    prefix: bool

    @classmethod
    def of(cls, context: SearchContext, language: str) -> "WordSignal":
        """Languages in which no document passes the filters are skipped."""
        graph, snapshot, thesauri = context.graph, context.snapshot, context.thesauri
        allowed, partitions, forms, translators = context.allowed, {}, None, {}
        dictionaries = dictionaries_of(graph, context.catalog, snapshot.corpus)
        sources = TranslationSources(thesauri, dictionaries)
        translator_into = partial(corpus_translator, graph, snapshot, sources, language)
        for name in snapshot.language_counts:
            one = language_partition(graph, snapshot, name)
            if name == language:
                forms = WordForms.of(graph, snapshot, one)
            if allowed is None or one.documents is None or (allowed & one.documents).any():
                partitions[name] = one
                if name != language:
                    translators[name] = translator_into(one.lexicon)
        main = next(iter(translators), None)
        return cls(
            snapshot,
            Postings.of(snapshot),
            thesauri,
            LabelIndex(graph, thesauri, language),
            partitions,
            forms,
            translators,
            [name for _, name in sources.in_graph],
            dictionary_advice(dictionaries, language, main, snapshot.corpus) if main else "",
            context.exact,
            context.prefix,
        )

    @property
    def is_sparse(self) -> bool:
        # The many translations of a query reach most documents.
        return not self.translators

    def search(self, query: Query) -> QueryResult:
        matches = self.match([query.text], only_keywords=query.document is not None)
        explainer = Explainer(self, matches, query.text)
        scores = matches.scores(0)
        return QueryResult(
            scores,
            explainer.explain,
            explainer.concepts(),
            explainer.unmatched(scores) if self.partitions else (),
            explainer.corrections(),
            self.dictionary_advice
            if query.document is None and explainer.lacks_translations()
            else "",
            lambda passages, _: matches.passage_scores(passages),
        )

    def scores(self, queries: Sequence[str]) -> Iterator[Floats]:
        return map(self.match(queries).scores, range(len(queries)))

    def best(
        self, queries: Sequence[str], allowed: Mask | None, k: int
    ) -> list[bm25.Ranked] | None:
        # The shortcut cannot leave out doubtful matches.
        return None if self.translators else self.match(queries).best(allowed, k)

    def match(self, texts: Sequence[str], *, only_keywords: bool = False) -> Matches:
        word_lists, corrections = (
            (list(map(self._keywords, texts)), {}) if only_keywords else self._read(texts)
        )
        concept_lists = list(map(self.labels.find, texts))
        distinct = sorted({word for some in word_lists for word in some})
        concepts = sorted({concept for some in concept_lists for concept in some})
        row_of: dict[object, int] = {key: at for at, key in enumerate([*distinct, *concepts])}
        rows = [
            {row_of[key] for key in (*its_words, *its_concepts)}
            for its_words, its_concepts in zip(word_lists, concept_lists, strict=True)
        ]
        queries = sparse(
            np.repeat(np.arange(len(rows)), [len(some) for some in rows]),
            [row for some in rows for row in some],
            (len(rows), len(row_of)),
        )
        expansions = {name: self._expansion(distinct, name) for name in self.partitions}
        repeats = np.array([word.times for word in distinct], float)
        weighted = {
            name: [
                WeightedTerms.of(
                    self.postings, self.partitions[name], links, repeats, bool(one.translation)
                )
                for links in one.pools()
            ]
            for name, one in expansions.items()
        }
        parts = {
            name: reduce(add, (one.impacts for one in some)) for name, some in weighted.items()
        }
        nothing = sparse([], [], (len(distinct), len(self.snapshot.ids)))
        impacts = reduce(add, list(parts.values()) or [nothing])
        doubtful = sum((self._doubtful(parts[n], expansions[n]) for n in self.translators), nothing)
        if concepts:
            impacts = vstack([impacts, self._concept_impacts(concepts)], format="csr")
        return Matches(
            distinct,
            concepts,
            queries,
            impacts,
            doubtful,
            expansions,
            [one for some in weighted.values() for one in some],
            corrections,
            self.snapshot.texts.passages,
        )

    def _read(self, texts: Sequence[str]) -> tuple[list[list[QueryWord]], dict[str, list[str]]]:
        """The words of each query, and the corrections that were made to them."""
        language, snapshot = self.labels.language, self.snapshot
        translators = [one.translator for one in self.translators.values()]
        queries = [query_words(text, language, snapshot.terms) for text in texts]
        if self.prefix:
            queries = [
                with_completions(query, text, language, snapshot, translators)
                for query, text in zip(queries, texts, strict=True)
            ]
        whole = {one.form for query in queries for one in query if one.is_whole}
        if corrections := self._corrections(whole):
            queries = [corrected(query, corrections, language) for query in queries]
        if known := [one.source for one in translators]:
            queries = list(map(partial(with_phrases, known=known), queries, texts))
        return queries, corrections

    def _keywords(self, text: str) -> list[QueryWord]:
        """The words of a document that have the highest TF-IDF."""
        stops = stop_words(self.labels.language)
        counts = Counter(word for word in words(text) if word not in stops)
        sizes = np.array([len(self.snapshot.terms.documents(word)) for word in counts])
        weights = np.sqrt(list(counts.values())) * bm25.idf(sizes, len(self.snapshot.ids))
        distinct = [QueryWord(word, word) for word in counts]
        return [distinct[at] for at in bm25.best(weights, _KEYWORDS_PER_DOCUMENT)[0]]

    def _corrections(self, typed: set[str]) -> dict[str, list[str]]:
        """A typo is a word that neither the corpus nor its language nor a translation knows."""
        if self.exact or not self.forms:
            return {}
        language, terms = self.labels.language, self.snapshot.terms
        unknown = [w for w in typed if terms.row(w) is None and not is_known(w, language)]
        if not unknown:
            return {}
        matched = set(self.forms.find(unknown)[0].tolist())
        for translator in self.translators.values():
            matched.update(translator.translate(unknown, guess=False).links.start.tolist())
        found = (
            (word, correction(word, self.forms.terms.terms, terms))
            for at, word in enumerate(unknown)
            if at not in matched and not self.labels.find(word)
        )
        return {word: meant for word, meant in found if meant}

    def _expansion(self, query: Sequence[QueryWord], language: str) -> Expansion:
        if self.forms and language == self.labels.language:
            return Expansion(*self.forms.expand(query))
        translator = self.translators[language]
        asked = [
            (at, word.form.replace("-", "")) for at, word in enumerate(query) if not word.in_phrase
        ]
        for at, word in enumerate(query):
            asked += [(at, form) for form in word.completions[:TRANSLATED_COMPLETIONS]]
        translation = translator.translate([form for _, form in asked], guess=not self.exact)
        form, (link, terms, weight) = translation.links.start, translator.words_of(translation)
        owners = np.array([at for at, _ in asked], np.intp)
        links = Links(owners[form[link]], self.partitions[language].terms[terms], weight)
        best = links.strongest()
        return Expansion(links.only(best), link[best], translation)

    def _doubtful(self, impacts: Sparse, expansion: Expansion) -> Sparse:
        """The impacts on the documents that no reliable translation reaches."""
        assert expansion.translation
        counts = self.postings.counts
        word, row, _ = expansion.links.only(expansion.translation.reliable[expansion.causes])
        reached = sparse(word, row, (impacts.shape[0], counts.shape[0])) @ counts
        return impacts - impacts.multiply(binary(reached))

    def _concept_impacts(self, concepts: list[QueryConcept]) -> Sparse:
        postings = [
            concept_documents(self.snapshot, self.thesauri[one.thesaurus], [one.concept])
            for one in concepts
        ]
        sizes, total = np.array([len(some) for some in postings]), len(self.snapshot.ids)
        weights = _CONCEPT_WEIGHT * np.array([one.weight for one in concepts])
        impacts = bm25.on_grid(weights * bm25.idf(sizes, total)).astype(np.float32)
        starts = np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
        cells = np.repeat(impacts, sizes), np.concatenate(postings), starts
        return csr_array(cells, (len(concepts), total))
