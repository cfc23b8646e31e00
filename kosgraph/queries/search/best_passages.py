"""Find the passages of each hit that best match the query."""

from collections.abc import Sequence

import numpy as np

from kosgraph.arrays import Floats, top
from kosgraph.queries.search.results import ScoredPassage
from kosgraph.queries.search.signals.base import HitText, QueryResult
from kosgraph.store.text_index import PassageIndex


def best_passages(
    hits: Sequence[HitText], results: Sequence[QueryResult], parts: Sequence[Floats], k: int
) -> dict[int, tuple[ScoredPassage, ...]]:
    """Up to k for each document. If none matches, the first one stands for the document.

    `parts` has what each signal adds to each document. A signal gives that much to its best
    passage, and to the others in proportion.
    """
    index = PassageIndex.of((hit.document, "", hit.stored[1]) for hit in hits)
    if not len(index.owners):
        return {}
    scores = np.zeros(len(index.owners))
    for result, part in zip(results, parts, strict=True):
        if result.score_passages:
            own = result.score_passages(index, hits)
            peaks = np.maximum.reduceat(own, index.starts).repeat(
                np.diff([*index.starts, len(own)])
            )
            scores += part[index.owners] * own / np.where(peaks, peaks, 1)

    def best(hit: HitText) -> tuple[ScoredPassage, ...]:
        own, text = index.of_document(hit.document), hit.stored[1]
        order = top(scores[own], min(int(np.count_nonzero(scores[own])) or 1, k))
        rows = zip(index.spans[own][order].tolist(), scores[own][order].tolist(), strict=True)
        return tuple(ScoredPassage(a, b, text[a:b], score) for (a, b), score in rows)

    return {hit.document: best(hit) for hit in hits}
