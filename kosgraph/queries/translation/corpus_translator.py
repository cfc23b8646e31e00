"""Apply a translator to one list of target words, such as the words of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, positions
from kosgraph.queries.translation.learning import Translator
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links, cells_of
from kosgraph.queries.translation.lookup import look_up
from kosgraph.queries.translation.names import same_words, similar_words
from kosgraph.queries.translation.reasons import Reason, ReasonedLinks
from kosgraph.queries.translation.target_index import LOOKALIKES, TargetIndex
from kosgraph.text.folding import standard
from kosgraph.text.lemmas import shortest_lemmas
from kosgraph.text.stop_words import stop_words

_MIN_WEIGHT = 0.02
_SHARPENING = 0.3
# A reliable link has one of these weights, and a fair share of the weight of its word's best link.
_RELIABLE = {
    Reason.SAME_WORD: 0.3,
    Reason.TRANSLATION: 0.3,
    Reason.PART: 0.2,
    Reason.LAST_PART: 0.2,
    Reason.LOOKALIKE: 0.45,
    Reason.SPELLING: 0.6,
}
_RELIABLE_SHARE = 0.4
_OTHER_LEMMA_WEIGHT = 0.25  # of a word that only shares a translation's stem


@dataclass(frozen=True)
class Translation:
    """Links from words to the stems of a lexicon, sorted by word, with weights of at most 1."""

    links: Links
    reasons: Ints  # for each link, the `Reason` that gave it the most weight
    examples: Ints  # for each link, the translator's example from which it was learned, or -1
    meanings: Ints  # for each link, the target word that it translates to, or -1

    @cached_property
    def reliable(self) -> Mask:
        """Which links are sure enough to stand alone. The others need a context."""
        word, _, weight = self.links
        peaks = self.links.peaks(word.max(initial=0) + 1)
        least = np.array([_RELIABLE[reason] for reason in Reason])[self.reasons]
        sure: Mask = weight >= np.maximum(least, _RELIABLE_SHARE * peaks[word])
        return sure


@dataclass(frozen=True)
class CorpusTranslator:
    translator: Translator
    lexicon: Lexicon
    targets: TargetIndex

    @classmethod
    def of(cls, translator: Translator, lexicon: Lexicon) -> "CorpusTranslator":
        return cls(translator, lexicon, TargetIndex.of(translator, lexicon))

    def translate(self, words: Sequence[str], guess: bool = True) -> Translation:
        """Link each word to itself and its translations, and `guess` at similar words."""
        translator, stops = self.translator, stop_words(self.translator.source.language)
        words = ["" if word in stops else word for word in words]
        cells, certainty = look_up(translator, words, guess)
        translated, cell_of = self._in_lexicon(cells)
        same = same_words(words, certainty, translator, self.lexicon)
        found = [translated, ReasonedLinks.of(same, Reason.SAME_WORD)]
        if guess:
            similar = similar_words(words, certainty, translator, self.lexicon, self.targets)
            found.append(ReasonedLinks.of(similar, Reason.SPELLING))
        every, reasons = ReasonedLinks.joined(*found)
        others = 0, len(reasons) - len(cell_of)
        examples = np.pad(translator.examples[cell_of], others, constant_values=-1)
        meanings = np.pad(translator.meanings[cell_of], others, constant_values=-1)

        links, best = every.summed()
        links = links._replace(weight=np.minimum(links.weight, 1))
        shares = links.weight / np.maximum(links.peaks(len(words)), _MIN_WEIGHT)[links.start]
        links = links._replace(weight=links.weight * shares**_SHARPENING)
        kept = (links.weight >= _MIN_WEIGHT) & (guess | (reasons[best] <= Reason.TRANSLATION))
        return Translation(
            links.only(kept), *(one[best[kept]] for one in (reasons, examples, meanings))
        )

    def words_of(self, translation: Translation) -> Links:
        """Link each of a translation's links to the lexicon's words with its stem.

        The word that is meant counts most: `queen` is `reina` before `reino`. Stop words are left
        out, so `comer` does not bring `como`.
        """
        members, language = self.lexicon.members, self.lexicon.language
        link, cells = cells_of(members, translation.links.end)
        kept = ~np.isin(members.indices[cells], self._stop_words)
        link, word = link[kept], members.indices[cells[kept]]
        fit, meanings = np.ones(len(link)), translation.meanings[link]
        compared = np.flatnonzero((np.bincount(link)[link] > 1) & (meanings >= 0))
        meant = [self.translator.target_words[at] for at in meanings[compared].tolist()]
        found = standard([self.lexicon.words[at] for at in word[compared].tolist()], language)
        pairs = zip(shortest_lemmas(meant, language), shortest_lemmas(found, language), strict=True)
        fit[compared] = [1 if one == other else _OTHER_LEMMA_WEIGHT for one, other in pairs]
        links = Links(link, word, fit)
        return links.scaled(
            translation.links.weight / links.peaks(len(translation.reasons)).clip(1e-9)
        )

    @cached_property
    def _stop_words(self) -> Ints:
        return positions(self.lexicon.words, list(stop_words(self.lexicon.language)))

    def _in_lexicon(self, cells: ReasonedLinks) -> tuple[ReasonedLinks, Ints]:
        """Follow links to the table's cells on to the lexicon's stems. Each has its cell."""
        word, cell, weight = cells.links
        stems, weights, reasons = self._stems_for(self.translator.table.indices[cell])
        link, slot = np.nonzero(weights)
        links = Links(word[link], stems[link, slot], weight[link] * weights[link, slot])
        least_sure = np.maximum(cells.reasons[link], reasons[link, slot])
        return ReasonedLinks(links, least_sure), cell[link]

    def _stems_for(self, meanings: Ints) -> tuple[Ints, Floats, Ints]:
        """For each target stem of the translator: a row of stems, of weights and of reasons."""
        stems, weights, reasons, done = self._found_stems
        new = np.unique(meanings[~done[meanings]])
        if len(new):
            (row, stem, weight), reason = self.targets.stems_for(
                [self.translator.target_words[at] for at in self.translator.commonest_targets[new]],
                [self.translator.target_stems[at] for at in new],
                self.lexicon,
            )
            slots = new[row], np.arange(len(row)) - np.searchsorted(row, row)
            stems[slots], weights[slots], reasons[slots] = stem, weight, reason
            done[new] = True
        return stems[meanings], weights[meanings], reasons[meanings]

    @cached_property
    def _found_stems(self) -> tuple[Ints, Floats, Ints, Mask]:
        """Filled on demand. Concurrent threads write the same values, so no lock is needed."""
        shape = len(self.translator.target_stems), LOOKALIKES + 1
        stems, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        return stems, weights, np.zeros(shape, np.int8), np.zeros(shape[0], bool)
