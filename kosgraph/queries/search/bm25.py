"""BM25 (Robertson and Zaragoza 2009) in which the terms for one query word count as one term."""

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from kosgraph.arrays import Floats, Ints, Mask, Sparse, top, with_values
from kosgraph.queries.translation.paths import Links, cells_of

K1 = 1.2
B = 0.75

# Sums of multiples of this are exact in float32, so no order of adding can break a tie.
_GRID = 2.0**-12
_COMMON_SHARE = 1 / 40
_MOST_DENSE_CELLS = 1 << 25
_SPARE_CANDIDATES = 40

Ranked = tuple[Ints, Floats]  # documents and their scores, the best first


def length_norms(lengths: Floats) -> Floats:
    norms: Floats = K1 * (1 - B + B * lengths / max(float(lengths.mean()), 1e-9))
    return norms.astype(np.float32)


def idf(frequencies: Floats, documents: int) -> Floats:
    capped = np.minimum(frequencies, documents)
    weights: Floats = np.log1p((documents - capped + 0.5) / (capped + 0.5))
    return weights


def frequencies(pooled: Sparse) -> Floats:
    """Each row's number of documents. One that has only a doubtful term counts in part."""
    return np.asarray(with_values(pooled, np.minimum(pooled.data, 1) ** 2).sum(axis=1), float)


def impacts(pooled: Sparse, weights: Floats, norms: Floats) -> Sparse:
    """What each row adds to each document's score, from its pooled term counts and its weight."""
    scale = np.repeat((weights * (K1 + 1)).astype(np.float32), np.diff(pooled.indptr))
    return with_values(pooled, on_grid(scale * pooled.data / (pooled.data + norms[pooled.indices])))


def on_grid(values: Floats) -> Floats:
    rounded: Floats = np.ceil(values / _GRID) * _GRID
    return rounded


def only_columns(matrix: Sparse, wanted: Mask) -> Sparse:
    """The same shape, with nothing in the other columns."""
    kept = with_values(matrix, matrix.data * wanted[matrix.indices]).copy()
    kept.eliminate_zeros()
    return kept


def best(scores: Floats, k: int, floor: float = 0.0) -> Ranked:
    """The k best of those above `floor`. Ties go to the lower position."""
    hits = np.flatnonzero(scores > floor)
    chosen = hits[top(scores[hits], k)]
    return chosen, scores[chosen]


def best_of_each(asked: Sparse, weights: Sparse, k: int) -> list[Ranked]:
    """Exactly `best` of each row of `asked @ weights`, mostly without reading the common rows.

    The rare words choose candidates, and the common ones are looked up for those alone. That
    settles a query unless its common words could still lift another document among the best
    (MaxScore: Turtle and Flood 1995). Such a query is scored in full.
    """
    queries, size = asked.shape[0], weights.shape[1]
    lengths = np.diff(weights.indptr)
    common = top(lengths.astype(float), _MOST_DENSE_CELLS // max(size, 1) + 1)
    common = common[lengths[common] > size * _COMMON_SHARE]
    dense, asked_common = weights[common].toarray(), asked[:, common]
    asked_rare = only_columns(asked, np.isin(np.arange(len(lengths)), common, invert=True))

    depth = k + _SPARE_CANDIDATES
    found = sp_matmul_topn(csr_matrix(asked_rare), csr_matrix(weights), depth, 0.0)
    query, document, partial = Links.of(found)
    candidate, cell = cells_of(asked_common, query)
    rest = dense[asked_common.indices[cell], document[candidate]] * asked_common.data[cell]
    score = (partial + np.bincount(candidate, rest, len(query))).astype(np.float32)
    order = np.lexsort((document, -score, query))
    document, score = document[order], score[order]

    weakest = np.full(queries, np.inf)
    np.minimum.at(weakest, query, partial)
    unseen = np.where(np.diff(found.indptr) == depth, weakest, 0)
    reach = unseen + asked_common @ dense.max(axis=1, initial=0)

    def ranked(at: int, start: int, stop: int) -> Ranked:
        if not reach[at] or (stop - start >= k and score[start + k - 1] > reach[at]):
            return document[start:stop][:k], score[start:stop][:k]
        full = np.zeros(size, np.float32)
        for row in range(asked_common.indptr[at], asked_common.indptr[at + 1]):
            full += asked_common.data[row] * dense[asked_common.indices[row]]
        for row in range(asked_rare.indptr[at], asked_rare.indptr[at + 1]):
            cells = slice(*weights.indptr[asked_rare.indices[row] :][:2])
            full[weights.indices[cells]] += asked_rare.data[row] * weights.data[cells]
        return best(full, k, score[start + k - 1] - _GRID if stop - start >= k else 0.0)

    starts = found.indptr.tolist()
    return [ranked(at, starts[at], starts[at + 1]) for at in range(queries)]
