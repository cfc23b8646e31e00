"""A translator aimed at one list of words: the words of a corpus, say."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from kosgraph.arrays import Floats, Ints, Sparse, sparse
from kosgraph.queries.translation.learning import Translator, gram_sizes
from kosgraph.queries.translation.lexicon import Lexicon, positions, renumbering
from kosgraph.queries.translation.lookalikes import Lookalikes
from kosgraph.queries.translation.paths import Links, cells_of, spans
from kosgraph.queries.translation.spelling import romanised

_SOURCE_NEIGHBOURS = 5
_SOURCE_POWER = 3
_TARGET_NEIGHBOURS = 5
_TARGET_POWER = 3
_SPELLING_CANDIDATES = 100
_SPELLING_GRAM_SIZES = 2, 3
_ODDS_OF_NO_MATCH = 10
_ODDS_POWER = 0.5
_LEAST_WEIGHT = 0.05
_SAME = 1.0
_DICT_POWER = 1.0
_SPELL = 1.0


class Reason(IntEnum):
    STEM = 0
    LABEL = 1
    SPELLING = 2


@dataclass(frozen=True)
class Translation:
    """`links` go from the words to a lexicon's stems, in that order, and weigh at most 1."""

    shape: tuple[int, int]
    links: Links
    reasons: Ints  # for each link, the `Reason` that gave it the most weight
    witnesses: Ints  # for each link by `Reason.LABEL`: the thesaurus and the concept
    importance: Floats  # for each word: near 0 if its language uses it all the time

    @classmethod
    def by_stem(cls, words: Sequence[str], lexicon: Lexicon) -> "Translation":
        """For words that are in the lexicon's own language."""
        links = Links.exact(lexicon.find(words))
        reasons = np.full(len(links.start), Reason.STEM)
        return cls(
            (len(words), len(lexicon.stems)), links, reasons, _nobody(links), np.ones(len(words))
        )

    @cached_property
    def weights(self) -> Sparse:
        return sparse(self.links.start, self.links.end, self.shape, self.links.weight)


@dataclass(frozen=True)
class Targets:
    """The part of a bridge that takes time to build."""

    words: list[str]
    as_written: Lookalikes
    respelt: Lookalikes
    version: str = ""  # of the translator, for whoever stores this

    @classmethod
    def of(
        cls, translator: Translator, lexicon: Lexicon, earlier: "Targets | None" = None
    ) -> "Targets":
        """The `earlier` targets of the same translator save work and change nothing."""
        earlier = earlier or cls(
            [],
            Lookalikes.of([], gram_sizes(lexicon.language)),
            Lookalikes.of([], _SPELLING_GRAM_SIZES),
        )
        moved, added = renumbering(earlier.words, lexicon.words)
        new = [lexicon.words[at] for at in added.tolist()]
        return cls(
            lexicon.words,
            earlier.as_written.changed(moved, added, new),
            earlier.respelt.changed(moved, added, translator.spelling.respelt(_spellable(new))),
        )


@dataclass(frozen=True)
class Bridge:
    translator: Translator
    lexicon: Lexicon
    targets: Targets

    @classmethod
    def of(cls, translator: Translator, lexicon: Lexicon) -> "Bridge":
        return cls(translator, lexicon, Targets.of(translator, lexicon))

    def translate(self, words: Sequence[str]) -> Translation:
        """Each word's own stem, its translations, and the names and cognates that it may spell."""
        same = Links.exact(self.lexicon.find(words))
        same = same._replace(weight=same.weight * _SAME)
        labelled, witnesses = self._by_dictionary(words)
        spelt = self._by_spelling(words)
        parts = same, labelled, spelt
        links = Links.joined(*parts)
        best = links.strongest()
        totals = np.bincount(np.searchsorted(links.pairs()[best], links.pairs()), links.weight)
        strong = totals >= _LEAST_WEIGHT
        best = best[strong]
        return Translation(
            (len(words), len(self.lexicon.stems)),
            links.only(best)._replace(weight=np.minimum(totals[strong], 1)),
            np.repeat(list(Reason), [len(part.start) for part in parts])[best],
            np.concatenate([_nobody(same), witnesses, _nobody(spelt)])[best],
            np.ones(len(words)),
        )

    def _by_dictionary(self, words: Sequence[str]) -> tuple[Links, Ints]:
        """Lookalikes on both sides stand in for prefix stripping and compound splitting."""
        translator = self.translator
        known = translator.source
        near = translator.source_lookalikes.nearest(words, _SOURCE_NEIGHBOURS)
        near = Links(near.start, known.stem_of[near.end], near.weight**_SOURCE_POWER)
        entries = Links.joined(Links.exact(known.find(words)), near).distinct()
        entry, cells = cells_of(translator.dictionary, entries.end)
        weights = entries.weight[entry] * translator.dictionary.data[cells] ** _DICT_POWER
        worthwhile = weights >= _LEAST_WEIGHT / 5
        entry, cells, weights = entry[worthwhile], cells[worthwhile], weights[worthwhile]

        meanings, meaning_of = np.unique(translator.dictionary.indices[cells], return_inverse=True)
        landings = self._landings([translator.target_stems[at] for at in meanings.tolist()])
        counts = np.bincount(landings.start, minlength=len(meanings))
        path, landing = spans((np.cumsum(counts) - counts)[meaning_of], counts[meaning_of])
        links = Links(
            entries.start[entry[path]],
            landings.end[landing],
            weights[path] * landings.weight[landing],
        )
        return links, translator.witnesses[cells[path]]

    def _landings(self, meanings: list[str]) -> Links:
        near = self.targets.as_written.nearest(meanings, _TARGET_NEIGHBOURS)
        near = Links(near.start, self.lexicon.stem_of[near.end], near.weight**_TARGET_POWER)
        return Links.joined(Links.exact(positions(self.lexicon.stems, meanings)), near).distinct()

    def _by_spelling(self, words: Sequence[str]) -> Links:
        sources = _spellable(words)
        near = self.targets.respelt.nearest(sources, _SPELLING_CANDIDATES)
        distinct, candidate_of = np.unique(near.end, return_inverse=True)
        candidates = romanised([self.lexicon.words[at] for at in distinct.tolist()])
        odds = self.translator.spelling.odds(sources, candidates, near.start, candidate_of)
        links = Links(near.start, self.lexicon.stem_of[near.end], odds**_ODDS_POWER)
        links = links.only(links.weight > _LEAST_WEIGHT).distinct()
        totals = np.bincount(links.start, links.weight)[links.start] + _ODDS_OF_NO_MATCH
        return links._replace(weight=_SPELL * links.weight / totals)


def _spellable(words: Sequence[str]) -> list[str]:
    """Romanised, and empty for a word with a digit: numbers match exactly or not at all."""
    return romanised([w if w.isalpha() or not any(map(str.isdigit, w)) else "" for w in words])


def _nobody(links: Links) -> Ints:
    return np.full((len(links.start), 2), -1, np.int32)
