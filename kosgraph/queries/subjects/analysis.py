"""Analyse texts against an index: link their words to its terms, and find the labels in them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from kosgraph.arrays import Floats, Ints, positions
from kosgraph.queries.subjects.index import SubjectIndex
from kosgraph.queries.translation.links import Links
from kosgraph.text.labels import unqualified
from kosgraph.text.mentions.matcher import LabelMatcher
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.mentions.senses import Claim
from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED, words

# Links words to the index's stems in another language.
Translate: TypeAlias = Callable[[Sequence[str]], Links]

_OPENING_WORDS = 30  # the title and the first sentence say most about a text
_MAX_WORDS = 300
_FUZZY_MATCHES = 30
_MIN_SIMILARITY = 0.1
# A weak match with a stem that is in many documents is slow to follow and says little.
_MIN_SIMILARITY_IF_COMMON, _COMMON = 0.35, 150


@dataclass(frozen=True)
class AnalysedTexts:
    """A batch of texts, each reduced to one word for each stem."""

    texts: int
    words: list[str]
    word_text: Ints
    word_weight: Floats  # grows with the word's count; the opening words count twice
    word_place: Ints  # how many other stems came before it
    # Links from these words to the index's terms, ordered by word, with three kinds of weight.
    word: Ints
    term: Ints
    exact: Floats  # 1 for the word as it is written
    stemmed: Floats  # 1 for the word's stem, less for a translation
    fuzzy: Floats  # for other stems, by their n-gram similarity to the word's stem
    # The concepts whose labels occur.
    mention_text: Ints
    mention_concept: Ints
    mention_count: Ints
    mention_opening: Ints  # how many of the mentions are in the opening words


def analyse(
    texts: Sequence[str], index: SubjectIndex, matcher: LabelMatcher, translate: Translate | None
) -> AnalysedTexts:
    chosen, mentions = [], []
    for number, text in enumerate(texts):
        passage = Passage(text, matcher.language)
        written = passage.words
        ordered = stems(written, matcher.language)
        claims = _anchored(matcher.claims(passage), ordered, matcher.language)
        counts = Counter(ordered)
        mentioned = early = Counter([one.concept for one in claims])
        if len(ordered) > _OPENING_WORDS:
            counts.update(ordered[:_OPENING_WORDS])
            early = Counter([one.concept for one in claims if one.last < _OPENING_WORDS])
        first_form = dict(zip(reversed(ordered), reversed(written), strict=True))
        kept = counts if len(counts) <= _MAX_WORDS else dict(counts.most_common(_MAX_WORDS))
        chosen += [
            (first_form[stem], stem, number, count, place)
            for place, (stem, count) in enumerate(counts.items())
            if stem in kept
        ]
        mentions += [(number, concept, n, early[concept]) for concept, n in mentioned.items()]
    forms, own_stems = [row[0] for row in chosen], [row[1] for row in chosen]
    text_of, count, place = np.array([row[2:] for row in chosen], np.int64).reshape(-1, 3).T
    return AnalysedTexts(
        len(texts),
        forms,
        text_of,
        np.sqrt(count),
        place,
        *_linked(index, forms, own_stems, translate),
        *np.array(mentions, np.int64).reshape(-1, 4).T,
    )


def _anchored(claims: list[Claim], text_stems: list[str], language: str) -> list[Claim]:
    """The mentions of the concepts that the text also names by a label's stems.

    Every other feature rests on stems. The network misjudges a mention that none of them confirms.
    """

    def has_stems(claim: Claim) -> bool:
        own, found = _joined_stems(claim.label, language), text_stems[claim.first : claim.last + 1]
        # Several words may include a qualifier, and unspaced ones may be cut elsewhere.
        return own in "".join(found) if found[1:] or UNSPACED.match(own) else [own] == found

    anchored = {one.concept for one in claims if has_stems(one)}
    return [one for one in claims if one.concept in anchored]


@lru_cache(maxsize=1 << 14)
def _joined_stems(label: str, language: str) -> str:
    return "".join(stems(words(unqualified(label)), language))


def _linked(
    index: SubjectIndex, forms: list[str], own_stems: list[str], translate: Translate | None
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    exact = Links.exact(positions(index.words, forms))
    stemmed = Links.exact(positions(index.stems, own_stems))
    similar = index.ngrams.nearest(own_stems, _FUZZY_MATCHES)
    minimum = np.where(
        index.frequency[similar.end] < _COMMON, _MIN_SIMILARITY, _MIN_SIMILARITY_IF_COMMON
    )
    kinds = (
        exact._replace(end=exact.end + len(index.stems)),
        Links.joined(stemmed, translate(forms)) if translate else stemmed,
        similar.only(similar.weight > minimum),
    )
    links = Links.joined(*kinds)
    pairs, place = np.unique(links.pairs(), return_inverse=True)
    weights = np.zeros((3, len(pairs)))
    weights[np.arange(3).repeat([len(kind.end) for kind in kinds]), place] = links.weight
    word, term = pairs >> 32, pairs & 0xFFFFFFFF
    fuzzy = weights[2] ** 2 * (weights[1] < 1)
    # Many fuzzy matches together must not outweigh the word itself.
    fuzzy /= np.sqrt(np.maximum(np.bincount(word, fuzzy), 1))[word]
    return word, term, weights[0], weights[1], fuzzy
