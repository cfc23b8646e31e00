"""Say why a document was found by words: which word met which term, and which concepts."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple, cast

from kosgraph.arrays import Floats, columns_of
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search import snippets
from kosgraph.queries.search.by_words import Matches, WordRanker
from kosgraph.queries.search.concepts import QueryConcept
from kosgraph.queries.search.results import LabelledConcept, Mark, SharedConcept, Snippet, WordMatch
from kosgraph.queries.translation.corpus_translator import Reason
from kosgraph.text.labels import LabelMatcher
from kosgraph.text.languages import primary
from kosgraph.text.words import spellings, words

# A word that adds less of a hit's score is not marked in its text.
_LEAST_SHARE_MARKED = 0.03


class Explanation(NamedTuple):
    words: tuple[WordMatch, ...]
    concepts: tuple[SharedConcept, ...]
    title_marks: tuple[Mark, ...]
    snippet: Snippet


def concept_record(thesaurus: Thesaurus, concept: int, language: str) -> LabelledConcept:
    return LabelledConcept(
        thesaurus.name, thesaurus.uris[concept], thesaurus.label(concept, language)
    )


class Explainer:
    """For one query's matches. What several hits have in common is worked out once."""

    def __init__(self, ranker: WordRanker, matches: Matches, text: str) -> None:
        self._ranker, self._matches = ranker, matches
        self._language = ranker.labels.language
        self._spellings = spellings(text)
        self._expansions: dict[str, dict[str, list[tuple[int, int, float]]]] = {}
        self._matchers: dict[str, LabelMatcher] = {}
        self._concepts = ranker.labels.records

    def named(self) -> tuple[LabelledConcept, ...]:
        return tuple(self._concept(*one[:2], self._language) for one in self._matches.concepts)

    def unmatched(self) -> tuple[str, ...]:
        starts = self._matches.impacts.indptr
        missed = (w for at, w in enumerate(self._matches.words) if starts[at] == starts[at + 1])
        return tuple(self._spellings.get(word, word) for word in missed)

    def explain(
        self, language: str, title: str, text: str, scores: Floats, focus: int
    ) -> Explanation:
        """`scores` has what each row of the matches added; `focus` is for a text with no match."""
        added, count = scores.tolist(), len(self._matches.words)
        expansion = self._expansion(language)
        strongest: dict[int, tuple[float, str, int]] = {}
        worth: dict[str, float] = {}
        least = _LEAST_SHARE_MARKED * sum(added)
        running = words(f"{title} {text}")
        counts = Counter(filter(expansion.__contains__, running))
        terms = [term for term, _ in counts.most_common()]  # so the commonest wins a tie
        for term in terms:
            for word, link, weight in expansion[term]:
                if added[word] and weight > strongest.get(word, (0,))[0]:
                    strongest[word] = weight, term, link
        for term in terms:
            for word, _, weight in expansion[term]:
                if added[word] > least and 2 * weight >= strongest[word][0]:
                    worth[term] = max(worth.get(term, 0), added[word])
        met = [
            self._word_match(language, word, term, link, added[word])
            for word, (_, term, link) in strongest.items()
        ]
        shared = [
            self._shared(named, language, score)
            for named, score in zip(self._matches.concepts, added[count:], strict=True)
            if score
        ]
        uris = {concept.uri for concept in shared}
        found = snippets.places(text, worth)
        if found:
            focus = snippets.richest(found, worth)
        elif mentions := self._concept_marks(text, language, uris):
            focus = mentions[0].start
        excerpt, shift = snippets.excerpt(text, focus)

        def marks(shown: str, spans: list[tuple[int, int]]) -> tuple[Mark, ...]:
            every = [Mark(*span) for span in spans] + self._concept_marks(shown, language, uris)
            return tuple(sorted(every, key=lambda mark: (mark.start, -mark.end)))

        return Explanation(
            tuple(sorted(met, key=lambda match: (-match.score, match.word))),
            tuple(sorted(shared, key=lambda concept: -concept.score)),
            marks(title, [place[:2] for place in snippets.places(title, worth)]),
            Snippet(excerpt, marks(excerpt, snippets.within(found, shift, len(excerpt)))),
        )

    def _expansion(self, language: str) -> dict[str, list[tuple[int, int, float]]]:
        """For each term that the query reaches: from which word, by which link, how strongly."""
        if language not in self._expansions:
            lexicon = self._ranker.sections[language].lexicon
            links = (part.tolist() for part in self._matches.translations[language].links)
            reached = defaultdict(list)
            for link, (word, stem, weight) in enumerate(zip(*links, strict=True)):
                for term in columns_of(lexicon.members, stem).tolist():
                    reached[lexicon.words[term]].append((word, link, weight))
            self._expansions[language] = reached
        return self._expansions[language]

    def _word_match(
        self, language: str, word: int, term: str, link: int, score: float
    ) -> WordMatch:
        translation, asked = self._matches.translations[language], self._matches.words[word]
        thesaurus, concept = translation.witnesses[link]
        return WordMatch(
            self._spellings.get(asked, asked),
            self._ranker.snapshot.spellings.get(term, term),
            cast("Any", Reason(translation.reasons[link]).name.lower()),
            float(translation.links.weight[link]),
            score,
            self._concept(thesaurus, concept, language) if concept >= 0 else None,
        )

    def _shared(self, named: QueryConcept, language: str, score: float) -> SharedConcept:
        asked, own = (self._concept(*named[:2], one) for one in (self._language, language))
        return SharedConcept(asked.vocab, asked.uri, asked.label, own.label, named.written, score)

    def _concept(self, thesaurus: int, concept: int, language: str) -> LabelledConcept:
        key = int(thesaurus), int(concept), language
        if key not in self._concepts:
            self._concepts[key] = concept_record(self._ranker.thesauri[thesaurus], *key[1:])
        return self._concepts[key]

    def _concept_marks(self, text: str, language: str, uris: set[str]) -> list[Mark]:
        if not (uris and text):
            return []
        thesauri, named = self._ranker.thesauri, self._matches.concepts
        if language not in self._matchers:
            labels = [
                (at, label.text)
                for at, one in enumerate(named)
                for label in thesauri[one.thesaurus].labels.of(one.concept)
                if primary(label.lang) in (language, "")
            ]
            self._matchers[language] = LabelMatcher(labels, language)
        found = (
            Mark(start, end, thesauri[named[at].thesaurus].uris[named[at].concept])
            for at, _, start, end in self._matchers[language].find(text)
        )
        return list(dict.fromkeys(mark for mark in found if mark.uri in uris))
