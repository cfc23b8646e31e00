"""Choose each text's candidate concepts, and describe them in numbers that suit any corpus."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask
from kosgraph.queries.subjects import sources
from kosgraph.queries.subjects.index import Index
from kosgraph.queries.subjects.reading import AnalysedTexts
from kosgraph.queries.translation.links import Links

_CANDIDATES = 50


@dataclass(frozen=True)
class Signals:
    proposal: Floats  # texts × all concepts; no two of a text's are equal
    candidates: Ints  # texts × a few concepts
    features: Floats  # texts × candidates × numbers
    neighbours: Links  # from the texts to documents, the most similar first


def measure(
    index: Index, reading: AnalysedTexts, native: float, allowed: Mask | None = None
) -> Signals:
    """`native` is the share of the documents that need no translation.

    With `allowed`, more candidates come from those concepts. The usual ones stay as the yardstick,
    so that a filter changes no score.
    """
    documents, concepts = index.subjects.shape
    query = sources.TermWeights(index, reading)
    terms, neighbours = sources.Terms(index, query), sources.Neighbours(index, query)
    voters = terms, neighbours, sources.Coverage(index, query), sources.Mentions(index, reading)

    # When nothing else speaks, the commoner subject leads, and then the first URI.
    fallback = index.assigned * (1e-3 / (documents + 1)) + np.arange(concepts, 0, -1) * 1e-14
    proposal = np.tile(fallback, (reading.texts, 1))
    for voter in voters:
        np.add.at(proposal.ravel(), voter.at, voter.share)

    chosen = _leading(proposal, _CANDIDATES)
    usual, each = chosen.shape[1], np.arange(reading.texts)[:, None]
    if allowed is not None:
        others = np.where(allowed, proposal, fallback - 1)
        others[each, chosen] = -2
        chosen = np.hstack([chosen, _leading(others, usual)[:, : concepts - usual]])
    candidates = sources.Candidates(chosen, proposal[each, chosen], concepts)

    found = [candidates.proposed.ravel(), *sources.company(index, candidates)]
    found += [signal for voter in voters for signal in voter.signals(candidates)]
    absolute = np.sqrt(np.array(found, np.float32).reshape(-1, *chosen.shape))
    relative = absolute / (absolute[..., :usual].max(2, keepdims=True) + 1e-2)
    assigned = index.assigned[chosen]
    background = (
        np.log1p(assigned.clip(max=20_000)),
        np.log((assigned + 1) / (documents + concepts)),
        np.log1p(index.mentioned[chosen].clip(max=20_000)),
        (index.confirmed[chosen] + 0.4) / (assigned + 2),
        np.sqrt(candidates.proposed[:, :usual].sum(1, keepdims=True)),
        np.log1p(query.size.clip(max=300))[:, None],
        # Sizes stop where the ranker's examples do.
        np.log1p(min(documents, 200_000)),
        np.log(min(max(concepts, 20), 30_000)),
        np.log(min((index.subjects.nnz + 30) / (documents + 10), 8)),
        native,
    )
    plain = np.empty((len(background), *chosen.shape), np.float32)
    for at, values in enumerate(background):
        plain[at] = values
    features = np.concatenate([absolute, relative.clip(max=1), plain]).transpose(1, 2, 0)
    return Signals(proposal, chosen, np.ascontiguousarray(features), neighbours.near)


def _leading(scores: Floats, k: int) -> Ints:
    """The columns of each row's k highest scores, the highest first."""
    k, each = min(k, scores.shape[1]), np.arange(len(scores))[:, None]
    best = np.argpartition(scores, -k, 1)[:, -k:]
    return best[each, np.argsort(-scores[each, best], 1)]
