"""Read texts against an index: the terms that their words mean or resemble, and their labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from kosgraph.arrays import Floats, Ints, positions
from kosgraph.queries.subjects.index import Index
from kosgraph.queries.translation.links import Links
from kosgraph.text.labels import LabelMatcher
from kosgraph.text.stems import stems
from kosgraph.text.words import words

# From words to the index's stems in another language.
Translate: TypeAlias = Callable[[Sequence[str]], Links]

_OPENING = 30  # words: a title and a first sentence tell most about a text
_MOST_WORDS = 300
_LOOKALIKES = 30
_LEAST_LIKENESS = 0.1
# A faint likeness to a stem in many documents costs much and says little.
_FAINT, _MANY = 0.35, 150


@dataclass(frozen=True)
class AnalysedTexts:
    """A batch of texts, each cut down to one word for each stem."""

    texts: int
    words: list[str]
    word_text: Ints
    word_weight: Floats  # grows with its count; the opening counts twice
    word_place: Ints  # how many other stems came before it
    # Links from those words to terms, in the words' order.
    word: Ints
    term: Ints
    literal: Floats  # 1 for the word as it is written
    meant: Floats  # 1 for its stem, less for a translation
    alike: Floats  # for other stems, by how much they look like it
    # The concepts whose labels occur.
    mention_text: Ints
    mention_concept: Ints
    mention_count: Ints
    mention_opening: Ints  # how many of them are in the opening


def read(
    texts: Sequence[str], index: Index, matcher: LabelMatcher, translate: Translate | None
) -> AnalysedTexts:
    chosen, mentions = [], []
    for number, text in enumerate(texts):
        written = words(text)
        ordered = stems(written, matcher.language)
        counts = Counter(ordered)
        named = early = matcher.count(text, written, ordered)
        if len(ordered) > _OPENING:
            counts.update(ordered[:_OPENING])
            early = matcher.count(text, written[:_OPENING], ordered[:_OPENING])
        first_form = dict(zip(reversed(ordered), reversed(written), strict=True))
        kept = counts if len(counts) <= _MOST_WORDS else dict(counts.most_common(_MOST_WORDS))
        chosen += [
            (first_form[stem], stem, number, count, place)
            for place, (stem, count) in enumerate(counts.items())
            if stem in kept
        ]
        mentions += [(number, concept, count, early[concept]) for concept, count in named.items()]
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


def _linked(
    index: Index, forms: list[str], own_stems: list[str], translate: Translate | None
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    literal = Links.exact(positions(index.words, forms))
    meant = Links.exact(positions(index.stems, own_stems))
    similar = index.lookalikes.nearest(own_stems, _LOOKALIKES)
    least = np.where(index.frequency[similar.end] < _MANY, _LEAST_LIKENESS, _FAINT)
    kinds = (
        literal._replace(end=literal.end + len(index.stems)),
        Links.joined(meant, translate(forms)) if translate else meant,
        similar.only(similar.weight > least),
    )
    links = Links.joined(*kinds)
    pairs, place = np.unique(links.pairs(), return_inverse=True)
    weights = np.zeros((3, len(pairs)))
    weights[np.arange(3).repeat([len(kind.end) for kind in kinds]), place] = links.weight
    word, term = pairs >> 32, pairs & 0xFFFFFFFF
    alike = weights[2] ** 2 * (weights[1] < 1)
    # Many lookalikes must not outvote the word itself.
    alike /= np.sqrt(np.maximum(np.bincount(word, alike), 1))[word]
    return word, term, weights[0], weights[1], alike
