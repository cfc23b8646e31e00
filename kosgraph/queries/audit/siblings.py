"""Groups of siblings that the corpus does not treat alike."""

from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import columns_of, top
from kosgraph.progress import task
from kosgraph.queries.audit.usage import AuditedConcept, Usage
from kosgraph.queries.cohesion import cohesion
from kosgraph.queries.sets.profiles import profiles
from kosgraph.records import Record

_LEAST_SIBLINGS = 3
_MOST_SIBLINGS = 100
# A concept in fewer documents is unlike its siblings by chance. Small corpora must make do.
_ENOUGH_DOCUMENTS = 10
_DOCUMENTS_FOR_EACH = 200


@dataclass(frozen=True)
class LooseGroup(Record):
    """`documents` and `examples` are those of the sibling that fits least."""

    parent: AuditedConcept
    siblings: tuple[AuditedConcept, ...]
    ssa: float
    ssv: float
    least_fitting: AuditedConcept
    documents: int
    examples: tuple[str, ...]


def loose_groups(usage: Usage, k: int) -> tuple[LooseGroup, ...]:
    """The k groups of lowest SSA. Similarity is that of profiles: siblings seldom share a text."""
    enough = np.clip(len(usage.snapshot.ids) // _DOCUMENTS_FOR_EACH, 1, _ENOUGH_DOCUMENTS)
    judged = np.flatnonzero(usage.sizes >= enough)
    children = usage.thesaurus.narrower[:, judged]
    parents = np.flatnonzero(np.diff(children.indptr) >= _LEAST_SIBLINGS).tolist()
    if not parents:
        return ()
    unit, groups = profiles(usage.scope, usage.sets[judged]), []
    with task("Comparing siblings", len(parents)) as advance:
        for parent in parents:
            rows = columns_of(children, parent)
            rows = rows[top(usage.sizes[judged[rows]], _MOST_SIBLINGS)]
            found = cohesion(list(map(str, rows)), (unit[rows] @ unit[rows].T).toarray())
            groups.append(
                (found.ssa, parent, found.ssv, judged[rows].tolist(), np.argmin(found.fit))
            )
            advance(1)
    return tuple(
        LooseGroup(
            usage.named(parent),
            tuple(map(usage.named, members)),
            ssa,
            ssv,
            usage.named(members[odd]),
            int(usage.sizes[members[odd]]),
            usage.examples(usage.documents(members[odd])),
        )
        for ssa, parent, ssv, members, odd in sorted(groups)[:k]
    )
