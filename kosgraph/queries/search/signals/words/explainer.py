"""Explain a hit by words: which query word matched which term, and which concepts are shared."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from kosgraph.arrays import Floats, columns_of
from kosgraph.queries.search import snippets
from kosgraph.queries.search.evidence import LabelledConcept, MatchReason, SharedConcept, WordMatch
from kosgraph.queries.search.results import Correction, Mark
from kosgraph.queries.search.signals.base import Contribution, Explanation, HitText
from kosgraph.queries.search.signals.words.word_forms import reason_for
from kosgraph.queries.translation.reasons import Reason
from kosgraph.store.documents import full_text
from kosgraph.text.compounds import hyphenated_words
from kosgraph.text.stems import stems
from kosgraph.text.words import spellings, words

if TYPE_CHECKING:
    from kosgraph.queries.search.signals.words.label_index import QueryConcept
    from kosgraph.queries.search.signals.words.matches import Matches
    from kosgraph.queries.search.signals.words.word_signal import WordSignal

# A word that adds a smaller share of a hit's score is not marked in the text.
_MIN_SHARE_MARKED = 0.03
_REASONS: dict[int, MatchReason] = {
    Reason.SAME_WORD: "stem",
    Reason.TRANSLATION: "label",
    Reason.PART: "lookalike",
    Reason.LAST_PART: "lookalike",
    Reason.LOOKALIKE: "lookalike",
    Reason.SPELLING: "spelling",
}


class Explainer:
    """Explains the hits of one query. Work that several hits need is done only once."""

    def __init__(self, signal: WordSignal, matches: Matches, text: str) -> None:
        self._signal, self._matches = signal, matches
        self._language = signal.labels.language
        self._spellings = spellings(text)
        self._expansions: dict[str, dict[str, list[tuple[int, int, float]]]] = {}

    def concepts(self) -> list[LabelledConcept]:
        return [self._concept(*one[:2], self._language) for one in self._matches.concepts]

    def unmatched(self, scores: Floats) -> list[str]:
        """The words that add to no document's score."""
        missed = (
            self._typed(word.typed)
            for at, word in enumerate(self._matches.words)
            if not (word.in_phrase or scores[columns_of(self._matches.impacts, at)].any())
        )
        return list(dict.fromkeys(missed))

    def lacks_translations(self) -> bool:
        """Whether some word has no match, or only doubtful ones."""
        matches = self._matches
        sure = np.diff(matches.impacts.indptr)[: len(matches.words)]
        sure -= np.diff(matches.doubtful.indptr)
        unsure = (matches.words[at] for at in np.flatnonzero(sure == 0))
        return any(word.form.isalpha() and not word.in_phrase for word in unsure)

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

        in_title, in_text = self._concept_marks(hit, uris)
        found, focus = snippets.occurrences(hit.text, weights), None
        if shown := [one for one in found if hit.passage[0] <= one.start < hit.passage[1]]:
            focus = snippets.best_start(shown, weights)
        elif in_text:
            focus = in_text[0].start

        def marks(
            places: list[snippets.Occurrence], mentions: list[Mark], text: str, offset: int = 0
        ) -> list[Mark]:
            spans = snippets.within(places, offset, len(text))
            moved = (Mark(one.start - offset, one.end - offset, one.uri) for one in mentions)
            inside = [one for one in moved if one.start >= 0 and one.end <= len(text)]
            return [Mark(*span) for span in spans] + inside

        return Explanation(
            [
                Contribution("words", by_words, matched),
                Contribution("concepts", by_concepts, shared),
            ],
            focus,
            marks(snippets.occurrences(hit.title, weights), in_title, hit.title),
            partial(marks, found, in_text),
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
        asked, cause = self._matches.words[word], int(causes[link])
        if translation:
            reason = _REASONS[translation.reasons[cause]]
        elif asked.form != asked.typed:
            reason = "prefix" if asked.completions else "typo"
        else:
            reason = reason_for(cause, len(set(stems([asked.form, term], language))) == 1)
        shown = self._signal.snapshot.spellings.get(term, term)
        weight = float(links.weight[link])
        match = WordMatch(self._typed(asked.typed), shown, reason, weight, score)
        example = translation.examples[cause] if translation else -1
        return self._with_origin(match, example, language) if example >= 0 else match

    def _with_origin(self, match: WordMatch, example: int, language: str) -> WordMatch:
        """Add the concept or the dictionary entry from which a translation was learned."""
        translator = self._signal.translators[language].translator
        source, concept = translator.origins[example].tolist()
        if concept >= 0:
            return replace(match, concept=self._concept(source, concept, language))
        return replace(
            match,
            reason="dictionary" if match.reason == "label" else match.reason,
            dictionary=self._signal.source_names[source],
            entry=translator.entries[example],
        )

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

    def _concept_marks(self, hit: HitText, uris: set[str]) -> tuple[list[Mark], list[Mark]]:
        """The marks in the title and in the text. A mention depends on the whole document."""
        whole, thesauri = full_text(*hit.stored), self._signal.thesauri
        asked = self._matches.concepts
        numbers = {
            one.thesaurus for one in asked if thesauri[one.thesaurus].uris[one.concept] in uris
        }
        found = {
            (start, end, uri)
            for number in numbers
            for concept, _, start, end in self._signal.labels.mentions(number, whole, hit.language)
            if (uri := thesauri[number].uris[concept]) in uris
        }
        shown = snippets.single_spaced_offsets(whole, {at for one in found for at in one[:2]})
        text_start = len(hit.title) + bool(hit.title)
        places = [(shown[start], shown[end], uri) for start, end, uri in sorted(found)]
        return (
            [Mark(start, end, uri) for start, end, uri in places if start < text_start],
            [Mark(a - text_start, b - text_start, uri) for a, b, uri in places if a >= text_start],
        )
