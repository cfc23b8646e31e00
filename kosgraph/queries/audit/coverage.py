"""How much of the corpus the vocabulary covers, and how much of the vocabulary is used."""

import numpy as np

from kosgraph.arrays import columns_of, top
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.records import Record


class LanguageCoverage(Record):
    """The coverage of the documents in one language.

    Attributes:
        concepts_labelled: The number of concepts that have a label in this language.
        concepts_used: The number of concepts that occur in these documents.
        examples: The ids of some documents that have no concept.
    """

    lang: str
    documents: int
    documents_with_concepts: int
    concepts_labelled: int
    concepts_used: int
    examples: tuple[str, ...]


class BranchCoverage(Record):
    """The coverage of one branch of the hierarchy.

    Attributes:
        top: The concept at the top of the branch.
        concepts_used: The number of the branch's concepts that occur in the corpus.
        documents: The number of documents that have a concept of the branch.
        examples: The ids of some of these documents.
    """

    top: AuditedConcept
    concepts: int
    concepts_used: int
    documents: int
    examples: tuple[str, ...]


def by_language(usage: ConceptUsage) -> tuple[LanguageCoverage, ...]:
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


def by_branch(usage: ConceptUsage, k: int) -> tuple[BranchCoverage, ...]:
    """Return the k largest branches. If there is only one top concept, use its children."""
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
            usage.describe(tops[at]),
            int(sizes[at]),
            used,
            len(documents),
            usage.examples(documents),
        )

    return tuple(map(coverage, top(sizes, k).tolist()))


def unused(usage: ConceptUsage) -> tuple[AuditedConcept, ...]:
    return tuple(map(usage.describe, np.flatnonzero(usage.live & (usage.sizes == 0)).tolist()))
