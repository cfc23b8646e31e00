"""Explain a hit by words: which query word matched which term, and which concepts are shared."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

from kosgraph.queries.search import snippets
from kosgraph.queries.search.results import (
    Correction,
    LabelledConcept,
    Mark,
    SharedConcept,
    WordMatch,
)
from kosgraph.queries.search.signals.base import Contribution, Explanation, HitText
from kosgraph.queries.search.signals.words.word_forms import reason_for
from kosgraph.queries.translation.corpus_translator import Reason
from kosgraph.text.compounds import hyphenated_words
from kosgraph.text.labels import LabelMatcher
from kosgraph.text.languages import primary
from kosgraph.text.stems import stems
from kosgraph.text.words import spellings, words

if TYPE_CHECKING:
    from kosgraph.queries.search.signals.words.label_index import QueryConcept
    from kosgraph.queries.search.signals.words.word_signal import Matches, WordSignal

# A word that adds a smaller share of a hit's score is not marked in the text.
_MIN_SHARE_MARKED = 0.03


class Explainer:
    """Explains the hits of one query. Work that several hits need is done only once."""

    def __init__(self, signal: WordSignal, matches: Matches, text: str) -> None:
        self._signal, self._matches = signal, matches
        self._language = signal.labels.language
        self._spellings = spellings(text)
        self._expansions: dict[str, dict[str, list[tuple[int, int, float]]]] = {}
        self._matchers: dict[str, LabelMatcher] = {}

    def concepts(self) -> list[LabelledConcept]:
        return [self._concept(*one[:2], self._language) for one in self._matches.concepts]

    def unmatched(self) -> list[str]:
        starts = self._matches.impacts.indptr
        missed = (w for at, w in enumerate(self._matches.words) if starts[at] == starts[at + 1])
        return list(dict.fromkeys(self._typed(word.typed) for word in missed))

    def corrections(self) -> list[Correction]:
        shown = self._signal.snapshot.spellings
        return [
            Correction(self._typed(word), " ".join(shown.get(term, term) for term in meant))
            for word, meant in sorted(self._matches.corrections.items())
        ]

    def explain(self, hits: Sequence[tuple[HitText, float]]) -> Iterator[Explanation]:
        impacts = self._matches.impacts[:, [hit.document for hit, _ in hits]].toarray().T
        for (hit, score), row in zip(hits, impacts, strict=True):
            yield self._explanation(hit, score, (row * (score / row.sum())).tolist())

    def _explanation(self, hit: HitText, score: float, added: list[float]) -> Explanation:
        """`added` has the part of `score` that comes from each word, and then from each concept."""
        matched, weights = self._matched_words(hit, added)
        concept_scores = zip(self._matches.concepts, added[len(self._matches.words) :], strict=True)
        shared = [self._shared(one, hit.language, part) for one, part in concept_scores if part]
        shared.sort(key=lambda concept: -concept.score)
        uris, by_concepts = {one.uri for one in shared}, sum(one.score for one in shared)
        by_words = score - by_concepts if matched or not by_concepts else 0

        found, focus = snippets.occurrences(hit.text, weights), None
        if found:
            focus = snippets.best_start(found, weights)
        elif mentions := self._concept_marks(hit.text, hit.language, uris):
            focus = mentions[0].start

        def marks(places: list[snippets.Occurrence], text: str, offset: int = 0) -> list[Mark]:
            spans = snippets.within(places, offset, len(text))
            return [Mark(*span) for span in spans] + self._concept_marks(text, hit.language, uris)

        return Explanation(
            [
                Contribution("words", by_words, matched),
                Contribution("concepts", by_concepts, shared),
            ],
            focus,
            marks(snippets.occurrences(hit.title, weights), hit.title),
            partial(marks, found),
        )

    def _matched_words(
        self, hit: HitText, added: list[float]
    ) -> tuple[list[WordMatch], dict[str, float]]:
        """The best match of each query word, and the terms to mark with their weights."""
        expansion = self._expansion(hit.language)
        text = f"{hit.title} {hit.text}"
        written = chain(words(text), (token.word for token in hyphenated_words(text)))
        counts = Counter(filter(expansion.__contains__, written))
        # The most frequent term comes first, so it wins a tie.
        links = [(term, *link) for term, _ in counts.most_common() for link in expansion[term]]
        strongest: dict[int, tuple[float, str, int]] = {}
        for term, word, link, weight in links:
            if added[word] and weight > strongest.get(word, (0,))[0]:
                strongest[word] = weight, term, link
        weights: dict[str, float] = {}
        threshold = _MIN_SHARE_MARKED * sum(added)
        for term, word, _, weight in links:
            if added[word] > threshold and 2 * weight >= strongest[word][0]:
                weights[term] = max(weights.get(term, 0), added[word])
        matched = [
            self._word_match(hit.language, word, term, link, added[word])
            for word, (_, term, link) in strongest.items()
        ]
        return sorted(matched, key=lambda match: (-match.score, match.word)), weights

    def _expansion(self, language: str) -> dict[str, list[tuple[int, int, float]]]:
        """The expanded query: for each term, the (word, link, weight) triples that lead to it."""
        if language not in self._expansions:
            links = (part.tolist() for part in self._matches.expansions[language].links)
            reached = defaultdict(list)
            for link, (word, row, weight) in enumerate(zip(*links, strict=True)):
                reached[self._signal.postings.name(row)].append((word, link, weight))
            self._expansions[language] = reached
        return self._expansions[language]

    def _word_match(
        self, language: str, word: int, term: str, link: int, score: float
    ) -> WordMatch:
        links, causes, translation = self._matches.expansions[language]
        asked, cause, source = self._matches.words[word], int(causes[link]), None
        if translation:
            reason = cast("Any", Reason(translation.reasons[cause]).name.lower())
            thesaurus, concept = translation.origins[cause].tolist()
            source = self._concept(thesaurus, concept, language) if concept >= 0 else None
        elif asked.form != asked.typed:
            reason = "typo"
        else:
            reason = reason_for(cause, len(set(stems([asked.form, term], language))) == 1)
        shown = self._signal.snapshot.spellings.get(term, term)
        weight = float(links.weight[link])
        return WordMatch(self._typed(asked.typed), shown, reason, weight, score, source)

    def _typed(self, word: str) -> str:
        return self._spellings.get(word, word)

    def _shared(self, concept: QueryConcept, language: str, score: float) -> SharedConcept:
        query, document = (self._concept(*concept[:2], one) for one in (self._language, language))
        return SharedConcept(
            query.vocab, query.uri, query.label, document.label, concept.written, score
        )

    def _concept(self, thesaurus: int, concept: int, language: str) -> LabelledConcept:
        records, key = self._signal.labels.records, (thesaurus, concept, language)
        if key not in records:
            source = self._signal.thesauri[thesaurus]
            label = source.label(concept, language)
            records[key] = LabelledConcept(source.name, source.uris[concept], label)
        return records[key]

    def _concept_marks(self, text: str, language: str, uris: set[str]) -> list[Mark]:
        if not (uris and text):
            return []
        thesauri, concepts = self._signal.thesauri, self._matches.concepts
        if language not in self._matchers:
            labels = [
                (at, label.text)
                for at, one in enumerate(concepts)
                for label in thesauri[one.thesaurus].labels.of(one.concept)
                if primary(label.lang) in (language, "")
            ]
            self._matchers[language] = LabelMatcher(labels, language)
        found = (
            Mark(start, end, thesauri[concepts[at].thesaurus].uris[concepts[at].concept])
            for at, _, start, end in self._matchers[language].find(text)
        )
        return list(dict.fromkeys(mark for mark in found if mark.uri in uris))
