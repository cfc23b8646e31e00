"""Choose a query's language. A query is too short for a language detector alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from kosgraph.arrays import position
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import language_partition
from kosgraph.queries.translation.learning import cached_for
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.languages import UNDETERMINED, detect_each, primary
from kosgraph.text.words import words

_SURE_DETECTION = 0.7
_GUESS = 0.3
_OWN_LETTERS = 2.0
_HAS_DOCUMENTS = 0.05
_MIN_LETTER_SHARE = 1e-4
_WORDS_FOR_AN_ALPHABET = 2000


@dataclass(frozen=True)
class _LabelWords:
    """The sorted words and the letters of each language's labels and notes."""

    words: dict[str, list[str]]
    letters: dict[str, str]


class LanguageChooser:
    """Combines a detector's guess with how well each language covers the words and letters."""

    def __init__(
        self,
        graph: Graph,
        snapshot: Snapshot,
        thesauri: Sequence[Thesaurus],
        others: Collection[str] = (),
    ) -> None:
        """`others` are additional languages that a query may have, such as those of spaces."""
        self._graph, self._snapshot, self._thesauri = graph, snapshot, thesauri
        labelled = (language for thesaurus in thesauri for language in thesaurus.languages)
        self.served = list(dict.fromkeys([*snapshot.language_counts, *labelled, *others]))

    def choose(self, text: str) -> str:
        query = [word for word in words(text) if not word[0].isdigit()]
        if not query:
            return next(iter(self.served), UNDETERMINED)
        letters = "".join(query)
        fits = {
            language: self._fit(language, query, letters)
            for language in self.served
            if language in self._profiles
        }
        # The detector is slow to load, so it is skipped if it cannot change the result.
        # An unknown language can score at most the weight of its letters.
        *others, best = sorted(fits.values()) or [0.0]
        if best > max([*others, _OWN_LETTERS]) + _SURE_DETECTION:
            return max(fits, key=fits.__getitem__)

        ((guess, sure),) = detect_each([text])
        if guess and guess in self.served:
            fits[guess] = self._fit(guess, query, letters) + (_SURE_DETECTION if sure else _GUESS)
        else:
            # It can only be matched by spelling, so a related language's dictionary is better.
            no_alternative = sure and not self._thesauri
            fit = _OWN_LETTERS + _SURE_DETECTION if no_alternative else _OWN_LETTERS / 2
            fits.setdefault(guess or UNDETERMINED, fit)
        return max(fits, key=fits.__getitem__)

    def _fit(self, language: str, query: list[str], letters: str) -> float:
        lists, alphabet = self._profiles.get(language, ([], letters))
        known = [position(one, word) is not None for one in lists for word in query]
        return (
            sum(known) / max(len(known), 1)
            + _OWN_LETTERS * sum(map(alphabet.__contains__, letters)) / len(letters)
            + (language in self._snapshot.language_counts) * _HAS_DOCUMENTS
        )

    @cached_property
    def _profiles(self) -> dict[str, tuple[list[list[str]], str]]:
        """Each language's word lists and letters."""
        found = {}
        if self._thesauri:
            labelled = _label_words(self._graph, self._thesauri)
            found = {
                name: ([labelled.words[name]], labelled.letters[name]) for name in labelled.words
            }
        for language in self._snapshot.language_counts:
            lists, letters = found.get(language, ([], ""))
            own = language_partition(self._graph, self._snapshot, language).lexicon.words
            sample = own[:: len(own) // _WORDS_FOR_AN_ALPHABET + 1]
            found[language] = [*lists, own], letters or _letters(sample)
        return found


def _label_words(graph: Graph, thesauri: Sequence[Thesaurus]) -> _LabelWords:
    def build() -> _LabelWords:
        texts = defaultdict(list)
        for thesaurus in thesauri:
            for _, text, tag, _ in (*thesaurus.labels, *thesaurus.notes):
                texts[tag and primary(tag)].append(text)
        texts.pop("", None)
        known = {name: sorted(set(words(" ".join(some)))) for name, some in texts.items()}
        return _LabelWords(known, {name: _letters(some) for name, some in known.items()})

    return cached_for(graph, thesauri, "words by language", _LabelWords, build)


def _letters(sample: list[str]) -> str:
    counts = Counter("".join(sample))
    least = counts.total() * _MIN_LETTER_SHARE
    return "".join(letter for letter, count in counts.items() if count > least)
