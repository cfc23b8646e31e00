"""Apply a translator to one list of target words, such as the words of a corpus."""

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

_MIN_WEIGHT = 0.05
_MIN_PATH_WEIGHT = 0.03
_SHARPENING = 0.3

_DICTIONARY_POWER = 0.7
_SOURCE_NEIGHBOURS, _SOURCE_POWER = 8, 2
_TARGET_NEIGHBOURS, _TARGET_POWER = 5, 2
_PART_WEIGHT = 0.7
_LONGEST_ENDING = 2
_SHORTEST_PART = 3

_SPELLING_NGRAM_SIZES = 2, 3
_SPELLING_CANDIDATES = 100
_SPELLING_WEIGHT = 1.5
_MIN_ODDS = 20
_USES_OF_A_COMMON_WORD = 20
_ODDS_OF_NO_MATCH = 60

# A word that is frequent in the thesauri is unlikely to be a name, a compound or a loanword:
# German `die` is not English `die`. Each use of the word adds this penalty to such matches.
_SAME_STEM_PENALTY, _SPELLING_PENALTY, _NEIGHBOUR_PENALTY, _PART_PENALTY = 0.2, 0.5, 0.1, 1


class Reason(IntEnum):
    STEM = 0
    LABEL = 1
    LOOKALIKE = 2  # a label that only resembles the word, or whose translation resembles the term
    SPELLING = 3


@dataclass(frozen=True)
class Translation:
    """Links from words to the stems of a lexicon, sorted by word, with weights of at most 1."""

    links: Links
    reasons: Ints  # for each link, the `Reason` that gave it the most weight
    origins: Ints  # for each link, the (thesaurus, concept) from which it was learned, or -1

    @classmethod
    def by_stem(cls, words: Sequence[str], lexicon: Lexicon) -> "Translation":
        """For words that are in the lexicon's own language."""
        links = Links.exact(lexicon.find(words))
        reasons = np.full(len(links.start), Reason.STEM)
        return cls(links, reasons, _no_origins(links))


@dataclass(frozen=True)
class TargetIndex:
    """N-gram indexes of the target words. They are slow to build, so they are cached."""

    words: list[str]
    as_written: NgramIndex
    respelt: NgramIndex
    version: str = ""  # of the translator; the cache sets it

    @classmethod
    def of(
        cls, translator: Translator, lexicon: Lexicon, earlier: "TargetIndex | None" = None
    ) -> "TargetIndex":
        """An `earlier` index for the same translator is reused. It does not affect the result."""
        earlier = earlier or cls(
            [],
            NgramIndex.of([], ngram_sizes(lexicon.language)),
            NgramIndex.of([], _SPELLING_NGRAM_SIZES),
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
    targets: TargetIndex

    @classmethod
    def of(cls, translator: Translator, lexicon: Lexicon) -> "CorpusTranslator":
        return cls(translator, lexicon, TargetIndex.of(translator, lexicon))

    def translate(self, words: Sequence[str], guess: bool = True) -> Translation:
        """Link each word to its own stem and its translations, and `guess` at similar words."""
        uses = self.translator.uses_of(words)
        same = _penalised(Links.exact(self.lexicon.find(words)), _SAME_STEM_PENALTY * uses)
        translated, reasons, origins = self._by_dictionary(words, uses)
        spelt = self._by_spelling(words, uses)
        every = Links.joined(same, translated, spelt)
        best = every.strongest()
        pairs = every.pairs()
        totals = np.bincount(np.searchsorted(pairs[best], pairs), every.weight).astype(float)
        links = every.only(best)._replace(weight=totals)
        weights = totals * (totals / links.peaks(len(words))[links.start]) ** _SHARPENING
        others = len(same.start), len(spelt.start)
        reasons = np.pad(reasons, others, constant_values=(Reason.STEM, Reason.SPELLING))
        strong = (weights >= _MIN_WEIGHT) & (guess | (reasons[best] <= Reason.LABEL))
        return Translation(
            links._replace(weight=np.minimum(weights, 1)).only(strong),
            reasons[best[strong]],
            np.concatenate([_no_origins(same), origins, _no_origins(spelt)])[best[strong]],
        )

    def _entries(self, words: Sequence[str], own: Ints, uses: Floats) -> Links:
        """Link words to dictionary stems: their `own`, and those of neighbours and parts."""
        known = self.translator.source
        near = self.translator.source_ngrams.nearest(words, _SOURCE_NEIGHBOURS)
        near = _without_rhymes(near, words, known.words)
        near = Links(near.start, known.stem_of[near.end], near.weight**_SOURCE_POWER)
        return Links.joined(
            Links.exact(own),
            _penalised(near, _NEIGHBOUR_PENALTY * uses),
            _penalised(self._parts(words), _PART_PENALTY * uses),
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
        """The dictionary's translations, with the reason and the origin of each link."""
        translator = self.translator
        own = translator.source.find(words)
        entries = self._entries(words, own, uses)
        entry, cells = cells_of(translator.dictionary, entries.end)
        weights = entries.weight[entry] * translator.dictionary.data[cells] ** _DICTIONARY_POWER
        worthwhile = weights >= _MIN_PATH_WEIGHT
        entry, cells, weights = entry[worthwhile], cells[worthwhile], weights[worthwhile]

        meanings = translator.dictionary.indices[cells]
        stems, closeness = self._target_stems(meanings)
        path, slot = np.nonzero(closeness)
        links = Links(
            entries.start[entry[path]], stems[path, slot], weights[path] * closeness[path, slot]
        )
        exact = (entries.end == own[entries.start])[entry[path]] & (closeness[path, slot] >= 1)
        reasons = np.where(exact, Reason.LABEL, Reason.LOOKALIKE)
        return links, reasons, translator.origins[cells[path]]

    def _target_stems(self, meanings: Ints) -> tuple[Ints, Floats]:
        """For each dictionary stem, the equal and similar stems of the lexicon, with weights."""
        stems, closeness, done = self._target_table
        new = np.unique(meanings[~done[meanings]])
        if len(new):
            same = positions(self.lexicon.stems, [self.translator.target_stems[at] for at in new])
            words = [self.translator.target_words[at] for at in new]
            near = self.targets.as_written.nearest(words, _TARGET_NEIGHBOURS)
            near = _without_rhymes(near, words, self.lexicon.words)
            near = Links(near.start, self.lexicon.stem_of[near.end], near.weight**_TARGET_POWER)
            row, stem, weight = Links.joined(Links.exact(same), near).distinct()
            cells = new[row], np.arange(len(row)) - np.searchsorted(row, row)
            stems[cells], closeness[cells] = stem, weight
            done[new] = True
        return stems[meanings], closeness[meanings]

    @cached_property
    def _target_table(self) -> tuple[Ints, Floats, Mask]:
        """Filled on demand. Concurrent threads write the same values, so no lock is needed."""
        shape = len(self.translator.target_stems), _TARGET_NEIGHBOURS + 1
        return np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape[0], bool)

    def _by_spelling(self, words: Sequence[str], uses: Floats) -> Links:
        """Match names and cognates. Part of the weight is reserved for there being no match."""
        rare = (uses < _USES_OF_A_COMMON_WORD).tolist()
        sources = _spellable([word if keep else "" for word, keep in zip(words, rare, strict=True)])
        near = self.targets.respelt.nearest(sources, _SPELLING_CANDIDATES)
        distinct, candidate_of = np.unique(near.end, return_inverse=True)
        candidates = romanised([self.lexicon.words[at] for at in distinct.tolist()])
        odds = self.translator.spelling.odds(sources, candidates, near.start, candidate_of)
        links = Links(near.start, self.lexicon.stem_of[near.end], np.sqrt(odds))
        links = links.only(odds > _MIN_ODDS).distinct()
        no_match = _ODDS_OF_NO_MATCH * (1 + _SPELLING_PENALTY * uses)
        totals = np.bincount(links.start, links.weight, len(words)) + no_match
        return links._replace(weight=_SPELLING_WEIGHT * links.weight / totals[links.start])


def _without_rhymes(near: Links, words: Sequence[str], others: Sequence[str]) -> Links:
    pairs = zip(near.start.tolist(), near.end.tolist(), strict=True)
    return near.only(np.array([not _rhyme(words[i], others[j]) for i, j in pairs], bool))


def _rhyme(word: str, other: str) -> bool:
    """`wheat` is not a form of `heat`. Caseless scripts are exempt: they have short prefixes."""
    return word[0] != other[0] and word.islower() and abs(len(word) - len(other)) < _SHORTEST_PART


def _penalised(links: Links, penalty: Floats) -> Links:
    return links._replace(weight=links.weight / (1 + penalty[links.start]))


def _spellable(words: Sequence[str]) -> list[str]:
    """The romanised words. A word with a digit becomes empty, as numbers must match exactly."""
    return romanised([w if w.isalpha() or not any(map(str.isdigit, w)) else "" for w in words])


def _no_origins(links: Links) -> Ints:
    return np.full((len(links.start), 2), -1, np.int32)
