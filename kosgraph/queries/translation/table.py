"""Turn the counts of an alignment into a table of weighted translations."""

from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.queries.translation.alignment import Alignment
from kosgraph.queries.translation.links import Links, shares

# The strength of a link is mostly p(target | source), and partly p(source | target).
_BACKWARD_POWER = 0.3
# Its weight compares it with the word's strongest link, so that each sense of a word keeps some.
_RELATIVE_POWER = 0.6
_PEAK_POWER = 0.3
# The count at which a link gets half of that weight.
_HALF_SUPPORT = 0.3
_MIN_WEIGHT = 0.04
# A curator's label outranks all other translations. A longer label's words share its weight.
_SHARED_LABEL_POWER = 0.5
_MOST_BESIDE_A_LABEL = 0.7


class TranslationWeights(NamedTuple):
    links: Links  # sorted, from the source words and then the source stems to the target stems
    best: Ints  # for each link, the link of the alignment that adds the most to it


def translation_weights(alignment: Alignment) -> TranslationWeights:
    source, counts = alignment.source, alignment.counts.ending_at(alignment.target.stem_of)
    by_word, best = counts.summed()
    of_stems = by_word._replace(start=source.stem_of[by_word.start])
    by_stem, strongest = of_stems.summed()
    backward = shares(by_stem.weight, by_stem.end)
    links = Links.joined(by_word, by_stem._replace(start=len(source.words) + by_stem.start))
    weights = _weights(
        links,
        np.append(alignment.uses, np.bincount(source.stem_of, alignment.uses)),
        np.append(backward[np.searchsorted(by_stem.pairs(), of_stems.pairs())], backward),
    )
    links = _with_labels_first(links._replace(weight=weights), alignment)
    kept = links.weight >= _MIN_WEIGHT
    return TranslationWeights(links.only(kept), np.append(best, best[strongest])[kept])


def _weights(counts: Links, uses: Floats, backward: Floats) -> Floats:
    forward = np.minimum(counts.weight / uses[counts.start], 1)
    strength = forward ** (1 - _BACKWARD_POWER) * backward**_BACKWARD_POWER
    peak = counts._replace(weight=strength).peaks(len(uses))[counts.start]
    support = counts.weight / (counts.weight + _HALF_SUPPORT)
    weights: Floats = (strength / peak) ** _RELATIVE_POWER * peak**_PEAK_POWER * support
    return weights


def _with_labels_first(links: Links, alignment: Alignment) -> Links:
    source = alignment.source
    counts = alignment.counts._replace(weight=alignment.curated**_SHARED_LABEL_POWER)
    labels = counts.only(counts.weight > 0).ending_at(alignment.target.stem_of)
    of_stems = labels._replace(start=len(source.words) + source.stem_of[labels.start])
    labels = Links.joined(labels, of_stems).distinct()
    best_label = labels.peaks(len(source.words) + len(source.stems))[links.start]
    weights = np.minimum(links.weight, np.where(best_label, _MOST_BESIDE_A_LABEL * best_label, 1))
    cells = np.searchsorted(links.pairs(), labels.pairs())
    weights[cells] = np.maximum(links.weight[cells], labels.weight)
    return links._replace(weight=weights)
