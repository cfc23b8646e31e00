"""Choose each text's candidate concepts, and compute the network's features for them."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask
from kosgraph.queries.subjects import feature_sources as sources
from kosgraph.queries.subjects.analysis import AnalysedTexts
from kosgraph.queries.subjects.index import SubjectIndex
from kosgraph.queries.translation.links import Links

_CANDIDATES = 50


@dataclass(frozen=True)
class CandidateFeatures:
    proposal: Floats  # texts × all concepts: rough scores, with no ties within a text
    candidates: Ints  # texts × the best concepts of the proposal
    names: tuple[str, ...]  # of the features
    values: Floats  # texts × candidates × features
    neighbours: Links  # from the texts to documents, the most similar first


def candidate_features(
    index: SubjectIndex, analysed: AnalysedTexts, native_share: float, allowed: Mask | None = None
) -> CandidateFeatures:
    """The candidates of each text, with their named features.

    `native_share` is the share of the documents that need no translation. `allowed` adds more
    candidates from the allowed concepts. Relative features still refer to the usual candidates, so
    that a filter does not change any score.
    """
    documents, concepts = index.subjects.shape
    query = sources.TermWeights(index, analysed)
    terms, neighbours = sources.TermOverlap(index, query), sources.NearestNeighbours(index, query)
    labels = sources.LabelCoverage(index, query), sources.LabelMentions(index, analysed)
    all_sources = terms, neighbours, *labels

    # Ties go to the more frequent subject, and then to the first URI.
    fallback = index.assigned * (1e-3 / (documents + 1)) + np.arange(concepts, 0, -1) * 1e-14
    proposal = np.tile(fallback, (analysed.texts, 1))
    for source in all_sources:
        np.add.at(proposal.ravel(), source.at, source.share)

    chosen = _top_columns(proposal, _CANDIDATES)
    usual, each = chosen.shape[1], np.arange(analysed.texts)[:, None]
    if allowed is not None:
        others = np.where(allowed, proposal, fallback - 1)
        others[each, chosen] = -2
        chosen = np.hstack([chosen, _top_columns(others, usual)[:, : concepts - usual]])
    candidates = sources.Candidates(chosen, proposal[each, chosen], concepts)

    found = {"proposal": candidates.proposed.ravel(), **sources.cooccurrence(index, candidates)}
    for source in all_sources:
        found |= source.features(candidates)
    absolute = np.sqrt(np.array([*found.values()], np.float32).reshape(-1, *chosen.shape))
    # Each of these is also given relative to its highest value among the text's candidates.
    relative = absolute / (absolute[..., :usual].max(2, keepdims=True) + 1e-2)
    assigned = index.assigned[chosen]
    context = {
        "concept_frequency": np.log1p(assigned.clip(max=20_000)),
        "concept_prior": np.log((assigned + 1) / (documents + concepts)),
        "label_frequency": np.log1p(index.mentioned[chosen].clip(max=20_000)),
        "label_recall": (index.confirmed[chosen] + 0.4) / (assigned + 2),
        "total_proposal": np.sqrt(candidates.proposed[:, :usual].sum(1, keepdims=True)),
        "text_length": np.log1p(query.size.clip(max=300))[:, None],
        # Sizes are limited to the range that the network was trained on.
        "corpus_size": np.log1p(min(documents, 200_000)),
        "vocabulary_size": np.log(min(max(concepts, 20), 30_000)),
        "subjects_per_document": np.log(min((index.subjects.nnz + 30) / (documents + 10), 8)),
        "native_share": native_share,
    }
    broadcast = np.empty((len(context), *chosen.shape), np.float32)
    for at, value in enumerate(context.values()):
        broadcast[at] = value
    names = *found, *(f"relative_{name}" for name in found), *context
    values = np.concatenate([absolute, relative.clip(max=1), broadcast]).transpose(1, 2, 0)
    return CandidateFeatures(proposal, chosen, names, np.ascontiguousarray(values), neighbours.near)


def _top_columns(scores: Floats, k: int) -> Ints:
    """The columns of each row's k highest scores, the highest first."""
    k, each = min(k, scores.shape[1]), np.arange(len(scores))[:, None]
    best = np.argpartition(scores, -k, 1)[:, -k:]
    return best[each, np.argsort(-scores[each, best], 1)]
