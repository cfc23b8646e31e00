"""Find labels that often match text with another meaning, such as the French `or` (gold)."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kosgraph.arrays import Ints, columns_of
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.queries.selection import concept_matrix
from kosgraph.records import Record
from kosgraph.text.labels import unqualified
from kosgraph.text.mentions.inflection import lexeme
from kosgraph.text.words import words

_MIN_DOCUMENTS = 5
_MIN_RATIO_TO_MEDIAN = 5
# If a label has the concept's meaning, neighbouring concepts co-occur with at least this lift.
_EXPECTED_LIFT = 1.5
_FORMS_SHOWN = 4


class GreedyLabel(Record):
    """A one-word label that matches many more documents than expected.

    Attributes:
        documents: The number of documents that the label matches.
        usual: The median number of documents of the concept's neighbours (parents, siblings and
            related concepts), or of all used concepts if no neighbour is used.
        lift: How much more frequent the neighbours are in these documents than in the corpus.
            None if no neighbour is used.
        forms: The most frequent word forms that the label matches.
        examples: The ids of some matched documents.
    """

    concept: AuditedConcept
    label: str
    lang: str
    documents: int
    usual: float
    lift: float | None
    forms: tuple[str, ...]
    examples: tuple[str, ...]


def greedy_labels(usage: ConceptUsage, k: int) -> tuple[GreedyLabel, ...]:
    languages = usage.snapshot.language_counts
    found = (label for lang in languages for label in _in_language(usage, lang))
    return tuple(sorted(found, key=lambda label: -label.documents)[:k])


def _in_language(usage: ConceptUsage, lang: str) -> Iterator[GreedyLabel]:
    terms, written_in = usage.snapshot.terms, usage.snapshot.languages == lang
    mentions = concept_matrix(usage.snapshot, usage.thesaurus, "mention")
    sizes = mentions @ written_in.astype(np.float64)
    rows = np.flatnonzero(terms.counts @ written_in)
    forms_of = defaultdict(list)
    for row in rows.tolist():
        for key in lexeme(terms.names[row], lang).keys:
            forms_of[key].append(row)
    # Check only single words, because a phrase rarely matches by accident.
    suspects = {
        (concept, lexeme(parts[0], lang).keys): label
        for concept, label in usage.thesaurus.labels_in(lang)
        if sizes[concept] >= _MIN_DOCUMENTS and len(parts := words(unqualified(label))) == 1
    }
    overall_median = float(np.median(sizes[sizes > 0])) if suspects else 0
    matcher = usage.thesaurus.matcher(lang)
    reported = set()
    for (concept, keys), label in suspects.items():
        near = {row for key in keys for row in forms_of[key]}
        forms = [
            row
            for row in sorted(near, key=lambda row: (-terms.sizes[row], row))
            if any(found.concept == concept for found in matcher.find(terms.names[row].upper()))
        ]
        with_form = terms.counts[np.array(forms, int)].indices
        matched = np.intersect1d(with_form, columns_of(mentions, concept))
        matched = matched[written_in[matched]]
        neighbours = _neighbours(usage, concept)
        neighbours = neighbours[sizes[neighbours] > 0]
        usual = float(np.median(sizes[neighbours])) if len(neighbours) else overall_median
        if len(matched) < max(_MIN_DOCUMENTS, _MIN_RATIO_TO_MEDIAN * usual):
            continue
        lift = _lift(usage, matched, neighbours)
        if (lift is None or lift < _EXPECTED_LIFT) and (concept, *forms) not in reported:
            reported.add((concept, *forms))  # a singular and a plural label may share their forms
            shown = tuple(terms.names[row] for row in forms[:_FORMS_SHOWN])
            details = len(matched), usual, lift, shown, usage.examples(matched)
            yield GreedyLabel(usage.describe(concept), label, lang, *details)


def _neighbours(usage: ConceptUsage, concept: int) -> Ints:
    """Parents, siblings and related concepts. Children's labels often contain the label itself."""
    thesaurus = usage.thesaurus
    parents = columns_of(thesaurus.broader, concept)
    around = [parents, thesaurus.narrower[parents].indices, columns_of(thesaurus.related, concept)]
    return np.setdiff1d(np.concatenate(around), [concept])


def _lift(usage: ConceptUsage, documents: Ints, neighbours: Ints) -> float | None:
    """Compare shares of mentions, not of documents, because long texts mention more concepts."""
    if not len(neighbours):
        return None
    cooccurring = usage.by_document[documents].indices
    others = max(len(cooccurring) - len(documents), 1)
    share = np.isin(cooccurring, neighbours).sum() / others
    return float(share / (usage.sizes[neighbours].sum() / max(usage.sets.nnz - len(documents), 1)))
