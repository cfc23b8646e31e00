"""Choose a query's language. A few words are too few for a detector alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from kosgraph.arrays import position
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.multilingual.partitions import language_partition
from kosgraph.queries.translation.learning import cache_key, version_of
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.languages import UNDETERMINED, detect_each, primary
from kosgraph.text.words import words

_SURE_DETECTION = 0.7
_GUESS = 0.3
_OWN_LETTERS = 2.0
_HAS_DOCUMENTS = 0.05
_LEAST_LETTER_SHARE = 1e-4
_WORDS_FOR_AN_ALPHABET = 2000


@dataclass(frozen=True)
class _Vocabularies:
    """The sorted words and the letters of each language's labels and notes."""

    words: dict[str, list[str]]
    letters: dict[str, str]


class LanguageChooser:
    """Weighs which languages know the query's words and letters, and what a detector says."""

    def __init__(
        self,
        graph: Graph,
        snapshot: Snapshot,
        thesauri: Sequence[Thesaurus],
        others: Collection[str] = (),
    ) -> None:
        """`others` are languages that spaces serve."""
        self._graph, self._snapshot, self._thesauri = graph, snapshot, thesauri
        spoken = (language for thesaurus in thesauri for language in thesaurus.languages)
        self.served = list(dict.fromkeys([*snapshot.language_counts, *spoken, *others]))

    def choose(self, text: str) -> str:
        asked = [word for word in words(text) if not word[0].isdigit()]
        if not asked:
            return next(iter(self.served), UNDETERMINED)
        letters = "".join(asked)
        fits = {
            language: self._fit(language, asked, letters)
            for language in self.served
            if language in self._knowledge
        }
        # The detector is slow to load, so it is left out where it could not change the result.
        # A language that nothing here knows can reach the fit of its letters alone.
        *others, best = sorted(fits.values()) or [0.0]
        if best > max([*others, _OWN_LETTERS]) + _SURE_DETECTION:
            return max(fits, key=fits.__getitem__)

        ((guess, sure),) = detect_each([text])
        if guess and guess in self.served:
            fits[guess] = self._fit(guess, asked, letters) + (_SURE_DETECTION if sure else _GUESS)
        else:
            # Spelling alone serves it, which is worse than a related language's dictionary.
            unrivalled = sure and not self._thesauri
            fit = _OWN_LETTERS + _SURE_DETECTION if unrivalled else _OWN_LETTERS / 2
            fits.setdefault(guess or UNDETERMINED, fit)
        return max(fits, key=fits.__getitem__)

    def _fit(self, language: str, asked: list[str], letters: str) -> float:
        lists, alphabet = self._knowledge.get(language, ([], letters))
        known = [position(one, word) is not None for one in lists for word in asked]
        return (
            sum(known) / max(len(known), 1)
            + _OWN_LETTERS * sum(map(alphabet.__contains__, letters)) / len(letters)
            + (language in self._snapshot.language_counts) * _HAS_DOCUMENTS
        )

    @cached_property
    def _knowledge(self) -> dict[str, tuple[list[list[str]], str]]:
        """Each language's word lists and letters."""
        found = {}
        if self._thesauri:
            spoken = _vocabularies(self._graph, self._thesauri)
            found = {name: ([spoken.words[name]], spoken.letters[name]) for name in spoken.words}
        for language in self._snapshot.language_counts:
            lists, letters = found.get(language, ([], ""))
            own = language_partition(self._graph, self._snapshot, language).lexicon.words
            sample = own[:: len(own) // _WORDS_FOR_AN_ALPHABET + 1]
            found[language] = [*lists, own], letters or _letters(sample)
        return found


def _vocabularies(graph: Graph, thesauri: Sequence[Thesaurus]) -> _Vocabularies:
    def build() -> _Vocabularies:
        texts = defaultdict(list)
        for thesaurus in thesauri:
            for _, text, tag, _ in (*thesaurus.labels, *thesaurus.notes):
                texts[tag and primary(tag)].append(text)
        texts.pop("", None)
        known = {name: sorted(set(words(" ".join(some)))) for name, some in texts.items()}
        return _Vocabularies(known, {name: _letters(some) for name, some in known.items()})

    key = cache_key(thesauri, "words by language")
    return graph.cache.get(key, version_of(thesauri), _Vocabularies, build)


def _letters(sample: list[str]) -> str:
    counts = Counter("".join(sample))
    least = counts.total() * _LEAST_LETTER_SHARE
    return "".join(letter for letter, count in counts.items() if count > least)
