"""A translator aimed at one list of words: the words of a corpus, say."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, positions
from kosgraph.queries.translation.learning import IDEOGRAPHIC, Translator, ngram_sizes
from kosgraph.queries.translation.lexicon import Lexicon, renumbering
from kosgraph.queries.translation.links import Links, cells_of
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.queries.translation.spelling import romanised

_LEAST_WEIGHT = 0.05
_LEAST_PATH_WEIGHT = 0.03
_SHARPENING = 0.3

_DICTIONARY_POWER = 0.7
_SOURCE_LOOKALIKES, _SOURCE_POWER = 8, 2
_TARGET_LOOKALIKES, _TARGET_POWER = 5, 2
_PART_WEIGHT = 0.7
_LONGEST_ENDING = 2
_SHORTEST_PART = 3

_SPELLING_GRAM_SIZES = 2, 3
_SPELLING_CANDIDATES = 100
_SPELLING_WEIGHT = 1.5
_LEAST_ODDS = 20
_USES_OF_A_COMMON_WORD = 20
_ODDS_OF_NO_MATCH = 60

# The more of a thesaurus's texts use a word, the less it is a name, a compound or a loan:
# German `die` is not English `die`. Each use adds this much doubt.
_DOUBT_OF_SAME_STEM, _DOUBT_OF_SPELLING, _DOUBT_OF_LOOKALIKES, _DOUBT_OF_PARTS = 0.2, 0.5, 0.1, 1


class Reason(IntEnum):
    STEM = 0
    LABEL = 1
    LOOKALIKE = 2  # a label that only resembles the word, or whose translation resembles the term
    SPELLING = 3


@dataclass(frozen=True)
class Translation:
    """`links` go from the words to a lexicon's stems, in that order, and weigh at most 1."""

    links: Links
    reasons: Ints  # for each link, the `Reason` that gave it the most weight
    witnesses: Ints  # for each link: the thesaurus and the concept that taught it, or -1

    @classmethod
    def by_stem(cls, words: Sequence[str], lexicon: Lexicon) -> "Translation":
        """For words that are in the lexicon's own language."""
        links = Links.exact(lexicon.find(words))
        reasons = np.full(len(links.start), Reason.STEM)
        return cls(links, reasons, _nobody(links))


@dataclass(frozen=True)
class Targets:
    """The part of a bridge that takes time to build."""

    words: list[str]
    as_written: NgramIndex
    respelt: NgramIndex
    version: str = ""  # of the translator, for whoever stores this

    @classmethod
    def of(
        cls, translator: Translator, lexicon: Lexicon, earlier: "Targets | None" = None
    ) -> "Targets":
        """The `earlier` targets of the same translator save work and change nothing."""
        earlier = earlier or cls(
            [],
            NgramIndex.of([], ngram_sizes(lexicon.language)),
            NgramIndex.of([], _SPELLING_GRAM_SIZES),
        )
        moved, added = renumbering(earlier.words, lexicon.words)
        new = [lexicon.words[at] for at in added.tolist()]
        return cls(
            lexicon.words,
            earlier.as_written.changed(moved, added, new),
            earlier.respelt.changed(moved, added, translator.spelling.respelt(_spellable(new))),
        )


@dataclass(frozen=True)
class CorpusTranslator:
    translator: Translator
    lexicon: Lexicon
    targets: Targets

    @classmethod
    def of(cls, translator: Translator, lexicon: Lexicon) -> "CorpusTranslator":
        return cls(translator, lexicon, Targets.of(translator, lexicon))

    def translate(self, words: Sequence[str]) -> Translation:
        """Each word's own stem, its translations, and the names and cognates that it may spell."""
        uses = self.translator.uses_of(words)
        same = _doubted(Links.exact(self.lexicon.find(words)), _DOUBT_OF_SAME_STEM * uses)
        taught, reasons, witnesses = self._by_dictionary(words, uses)
        spelt = self._by_spelling(words, uses)
        every = Links.joined(same, taught, spelt)
        best = every.strongest()
        pairs = every.pairs()
        totals = np.bincount(np.searchsorted(pairs[best], pairs), every.weight).astype(float)
        links = every.only(best)._replace(weight=totals)
        weights = totals * (totals / links.peaks(len(words))[links.start]) ** _SHARPENING
        strong, others = weights >= _LEAST_WEIGHT, (len(same.start), len(spelt.start))
        return Translation(
            links._replace(weight=np.minimum(weights, 1)).only(strong),
            np.pad(reasons, others, constant_values=(Reason.STEM, Reason.SPELLING))[best[strong]],
            np.concatenate([_nobody(same), witnesses, _nobody(spelt)])[best[strong]],
        )

    def _entries(self, words: Sequence[str], own: Ints, uses: Floats) -> Links:
        """From words to the dictionary's stems: their `own`, their lookalikes' and their parts'."""
        known = self.translator.source
        near = self.translator.source_lookalikes.nearest(words, _SOURCE_LOOKALIKES)
        near = _without_rhymes(near, words, known.words)
        near = Links(near.start, known.stem_of[near.end], near.weight**_SOURCE_POWER)
        return Links.joined(
            Links.exact(own),
            _doubted(near, _DOUBT_OF_LOOKALIKES * uses),
            _doubted(self._parts(words), _DOUBT_OF_PARTS * uses),
        ).distinct()

    def _parts(self, words: Sequence[str]) -> Links:
        """The known words with which a compound begins or ends."""
        known = self.translator.source
        shortest = 1 if known.language in IDEOGRAPHIC else 4
        found = [
            (at, known.forms[word[start:stop]], _PART_WEIGHT * (stop - start) / len(word))
            for at, word in enumerate(words)
            for stop in range(shortest, len(word) + 1)
            for start in range(stop - shortest + 1 if stop >= len(word) - _LONGEST_ENDING else 1)
            if stop - start < len(word) and word[start:stop] in known.forms
            if start != 1 or not _rhyme(word, word[start:stop])
        ]
        word, stem, weight = np.array(found).reshape(-1, 3).T
        return Links(word.astype(np.intp), stem.astype(np.intp), weight)

    def _by_dictionary(self, words: Sequence[str], uses: Floats) -> tuple[Links, Ints, Ints]:
        """Links, each with its reason and its witness."""
        translator = self.translator
        own = translator.source.find(words)
        entries = self._entries(words, own, uses)
        entry, cells = cells_of(translator.dictionary, entries.end)
        weights = entries.weight[entry] * translator.dictionary.data[cells] ** _DICTIONARY_POWER
        worthwhile = weights >= _LEAST_PATH_WEIGHT
        entry, cells, weights = entry[worthwhile], cells[worthwhile], weights[worthwhile]

        meanings = translator.dictionary.indices[cells]
        stems, closeness = self._landings(meanings)
        path, slot = np.nonzero(closeness)
        links = Links(
            entries.start[entry[path]], stems[path, slot], weights[path] * closeness[path, slot]
        )
        exact = (entries.end == own[entries.start])[entry[path]] & (closeness[path, slot] >= 1)
        reasons = np.where(exact, Reason.LABEL, Reason.LOOKALIKE)
        return links, reasons, translator.witnesses[cells[path]]

    def _landings(self, meanings: Ints) -> tuple[Ints, Floats]:
        """A row of the lexicon's stems for each of the dictionary's: itself and its lookalikes."""
        stems, closeness, done = self._landing_table
        new = np.unique(meanings[~done[meanings]])
        if len(new):
            same = positions(self.lexicon.stems, [self.translator.target_stems[at] for at in new])
            words = [self.translator.target_words[at] for at in new]
            near = self.targets.as_written.nearest(words, _TARGET_LOOKALIKES)
            near = _without_rhymes(near, words, self.lexicon.words)
            near = Links(near.start, self.lexicon.stem_of[near.end], near.weight**_TARGET_POWER)
            row, stem, weight = Links.joined(Links.exact(same), near).distinct()
            cells = new[row], np.arange(len(row)) - np.searchsorted(row, row)
            stems[cells], closeness[cells] = stem, weight
            done[new] = True
        return stems[meanings], closeness[meanings]

    @cached_property
    def _landing_table(self) -> tuple[Ints, Floats, Mask]:
        """Filled as meanings come up. Threads that race write the same values."""
        shape = len(self.translator.target_stems), _TARGET_LOOKALIKES + 1
        return np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape[0], bool)

    def _by_spelling(self, words: Sequence[str], uses: Floats) -> Links:
        """A word's candidates share its weight with the case that it spells none of them."""
        rare = (uses < _USES_OF_A_COMMON_WORD).tolist()
        sources = _spellable([word if keep else "" for word, keep in zip(words, rare, strict=True)])
        near = self.targets.respelt.nearest(sources, _SPELLING_CANDIDATES)
        distinct, candidate_of = np.unique(near.end, return_inverse=True)
        candidates = romanised([self.lexicon.words[at] for at in distinct.tolist()])
        odds = self.translator.spelling.odds(sources, candidates, near.start, candidate_of)
        links = Links(near.start, self.lexicon.stem_of[near.end], np.sqrt(odds))
        links = links.only(odds > _LEAST_ODDS).distinct()
        no_match = _ODDS_OF_NO_MATCH * (1 + _DOUBT_OF_SPELLING * uses)
        totals = np.bincount(links.start, links.weight, len(words)) + no_match
        return links._replace(weight=_SPELLING_WEIGHT * links.weight / totals[links.start])


def _without_rhymes(near: Links, words: Sequence[str], others: Sequence[str]) -> Links:
    pairs = zip(near.start.tolist(), near.end.tolist(), strict=True)
    return near.only(np.array([not _rhyme(words[i], others[j]) for i, j in pairs], bool))


def _rhyme(word: str, other: str) -> bool:
    """`wheat` is no form or compound of `heat`. Scripts without case have one-letter prefixes."""
    return word[0] != other[0] and word.islower() and abs(len(word) - len(other)) < _SHORTEST_PART


def _doubted(links: Links, doubt: Floats) -> Links:
    return links._replace(weight=links.weight / (1 + doubt[links.start]))


def _spellable(words: Sequence[str]) -> list[str]:
    """Romanised, and empty for a word with a digit: numbers match exactly or not at all."""
    return romanised([w if w.isalpha() or not any(map(str.isdigit, w)) else "" for w in words])


def _nobody(links: Links) -> Ints:
    return np.full((len(links.start), 2), -1, np.int32)
