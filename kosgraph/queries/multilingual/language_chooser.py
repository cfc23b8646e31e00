"""Choose a query's language: the one in which its words are likeliest, by naive Bayes.

A query is too short for a language detector alone, which is also slow to load. So the detector is
asked only when the words leave the choice open.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual import word_usage
from kosgraph.queries.multilingual.partitions import language_partition
from kosgraph.store.dictionaries import Dictionary
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.folding import unaccented
from kosgraph.text.languages import UNDETERMINED, language_scores
from kosgraph.text.lemmas import is_known
from kosgraph.text.stop_words import stop_words
from kosgraph.text.words import words

_CHARACTERS_READ = 500

# The least probability of a word in a language. The sources' counts may give it more.
_STOP_WORD = 5e-4
_IN_WORD_LIST = 3e-6
_UNKNOWN = 1e-8
_IN_ANOTHER_SCRIPT = 1e-12
# A query in any language may borrow a word of the corpus, if it is as rare as a name.
_BORROWED, _MOST_BORROWED = 0.3, 3e-5

# Log odds. The corpus's commonest language has 0.
_WITHOUT_DOCUMENTS = -2.0  # and less, the fewer of its words are known, within these bounds
_FEW_WORDS, _MANY_WORDS = 2000, 10_000
_NOT_SERVED = -8.0
_ENGLISH = 0.3  # other languages' word lists hold many of its words
_GERMAN_NOUN = 1.0  # for a single word with a capital
_TYPO = 4.0  # for a word that no language knows, and that is one edit from a word of the corpus
_CLEAR_LEAD = 3.0

_DETECTOR_WEIGHT = 2.0
# The first use of a word list takes seconds, so only the likeliest languages' are opened.
_WORD_LISTS_TRIED = 2
_SURE = 0.5
_SHORTEST_TYPO = 5
_SHORTEST_FOREIGN_WORD = 8


class _Reading(NamedTuple):
    """A query, taken to be in one language."""

    score: float
    language: str
    uncounted: list[str]  # the words that no source has
    unknown: list[str]  # those of them that the word list lacks too


class LanguageChooser:
    """Chooses among the languages that are `served`, unless a query is clearly in another."""

    def __init__(
        self,
        graph: Graph,
        snapshot: Snapshot,
        thesauri: Sequence[Thesaurus],
        dictionaries: Sequence[Dictionary] = (),
        others: Collection[str] = (),
    ) -> None:
        """`others` are additional languages that a query may have, such as those of spaces."""
        self._graph, self._snapshot = graph, snapshot
        self._thesauri, self._dictionaries = thesauri, dictionaries
        translated = (language for one in dictionaries for language in one.languages)
        self._main = [*snapshot.language_counts, *translated]
        labelled = (language for one in thesauri for language in one.languages)
        self.served = list(dict.fromkeys([*self._main, *labelled, *others]))

    def choose(self, text: str) -> str:
        text = text[:_CHARACTERS_READ]
        query = [word for word in dict.fromkeys(words(text)) if word[0].isalpha()]
        if not query:
            return next(iter(self.served), UNDETERMINED)
        priors = self._priors.copy()
        if "de" in priors and len(query) == 1 and text.istitle():
            priors["de"] += _GERMAN_NOUN
        readings = self._readings(query, priors, self._main)
        if not readings or self._may_be_foreign(query, readings[0]):
            return self._with_detector(text, query, priors, only_served=False)
        best, *rest = readings
        if best.unknown and any(best.score - one.score < _CLEAR_LEAD for one in rest):
            return self._with_detector(text, query, priors, only_served=True)
        return best.language

    def _may_be_foreign(self, query: list[str], best: _Reading) -> bool:
        """Whether enough is unknown to tell another language from a name or a typo."""
        if not set("".join(best.unknown)).issubset(self._letters[best.language]):
            return True
        if len(query) == 1:
            return any(len(word) >= _SHORTEST_FOREIGN_WORD for word in best.unknown)
        return bool(best.unknown) and len(best.uncounted) > max(1, len(query) / 4)

    def _with_detector(
        self, text: str, query: list[str], priors: dict[str, float], *, only_served: bool
    ) -> str:
        detected = language_scores(text)
        likeliest, lowest = max(detected, key=detected.__getitem__), min(detected.values())
        if not only_served:
            priors.setdefault(likeliest, _NOT_SERVED)
        # The corpus may be in a language that the detector lacks, and takes for another.
        detected = dict.fromkeys(self._in_corpus, detected[likeliest]) | detected
        odds = {one: priors[one] + _DETECTOR_WEIGHT * detected.get(one, lowest) for one in priors}
        tried = sorted(self.served, key=lambda one: -detected.get(one, lowest))[:_WORD_LISTS_TRIED]
        tried += [likeliest] if detected[likeliest] > log(_SURE) else []
        readings = self._readings(query, odds, [*self._main, *tried])
        unknown = set(query).intersection(*(one.unknown for one in readings))
        best = max(readings, key=lambda one: one.score + _TYPO * self._typos(unknown, one.language))
        return best.language

    def _readings(
        self, query: list[str], odds: dict[str, float], listed: list[str]
    ) -> list[_Reading]:
        """The best reading first. Only the word lists of the `listed` languages are opened."""
        borrowed = {word: self._borrowed(word) for word in query}
        found = []
        for language, score in odds.items():
            uncounted, unknown = [], []
            for word in query:
                counted, least = max(self._share(word, language), borrowed[word]), _UNKNOWN
                if not counted:
                    uncounted.append(word)
                    if not self._in_script(word, language):
                        least = _IN_ANOTHER_SCRIPT
                    elif language in listed and is_known(word, language):
                        least = _IN_WORD_LIST
                    if least != _IN_WORD_LIST:
                        unknown.append(word)
                score += log(counted or least)
            found.append(_Reading(score, language, uncounted, unknown))
        return sorted(found, key=lambda reading: -reading.score)

    def _share(self, word: str, language: str) -> float:
        shares = [usage.share(word) for usage in self._usages.get(language, ())]
        return max([*shares, _STOP_WORD * (word in stop_words(language))])

    def _borrowed(self, word: str) -> float:
        forms = {word, *unaccented([word])}
        shares = (usage.share(form) for usage in self._in_corpus.values() for form in forms)
        return min(_BORROWED * max(shares, default=0), _MOST_BORROWED)

    def _in_script(self, word: str, language: str) -> bool:
        letters = self._letters.get(language)
        return not letters or 2 * sum(map(letters.__contains__, word)) > len(word)

    def _typos(self, unknown: set[str], language: str) -> int:
        if language not in self._in_corpus:
            return 0
        own = language_partition(self._graph, self._snapshot, language).lexicon.words
        return sum(
            process.extractOne(word, own, scorer=OSA.distance, score_cutoff=1) is not None
            for word in unknown
            if len(word) >= _SHORTEST_TYPO
        )

    @cached_property
    def _in_corpus(self) -> dict[str, word_usage.Usage]:
        return {
            language: word_usage.corpus_usage(self._graph, self._snapshot, language)
            for language in self._snapshot.language_counts
        }

    @cached_property
    def _usages(self) -> dict[str, list[word_usage.Usage]]:
        sources = (
            self._in_corpus,
            *(word_usage.thesaurus_usage(self._graph, one) for one in self._thesauri),
            *(word_usage.dictionary_usage(self._graph, one) for one in self._dictionaries),
        )
        return {name: [one[name] for one in sources if name in one] for name in self.served}

    @cached_property
    def _letters(self) -> dict[str, str]:
        return {name: "".join(one.letters for one in some) for name, some in self._usages.items()}

    @cached_property
    def _priors(self) -> dict[str, float]:
        documents, priors = self._snapshot.language_counts, {}
        for language, usages in self._usages.items():
            known = max(sum(usage.size for usage in usages), _FEW_WORDS)
            prior = _WITHOUT_DOCUMENTS + log(min(known / _MANY_WORDS, 1))
            if language in documents:
                share = documents[language] / max(documents.values())
                prior = max(log(share) / 2, _WITHOUT_DOCUMENTS)
            priors[language] = prior + _ENGLISH * (language == "en")
        return priors
