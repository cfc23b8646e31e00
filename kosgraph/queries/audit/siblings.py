"""Find groups of sibling concepts that occur in very different contexts."""

import numpy as np

from kosgraph.arrays import columns_of, top
from kosgraph.progress import task
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.queries.cohesion import cohesion
from kosgraph.queries.sets.profiles import profiles
from kosgraph.records import Record

_MIN_SIBLINGS = 3
_MAX_SIBLINGS = 100
# A concept in fewer documents differs from its siblings by chance. The minimum is lower in a
# small corpus, where it grows by one for each step of the corpus size.
_MIN_DOCUMENTS = 10
_CORPUS_SIZE_STEP = 200


class LooseGroup(Record):
    """A group of sibling concepts with low cohesion.

    Attributes:
        ssa: The mean profile similarity of all pairs of siblings.
        ssv: The variance of these similarities.
        least_fitting: The sibling that is least similar to the others.
        documents: The number of documents of that sibling.
        examples: The ids of some of these documents.
    """

    parent: AuditedConcept
    siblings: tuple[AuditedConcept, ...]
    ssa: float
    ssv: float
    least_fitting: AuditedConcept
    documents: int
    examples: tuple[str, ...]


def loose_groups(usage: ConceptUsage, k: int) -> tuple[LooseGroup, ...]:
    """Return the k groups with the lowest SSA. It uses profiles, as siblings rarely co-occur."""
    minimum = np.clip(len(usage.snapshot.ids) // _CORPUS_SIZE_STEP, 1, _MIN_DOCUMENTS)
    eligible = np.flatnonzero(usage.sizes >= minimum)
    children = usage.thesaurus.narrower[:, eligible]
    parents = np.flatnonzero(np.diff(children.indptr) >= _MIN_SIBLINGS).tolist()
    if not parents:
        return ()
    unit, groups = profiles(usage.scope, usage.sets[eligible]), []
    with task("Comparing siblings", len(parents)) as advance:
        for parent in parents:
            rows = columns_of(children, parent)
            rows = rows[top(usage.sizes[eligible[rows]], _MAX_SIBLINGS)]
            found = cohesion(list(map(str, rows)), (unit[rows] @ unit[rows].T).toarray())
            members = eligible[rows].tolist()
            groups.append((found.ssa, parent, found.ssv, members, members[np.argmin(found.fit)]))
            advance(1)
    return tuple(
        LooseGroup(
            usage.describe(parent),
            tuple(map(usage.describe, members)),
            ssa,
            ssv,
            usage.describe(outlier),
            int(usage.sizes[outlier]),
            usage.examples(usage.documents(outlier)),
        )
        for ssa, parent, ssv, members, outlier in sorted(groups)[:k]
    )
