"""BM25 (Robertson and Zaragoza 2009) in which all matches of a query word count as one term."""

import numpy as np

from kosgraph.arrays import (
    Floats,
    Ints,
    Mask,
    Sparse,
    columns_of,
    only_columns,
    top,
    values_of,
    with_values,
)

K1 = 1.2
B = 0.75

# Sums of multiples of this are exact in float32, so the order of addition cannot affect ties.
_GRID = 2.0**-12
_COMMON_SHARE = 1 / 20
_MAX_DENSE_CELLS = 1 << 25
_SAMPLE_STEP = 32
_POSTINGS_AT_ONCE = 1 << 20

Ranked = tuple[Ints, Floats]  # documents and their scores, the best first


def length_norms(lengths: Floats) -> Floats:
    mean = float(lengths.mean()) if len(lengths) else 0
    norms: Floats = 1 - B + B * lengths / max(mean, 1e-9)
    return norms.astype(np.float32)


def idf(frequencies: Floats | Ints, documents: int | Ints) -> Floats:
    capped = np.minimum(frequencies, documents)
    weights: Floats = np.log1p((documents - capped + 0.5) / (capped + 0.5))
    return weights


def frequencies(pooled: Sparse) -> Floats:
    """The document frequency of each row. A document with only an uncertain term counts partly."""
    return np.asarray(with_values(pooled, np.minimum(pooled.data, 1) ** 2).sum(axis=1), float)


def impacts(pooled: Sparse, weights: Floats, norms: Floats, k1: float = K1) -> Sparse:
    """What each row adds to each document's score, from its pooled term counts and its weight."""
    scale = np.repeat((weights * (k1 + 1)).astype(np.float32), np.diff(pooled.indptr))
    saturated = pooled.data / (pooled.data + k1 * norms[pooled.indices])
    return with_values(pooled, on_grid(scale * saturated))


def on_grid(values: Floats) -> Floats:
    rounded: Floats = np.ceil(values / _GRID) * _GRID
    return rounded


def best(scores: Floats, k: int, floor: float = 0.0) -> Ranked:
    """The k best documents that score above `floor`. In a tie, the lower position wins."""
    # The k-th best score of a sample is a threshold that excludes most documents before sorting.
    threshold = _kth(scores[::_SAMPLE_STEP], k)
    hits = np.flatnonzero(scores >= threshold if threshold > max(floor, 0) else scores > floor)
    chosen = hits[top(scores[hits], k)]
    return chosen, scores[chosen]


def best_of_each(queries: Sparse, weights: Sparse, k: int) -> list[Ranked]:
    """The same as `best` for each row of `queries @ weights`, where `queries` contains ones.

    The best documents for the rare words set a threshold. The common words are looked up only for
    the documents that they could lift above it (MaxScore: Turtle and Flood 1995).
    """
    count, size = queries.shape[0], weights.shape[1]
    lengths = np.diff(weights.indptr)
    common = top(lengths.astype(float), _MAX_DENSE_CELLS // max(size, 1) + 1)
    common = common[lengths[common] > size * _COMMON_SHARE]
    dense, common_words = weights[common].toarray(), queries[:, common]
    rare_words = only_columns(queries, np.isin(np.arange(len(lengths)), common, invert=True))
    upper_bounds = (common_words @ dense.max(axis=1, initial=0)).tolist()

    def ranked(query: int, documents: Ints, scores: Floats) -> Ranked:
        rows = [dense[row] for row in columns_of(common_words, query).tolist()]

        def completed(chosen: Mask) -> tuple[Ints, Floats]:
            places = chosen.nonzero()[0]
            some, total = documents.take(places).astype(np.intp), scores.take(places)
            for row in rows:
                total += row.take(some)
            return some, total

        threshold = _kth(scores, k)
        if rows:
            threshold = _kth(completed(scores >= threshold)[1], k)
        if rows and threshold <= upper_bounds[query]:
            whole = sum(rows[1:], rows[0].copy())
            whole[documents] += scores
            return best(whole, k, max(threshold - _GRID, 0))
        documents, scores = completed(scores >= threshold - upper_bounds[query])
        near = (scores >= threshold).nonzero()[0]
        order = near[np.lexsort((documents[near], -scores[near]))[:k]]
        return documents[order], scores[order]

    found = []
    load = np.cumsum(rare_words @ lengths.astype(float)) // _POSTINGS_AT_ONCE
    for some in np.split(np.arange(count), np.flatnonzero(np.diff(load)) + 1):
        partial = rare_words[some] @ weights
        for at, query in enumerate(some.tolist()):
            found.append(ranked(query, columns_of(partial, at), values_of(partial, at)))
    return found


def _kth(scores: Floats, k: int) -> float:
    return float(np.partition(scores, -k)[-k]) if len(scores) >= k else 0.0
