"""Propose the broader and related links that the corpus suggests and the vocabulary lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import triu

from kosgraph.arrays import Floats, Ints, Mask, Sparse, columns_of, sparse, top
from kosgraph.errors import InputError
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.queries.sets.row_blocks import overlaps_by_row
from kosgraph.records import Record

# Added to a set's size, so that 2 shared documents out of 2 do not give a probability of 1.
_SMOOTHING = 3
_MIN_SHARED = 2  # one document is not enough evidence
_CUTOFF = 10
_HIDDEN_SHARE = 0.1


class LinkProposal(Record):
    """A link from `concept` to `other` that co-occurrence in the corpus suggests.

    Attributes:
        other: The proposed broader or related concept.
        score: The strength of the evidence. Higher is stronger.
        documents: The number of documents of `concept`.
        shared: The number of documents that have both concepts.
        index: The share of the documents of `concept` that also have `other`.
        reverse: The share of the documents of `other` that also have `concept`.
        examples: The ids of some documents that have both concepts.
    """

    concept: AuditedConcept
    other: AuditedConcept
    score: float
    documents: int
    shared: int
    index: float
    reverse: float
    examples: tuple[str, ...]


class LinkRecovery(Record):
    """How many hidden links the audit proposes again.

    Attributes:
        links: The kind of link: "broader" or "related".
        hidden: The number of links that were hidden.
        findable: The number of hidden links whose concepts both occur in the corpus.
        recovered: The number of hidden links that are among their concept's first ten proposals.
        recovered_by_baseline: The same number when the ten most frequent concepts are proposed.
    """

    links: str
    hidden: int
    findable: int
    recovered: int
    recovered_by_baseline: int


class KnownLinks(NamedTuple):
    ancestry: Ancestry
    related: Sparse

    def known(self, concept: int, others: Ints) -> Mask:
        """Mark the links that are already stated or implied, or that would violate SKOS."""
        in_path = self.ancestry.is_under(concept, others) | self.ancestry.is_under(others, concept)
        return in_path | np.isin(others, columns_of(self.related, concept))


def broader_score(a: float, b: Floats, shared: Floats, whole: int) -> Floats:
    """Score high if P_A(B) is high and above chance, and P_B(A) is low."""
    forward = _pointwise_kl(shared / (a + _SMOOTHING), b / whole)
    return np.where(b > a, forward, 0) * np.sqrt(1 - shared / b)


def related_score(a: float, b: Floats, shared: Floats, whole: int) -> Floats:
    """Score high if both P_A(B) and P_B(A) are high and above chance."""
    forward = _pointwise_kl(shared / (a + _SMOOTHING), b / whole)
    backward = _pointwise_kl(shared / (b + _SMOOTHING), a / whole)
    return np.sqrt(forward * backward)


_SCORES = {"broader": broader_score, "related": related_score}


def propose(usage: ConceptUsage, kind: str, k: int) -> tuple[LinkProposal, ...]:
    """Return the k strongest proposals, with at most one for each concept."""
    links = KnownLinks(usage.ancestry, usage.thesaurus.related)
    best: dict[tuple[int, int], float] = {}
    for concept, others, scores in _ranked(usage, links, np.flatnonzero(usage.sizes), kind, 1):
        for other, score in zip(others.tolist(), scores.tolist(), strict=True):
            if kind == "broader" or (other, concept) not in best:
                best[concept, other] = score
    strongest = sorted(best, key=lambda pair: -best[pair])
    proposals = (_proposal(usage, *pair, best[pair]) for pair in strongest)
    return tuple(islice((one for one in proposals if one.shared >= _MIN_SHARED), k))


def recover_hidden(usage: ConceptUsage, seed: int) -> Iterator[LinkRecovery]:
    """Hide a tenth of each kind of link, and count how many are proposed again."""
    broader, related = usage.thesaurus.broader, usage.thesaurus.related
    if not (broader.nnz or related.nnz):
        raise InputError(f"{usage.thesaurus.name} has no broader or related links to hide.")
    generator, frequent = np.random.default_rng(abs(seed)), np.argsort(-usage.sizes, kind="stable")
    for kind, links in (("broader", broader), ("related", related)):
        cells = (links if kind == "broader" else triu(links, 1)).tocoo()
        drawn = generator.permutation(cells.nnz)[: round(cells.nnz * _HIDDEN_SHARE)]
        a, b = cells.row[drawn], cells.col[drawn]
        hidden = sparse(a, b, links.shape)
        if kind == "broader":
            remaining = KnownLinks(Ancestry(broader - hidden), related)
        else:
            remaining = KnownLinks(usage.ancestry, related - (hidden + hidden.T))
        findable = (usage.sizes[a] > 0) & (usage.sizes[b] > 0)
        a, b = a[findable], b[findable]
        proposed = (others for _, others, _ in _ranked(usage, remaining, a, kind, _CUTOFF))
        baseline = (_first_unknown(remaining, concept, frequent) for concept in a.tolist())
        yield LinkRecovery(kind, len(drawn), len(a), _hits(b, proposed), _hits(b, baseline))


def _pointwise_kl(share: Floats, chance: Floats | float) -> Floats:
    return np.asarray(share * np.maximum(np.log(share / chance), 0))


def _first_unknown(links: KnownLinks, concept: int, candidates: Ints) -> Ints:
    """Check a growing prefix of the candidates, because the first few are usually enough."""
    tried = _CUTOFF
    while True:
        tried *= 4
        found = candidates[:tried][~links.known(concept, candidates[:tried])]
        if len(found) >= _CUTOFF or tried >= len(candidates):
            return found[:_CUTOFF]


def _ranked(
    usage: ConceptUsage, links: KnownLinks, concepts: Ints, kind: str, k: int
) -> Iterator[tuple[int, Ints, Floats]]:
    whole = len(usage.snapshot.ids)
    overlaps = overlaps_by_row(usage.sets[concepts], usage.by_document, f"Looking for {kind} links")
    for (others, shared), concept in zip(overlaps, concepts.tolist(), strict=True):
        scores = _SCORES[kind](usage.sizes[concept], usage.sizes[others], shared, whole)
        scores[links.known(concept, others)] = 0
        best = top(scores, k)
        best = best[scores[best] > 0]
        yield concept, others[best], scores[best]


def _proposal(usage: ConceptUsage, concept: int, other: int, score: float) -> LinkProposal:
    own, others = usage.documents(concept), usage.documents(other)
    both = np.intersect1d(own, others)
    counts = len(own), len(both), len(both) / len(own), len(both) / len(others)
    source, target = usage.describe(concept), usage.describe(other)
    return LinkProposal(source, target, score, *counts, usage.examples(both))


def _hits(wanted: Ints, proposals: Iterable[Ints]) -> int:
    return sum(target in proposed for target, proposed in zip(wanted, proposals, strict=True))
