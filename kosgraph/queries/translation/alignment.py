"""Word alignment: count how often the words of parallel texts translate each other.

IBM model 1 (Brown et al. 1993) runs on stems in both directions, and each round counts the
geometric mean of the two posteriors, so that the directions converge (Liang, Taskar and Klein
2006).
"""

from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, numbered, positions
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.links import Links, shares, spans
from kosgraph.queries.translation.parallel_text import Examples, ParallelText

_ROUNDS = 6
_MIN_POSTERIOR = 0.02
# A long text counts a little less than a short one, and a pair of preferred labels counts more.
_LENGTH_POWER = -0.05
_PREFERRED_WEIGHT = 2.0
_PIVOT_WEIGHT = 0.5
_MIN_ONWARD_SHARE = 0.05


class Alignment(NamedTuple):
    source: Lexicon
    target: Lexicon
    uses: Floats  # for each source word, the weight of the texts that contain it
    counts: Links  # two words have a link for each pair of texts in which they are aligned
    texts: Ints  # for each link, its position among the examples
    # For each link from a word that alone is a preferred label: 1 / the length of the other label.
    curated: Floats
    examples: Examples


def align(text: ParallelText) -> Alignment:
    source, target, examples = text
    text_of = source.text_of
    left, right = spans(target.starts[text_of], target.lengths[text_of])
    left, right = left.astype(np.int32), right.astype(np.int32)
    weights = (source.lengths * target.lengths) ** _LENGTH_POWER
    weights[examples.preferred] *= _PREFERRED_WEIGHT
    texts = text_of[left]
    stems = Links(
        source.lexicon.stem_of[source.tokens][left],
        target.lexicon.stem_of[target.tokens][right],
        weights.astype(np.float32)[texts],
    )
    posteriors = _posteriors(stems, left, right)
    kept = posteriors >= _MIN_POSTERIOR
    left, right, texts = left[kept], right[kept], texts[kept]
    return Alignment(
        source.lexicon,
        target.lexicon,
        np.bincount(source.tokens, weights[text_of]).astype(float),
        Links(source.tokens[left], target.tokens[right], posteriors[kept] * weights[texts]),
        texts,
        (examples.curated / target.lengths)[texts],
        examples,
    )


def _posteriors(pairings: Links, left: Ints, right: Ints) -> Floats:
    """How likely it is for each pairing of the tokens `left` and `right` to be a translation."""
    cells, cell_of = np.unique(pairings.pairs(), return_inverse=True)
    source, target = np.divmod(cells, 1 << 32)
    forward: Floats = np.ones(len(cells))
    backward = forward
    for _ in range(_ROUNDS):
        agreed: Floats = shares(forward[cell_of], right)
        agreed *= shares(backward[cell_of], left)
        agreed **= 0.5
        counts = np.bincount(cell_of, agreed * pairings.weight).astype(float)
        forward, backward = shares(counts, source), shares(counts, target)
    return agreed


def with_pivot(direct: Alignment, to_pivot: Alignment, from_pivot: Alignment) -> Alignment:
    """Add the links into a pivot language, each divided among the translations of its end."""
    source, own_source, added_source = _union(direct.source, to_pivot.source)
    target, own_target, added_target = _union(direct.target, from_pivot.target)
    inward, best = to_pivot.counts.summed()
    onward = _likely_translations(from_pivot)
    middle = positions(from_pivot.source.stems, to_pivot.target.stems)[to_pivot.target.stem_of]
    first, second = onward.starting_at(middle[inward.end])
    indirect = Links(
        added_source[inward.start[first]],
        added_target[onward.end[second]],
        _PIVOT_WEIGHT * inward.weight[first] * onward.weight[second],
    )
    word, meaning, count = direct.counts
    uses = np.zeros(len(source.words))
    uses[own_source] = direct.uses
    uses[added_source] += _PIVOT_WEIGHT * to_pivot.uses
    return Alignment(
        source,
        target,
        uses,
        Links.joined(Links(own_source[word], own_target[meaning], count), indirect),
        np.append(direct.texts, len(direct.examples.entries) + to_pivot.texts[best[first]]),
        np.pad(direct.curated, (0, len(first))),
        direct.examples.then(to_pivot.examples),
    )


def _likely_translations(alignment: Alignment) -> Links:
    """Sorted links from source stems to target words, weighted by probability."""
    word, meaning, count = alignment.counts
    stems = Links(alignment.source.stem_of[word], alignment.target.stem_of[meaning], count)
    stems, best = stems.summed()
    likely = Links(stems.start, meaning[best], shares(stems.weight, stems.start))
    return likely.only(likely.weight >= _MIN_ONWARD_SHARE)


def _union(one: Lexicon, other: Lexicon) -> tuple[Lexicon, Ints, Ints]:
    """A lexicon with the words of both, and where the words of each are in it."""
    words, places = numbered(one.words + other.words)
    larger = max(one, other, key=lambda lexicon: len(lexicon.words))
    cut = len(one.words)
    return Lexicon.of(words, one.language, larger), places[:cut], places[cut:]
