"""Propose the broader and related links that the corpus suggests and the vocabulary lacks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import triu

from kosgraph.arrays import Floats, Ints, Mask, Sparse, columns_of, sparse, top, values_of
from kosgraph.errors import InputError
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.queries.audit.usage import AuditedConcept, Usage
from kosgraph.queries.sets.profiles import row_blocks
from kosgraph.records import Record

Score = Callable[[float, Floats, Floats, int], Floats]

# Added to a set's size, so that two shared documents out of two do not count as certainty.
_DOUBT = 3
_LEAST_SHARED = 2  # one document proves nothing
_PROPOSALS_JUDGED = 10
_HIDDEN_SHARE = 0.1


@dataclass(frozen=True)
class Proposal(Record):
    """`index` is the share of the concept's documents in the other, and `reverse` the converse."""

    concept: AuditedConcept
    other: AuditedConcept
    score: float
    documents: int
    shared: int
    index: float
    reverse: float
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Recovery(Record):
    """How many hidden links come back among their concept's first ten proposals.

    A link is `findable` if both of its concepts occur in the corpus. The baseline proposes the
    most frequent concepts to all.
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
        """What must not be proposed: it is stated or implied already, or would contradict SKOS."""
        in_line = self.ancestry.is_under(concept, others) | self.ancestry.is_under(others, concept)
        return in_line | np.isin(others, columns_of(self.related, concept))


def broader_score(a: float, b: Floats, shared: Floats, whole: int) -> Floats:
    """P_A(B) is high while P_B(A) is low, and not merely because B is everywhere."""
    return np.where(b > a, _surprise(shared / (a + _DOUBT), b / whole), 0) * np.sqrt(1 - shared / b)


def related_score(a: float, b: Floats, shared: Floats, whole: int) -> Floats:
    """Each is likely given the other."""
    forth = _surprise(shared / (a + _DOUBT), b / whole)
    back = _surprise(shared / (b + _DOUBT), a / whole)
    return np.sqrt(forth * back)


SCORES: dict[str, Score] = {"broader": broader_score, "related": related_score}


def propose(usage: Usage, kind: str, k: int) -> tuple[Proposal, ...]:
    """The k strongest proposals, of which each concept contributes its best."""
    links = KnownLinks(usage.ancestry, usage.thesaurus.related)
    best: dict[tuple[int, int], float] = {}
    for concept, others, scores in _ranked(usage, links, np.flatnonzero(usage.sizes), kind, 1):
        for other, score in zip(others.tolist(), scores.tolist(), strict=True):
            if kind == "broader" or (other, concept) not in best:
                best[concept, other] = score
    strongest = sorted(best, key=lambda pair: -best[pair])
    proposals = (_proposal(usage, *pair, best[pair]) for pair in strongest)
    return tuple(islice((one for one in proposals if one.shared >= _LEAST_SHARED), k))


def recover_hidden(usage: Usage, seed: int) -> Iterator[Recovery]:
    """Hide a tenth of each kind of link, and see how many the proposals bring back."""
    broader, related = usage.thesaurus.broader, usage.thesaurus.related
    if not (broader.nnz or related.nnz):
        raise InputError(f"{usage.thesaurus.name} has no broader or related links to hide.")
    generator, frequent = np.random.default_rng(abs(seed)), np.argsort(-usage.sizes, kind="stable")
    for kind, links in (("broader", broader), ("related", related)):
        cells = (links if kind == "broader" else triu(links, 1)).tocoo()
        drawn = generator.permutation(cells.nnz)[: round(cells.nnz * _HIDDEN_SHARE)]
        a, b = cells.row[drawn], cells.col[drawn]
        gone = sparse(a, b, links.shape)
        if kind == "broader":
            left = KnownLinks(Ancestry(broader - gone), related)
        else:
            left = KnownLinks(usage.ancestry, related - (gone + gone.T))
        findable = (usage.sizes[a] > 0) & (usage.sizes[b] > 0)
        a, b = a[findable], b[findable]
        ours = (others for _, others, _ in _ranked(usage, left, a, kind, _PROPOSALS_JUDGED))
        baseline = (_first_unknown(left, concept, frequent) for concept in a.tolist())
        yield Recovery(kind, len(drawn), len(a), _hits(b, ours), _hits(b, baseline))


def _surprise(share: Floats, chance: Floats | float) -> Floats:
    return np.asarray(share * np.maximum(np.log(share / chance), 0))


def _first_unknown(links: KnownLinks, concept: int, candidates: Ints) -> Ints:
    """Tries ever more of the candidates, since the first few are nearly always enough."""
    tried = _PROPOSALS_JUDGED
    while True:
        tried *= 4
        found = candidates[:tried][~links.known(concept, candidates[:tried])]
        if len(found) >= _PROPOSALS_JUDGED or tried >= len(candidates):
            return found[:_PROPOSALS_JUDGED]


def _ranked(
    usage: Usage, links: KnownLinks, concepts: Ints, kind: str, k: int
) -> Iterator[tuple[int, Ints, Floats]]:
    whole = len(usage.snapshot.ids)
    for start, block in row_blocks(usage.sets[concepts], f"Looking for {kind} links"):
        overlaps = block @ usage.by_document
        overlaps.sort_indices()
        for at, concept in enumerate(concepts[start : start + block.shape[0]].tolist()):
            others, shared = columns_of(overlaps, at), values_of(overlaps, at)
            scores = SCORES[kind](usage.sizes[concept], usage.sizes[others], shared, whole)
            scores[links.known(concept, others)] = 0
            best = top(scores, k)
            best = best[scores[best] > 0]
            yield concept, others[best], scores[best]


def _proposal(usage: Usage, concept: int, other: int, score: float) -> Proposal:
    own, others = usage.documents(concept), usage.documents(other)
    both = np.intersect1d(own, others)
    counts = len(own), len(both), len(both) / len(own), len(both) / len(others)
    return Proposal(usage.named(concept), usage.named(other), score, *counts, usage.examples(both))


def _hits(wanted: Ints, proposals: Iterable[Ints]) -> int:
    return sum(target in proposed for target, proposed in zip(wanted, proposals, strict=True))
