"""Word alignment: find the words of parallel texts that are translations of each other.

IBM model 1 (Brown et al. 1993) runs in both directions, and each round counts the geometric mean
of the two posteriors, so that the directions converge (Liang, Taskar and Klein 2006).
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, numbered
from kosgraph.queries.translation.links import Links, spans

_ROUNDS = 6


class Alignment(NamedTuple):
    sources: list[str]  # sorted, as are the targets
    targets: list[str]
    links: Links  # sorted; a link weighs √(p(target | source) · p(source | target))
    origins: Ints  # for each link, the first pair of texts that contains both its words


def align(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> Alignment:
    """`sources[i]` and `targets[i]` are the words of two texts with the same meaning."""
    source_words, source_at, source_lengths = _tokens(sources)
    target_words, target_at, target_lengths = _tokens(targets)
    text_of = np.repeat(np.arange(len(sources)), source_lengths)
    target_starts = np.cumsum(target_lengths) - target_lengths
    left, right = spans(target_starts[text_of], target_lengths[text_of])
    width = max(len(target_words), 1)
    cells, first, cell_of = np.unique(
        source_at[left] * width + target_at[right], return_index=True, return_inverse=True
    )
    source, target = np.divmod(cells, width)
    forward: Floats = np.ones(len(cells))
    backward = forward
    for _ in range(_ROUNDS):
        agreed = np.sqrt(_shares(forward[cell_of], right) * _shares(backward[cell_of], left))
        counts = np.bincount(cell_of, agreed).astype(float)
        forward, backward = _shares(counts, source), _shares(counts, target)
    links = Links(source, target, np.sqrt(forward * backward))
    return Alignment(source_words, target_words, links, text_of[left[first]])


def _tokens(texts: Sequence[Sequence[str]]) -> tuple[list[str], Ints, Ints]:
    distinct, numbers = numbered(list(chain.from_iterable(texts)))
    return distinct, numbers.astype(np.int64), np.fromiter(map(len, texts), np.int64, len(texts))


def _shares(values: Floats, groups: Ints) -> Floats:
    return values / (np.bincount(groups, values)[groups] + 1e-9)
