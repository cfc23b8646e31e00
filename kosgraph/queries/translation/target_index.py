"""Find the words of a corpus that stand for a translation, or that are spelt like a name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import positions
from kosgraph.queries.translation.learning import Translator, ngram_sizes
from kosgraph.queries.translation.lexicon import Lexicon, renumbering
from kosgraph.queries.translation.links import Links
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.queries.translation.reasons import Reason, ReasonedLinks, rhyme
from kosgraph.queries.translation.spelling import spellable
from kosgraph.text.compounds import compound_parts
from kosgraph.text.lemmas import lemmas
from kosgraph.text.stop_words import stop_words

LOOKALIKES = 10

_LOOKALIKE_POWER = 2
# Words of one family begin alike, as `economy` and `economic` do.
_SHARED_LETTERS, _UNRELATED_WEIGHT = 3, 0.55
_INFLECTION_WEIGHT = 0.8
_COMPOUND_WEIGHT = 0.5
_SPELLING_NGRAM_SIZES = 2, 3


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
        stops = stop_words(lexicon.language)
        new = ["" if lexicon.words[at] in stops else lexicon.words[at] for at in added.tolist()]
        return cls(
            lexicon.words,
            earlier.as_written.changed(moved, added, new),
            earlier.respelt.changed(moved, added, translator.spelling.respelt(spellable(new))),
        )

    def stems_for(
        self, words: Sequence[str], stems: Sequence[str], lexicon: Lexicon
    ) -> ReasonedLinks:
        """Sorted links from translations, given with their stems, to the stems of the lexicon."""
        near = self.as_written.nearest(words, LOOKALIKES)
        found = [
            _resemblance(words[i], stems[i], self.words[j], cosine, lexicon.language)
            for i, j, cosine in zip(*(part.tolist() for part in near), strict=True)
        ]
        weights, reasons = np.array(found).reshape(-1, 2).T
        near = near._replace(weight=weights).ending_at(lexicon.stem_of)
        every = ReasonedLinks.joined(
            ReasonedLinks.of(Links.exact(positions(lexicon.stems, stems)), Reason.TRANSLATION),
            ReasonedLinks(near, reasons.astype(np.intp)).only(weights > 0),
        )
        return every.only(every.links.strongest())


def _resemblance(
    word: str, stem: str, term: str, cosine: float, language: str
) -> tuple[float, Reason]:
    """How well a term stands for a word that has similar n-grams."""
    if rhyme(word, term):
        return 0, Reason.LOOKALIKE
    lemma, of_term = lemmas([word, term], language)
    if lemma == of_term:
        return _INFLECTION_WEIGHT, Reason.TRANSLATION
    if stem in term and lemma in compound_parts(of_term, language):
        return _COMPOUND_WEIGHT, Reason.PART
    related = word[:_SHARED_LETTERS] == term[:_SHARED_LETTERS] or not word.islower()
    return min(cosine, 1) ** _LOOKALIKE_POWER * (
        1 if related else _UNRELATED_WEIGHT
    ), Reason.LOOKALIKE
