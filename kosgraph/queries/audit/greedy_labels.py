"""Labels that match far more text than their concept deserves, such as the French `or`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kosgraph.arrays import Ints, columns_of
from kosgraph.queries.audit.usage import AuditedConcept, Usage
from kosgraph.queries.selection import concept_matrix
from kosgraph.records import Record
from kosgraph.text.labels import unqualified
from kosgraph.text.stems import stems
from kosgraph.text.words import words

_LEAST_DOCUMENTS = 5
_TIMES_THE_USUAL = 5
# Where a label is meant, its concept's neighbours are at least this much likelier than elsewhere.
_EXPECTED_LIFT = 1.5
_FORMS_SHOWN = 4


@dataclass(frozen=True)
class GreedyLabel(Record):
    """`usual` is the median size of the concept's neighbours, or else of all concepts in use.

    `lift` is how much likelier those neighbours are beside the label. `forms` are what it matched.
    """

    concept: AuditedConcept
    label: str
    lang: str
    documents: int
    usual: float
    lift: float | None
    forms: tuple[str, ...]
    examples: tuple[str, ...]


def greedy_labels(usage: Usage, k: int) -> tuple[GreedyLabel, ...]:
    found = [
        label for lang in usage.snapshot.language_counts for label in _in_language(usage, lang)
    ]
    return tuple(sorted(found, key=lambda label: -label.documents)[:k])


def _in_language(usage: Usage, lang: str) -> Iterator[GreedyLabel]:
    terms, written_in = usage.snapshot.terms, usage.snapshot.languages == lang
    mentions = concept_matrix(usage.snapshot, usage.thesaurus, "mention")
    sizes = mentions @ written_in.astype(np.float64)
    rows = np.flatnonzero(terms.counts @ written_in)
    forms_of = defaultdict(list)
    for row, stem in zip(rows, stems([terms.names[row] for row in rows], lang), strict=True):
        forms_of[stem].append(row)
    # Only single words are suspect: a phrase seldom occurs by accident.
    suspects = {
        (concept, stems(parts, lang)[0]): label
        for concept, label in usage.thesaurus.labels_in(lang)
        if sizes[concept] >= _LEAST_DOCUMENTS and len(parts := words(unqualified(label))) == 1
    }
    usual_of_all = float(np.median(sizes[sizes > 0])) if suspects else 0
    matcher = usage.thesaurus.matcher(lang)
    for (concept, stem), label in suspects.items():
        forms = [
            row
            for row in sorted(forms_of[stem], key=lambda row: -terms.sizes[row])
            if any(found.concept == concept for found in matcher.find(terms.names[row].upper()))
        ]
        matched = np.intersect1d(
            terms.counts[np.array(forms, int)].indices, columns_of(mentions, concept)
        )
        matched = matched[written_in[matched]]
        neighbours = _neighbours(usage, concept)
        neighbours = neighbours[sizes[neighbours] > 0]
        usual = float(np.median(sizes[neighbours])) if len(neighbours) else usual_of_all
        if len(matched) < max(_LEAST_DOCUMENTS, _TIMES_THE_USUAL * usual):
            continue
        lift = _lift(usage, matched, neighbours)
        if lift is None or lift < _EXPECTED_LIFT:
            shown = tuple(terms.names[row] for row in forms[:_FORMS_SHOWN])
            figures = len(matched), usual, lift
            yield GreedyLabel(
                usage.named(concept), label, lang, *figures, shown, usage.examples(matched)
            )


def _neighbours(usage: Usage, concept: int) -> Ints:
    """Parents, siblings and related concepts. Children's labels often contain the label itself."""
    thesaurus = usage.thesaurus
    parents = columns_of(thesaurus.broader, concept)
    around = [parents, thesaurus.narrower[parents].indices, columns_of(thesaurus.related, concept)]
    return np.setdiff1d(np.concatenate(around), [concept])


def _lift(usage: Usage, documents: Ints, neighbours: Ints) -> float | None:
    """By share of all mentions, not of documents, because a long text has more of everything."""
    if not len(neighbours):
        return None
    beside = usage.by_document[documents].indices
    others = max(len(beside) - len(documents), 1)
    here = np.isin(beside, neighbours).sum() / others
    return float(here / (usage.sizes[neighbours].sum() / max(usage.sets.nnz - len(documents), 1)))
