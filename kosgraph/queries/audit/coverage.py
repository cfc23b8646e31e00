"""How much of the corpus the vocabulary reaches, and how much of the vocabulary is in use."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import columns_of, top
from kosgraph.queries.audit.usage import AuditedConcept, Usage
from kosgraph.records import Record


@dataclass(frozen=True)
class LanguageCoverage(Record):
    """`examples` are documents that no concept holds."""

    lang: str
    documents: int
    documents_with_concepts: int
    concepts_labelled: int
    concepts_used: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class BranchCoverage(Record):
    top: AuditedConcept
    concepts: int
    concepts_used: int
    documents: int
    examples: tuple[str, ...]


def by_language(usage: Usage) -> tuple[LanguageCoverage, ...]:
    has_concept = np.diff(usage.by_document.indptr) > 0

    def coverage(lang: str, documents: int) -> LanguageCoverage:
        written_in = usage.snapshot.languages == lang
        return LanguageCoverage(
            lang,
            documents,
            int(has_concept[written_in].sum()),
            len({concept for concept, _ in usage.thesaurus.labels_in(lang)}),
            int(np.count_nonzero(usage.sets @ written_in)),
            usage.examples(np.flatnonzero(written_in & ~has_concept)),
        )

    return tuple(coverage(*pair) for pair in usage.snapshot.language_counts.items())


def by_branch(usage: Usage, k: int) -> tuple[BranchCoverage, ...]:
    """The k largest branches. Under a single top concept, those of its children."""
    narrower = usage.thesaurus.narrower
    has_parent, has_child = (np.diff(links.indptr) > 0 for links in (narrower.T.tocsr(), narrower))
    tops = np.flatnonzero(usage.live & has_child & ~has_parent)
    if len(tops) == 1:
        tops = np.array(columns_of(narrower, tops[0]))
    branches = map(usage.ancestry.below, tops.tolist())
    sizes = np.array([usage.live[members].sum() for members in branches], np.float64)

    def coverage(at: int) -> BranchCoverage:
        members = usage.ancestry.below(int(tops[at]))
        documents = np.unique(usage.sets[members].indices)
        used = int(np.count_nonzero(usage.sizes[members]))
        return BranchCoverage(
            usage.named(tops[at]), int(sizes[at]), used, len(documents), usage.examples(documents)
        )

    return tuple(map(coverage, top(sizes, k).tolist()))


def unused(usage: Usage) -> tuple[AuditedConcept, ...]:
    return tuple(map(usage.named, np.flatnonzero(usage.live & (usage.sizes == 0)).tolist()))
