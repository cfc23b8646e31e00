"""Evaluate suggestions against the subjects that people assigned, with Annif's measures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, columns_of
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.subjects.prediction import Prediction, SubjectQuery, SuggestOptions, predict
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.records import Record, table_of
from kosgraph.store.documents import full_texts

_DEPTH = 10
_SHORT = 5
_WORST = 10
_MIN_ASSIGNED = 5
_BANDS = 0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0


class ConceptResult(Record):
    """The results for one concept, counted on the first five suggestions for each text.

    Attributes:
        assigned: The number of test documents that have the subject.
        suggested: The number of test documents that it was suggested for.
        right: The number of these suggestions that were correct.
    """

    uri: str
    label: str
    assigned: int
    suggested: int
    right: int
    f1: float


class Band(Record):
    """The suggestions in one range of scores.

    Attributes:
        lowest: The start of the range. It ends where the next band starts.
        suggestions: The number of suggestions in the range.
        right: The share of these suggestions that were correct.
    """

    lowest: float
    suggestions: int
    mean_score: float
    right: float


class SubjectEvaluation(Record):
    """The quality of suggestions on test documents. Each measure is a mean over the documents.

    Attributes:
        documents: The number of test documents that were evaluated.
        without_subjects: The number of test documents that were left out because they have no
            subject in the vocabulary.
        unknown_subjects: The number of subjects that were ignored because the vocabulary lacks
            them.
        learned_from: The number of documents in the training set.
        calibration_error: The mean difference between the score and the share of correct
            suggestions, over the bands of `calibration`, weighted by their sizes.
        calibration: The share of correct suggestions in each range of scores.
        worst: The concepts with the lowest F1.
    """

    documents: int
    without_subjects: int
    unknown_subjects: int
    learned_from: int
    f1_at_5: float
    ndcg_at_5: float
    ndcg_at_10: float
    precision_at_1: float
    precision_at_3: float
    precision_at_5: float
    recall_at_10: float
    calibration_error: float
    calibration: tuple[Band, ...]
    worst: tuple[ConceptResult, ...]

    def blocks(self) -> Iterable[Block]:
        precisions = self.precision_at_1, self.precision_at_3, self.precision_at_5
        yield facts(
            {
                "documents": self.documents,
                "left out, no known subject": self.without_subjects or None,
                "unknown subjects, ignored": self.unknown_subjects or None,
                "learned from": self.learned_from or "labels alone",
                "F1@5": self.f1_at_5,
                "nDCG@5, @10": (self.ndcg_at_5, self.ndcg_at_10),
                "precision@1, @3, @5": precisions,
                "recall@10": self.recall_at_10,
            }
        )
        yield f"As probabilities, the scores have a mean error of {self.calibration_error:.3f}:"
        yield table_of(self.calibration)
        if self.worst:
            yield "The concepts with the lowest F1 in the first five suggestions:"
            yield table_of(self.worst, "label", "assigned", "suggested", "right", "f1", "uri")

    def plot(self, path: str | PathLike[str]) -> None:
        """Plot each band's share of correct suggestions against its mean score.

        Args:
            path: The PNG or SVG file to write.
        """
        from kosgraph.plotting import figure

        with figure(path, 4.5, 4.5) as drawing:
            axes = drawing.subplots()
            axes.plot((0, 1), (0, 1), color="lightgrey")
            bands = self.calibration
            axes.plot([band.mean_score for band in bands], [band.right for band in bands], "o-")
            axes.set(xlabel="score", ylabel="share that is right", aspect="equal")
            axes.set_title(f"Suggestions for {self.documents:,} documents")


def hold_out(
    training: TrainingSet, share: float
) -> tuple[TrainingSet, list[SubjectQuery], list[set[int]]]:
    """The training set without some evenly spaced documents, then their texts and subjects."""
    corpus, total = training.corpus, len(training.documents)
    count = max(round(share * total), 1)
    held_out = training.documents[(np.arange(1, count + 1) * total) // count - 1]
    ids = [corpus.ids[at] for at in held_out.tolist()]
    texts = full_texts(training.graph, corpus.corpus, ids)
    queries = list(map(SubjectQuery, ids, texts, corpus.languages[held_out].tolist()))
    truth = [set(columns_of(training.subjects, at).tolist()) for at in held_out.tolist()]
    rest = np.setdiff1d(training.documents, held_out)
    return replace(training, documents=rest, complete=False), queries, truth


def evaluate(
    training: TrainingSet,
    queries: Sequence[SubjectQuery],
    truth: Sequence[set[int]],
    threshold: float,
    unknown_subjects: int = 0,
) -> SubjectEvaluation:
    usable = [query for query, subjects in zip(queries, truth, strict=True) if subjects]
    if not usable:
        raise InputError(
            f"No test document has a subject of {training.thesaurus.name}. "
            "Give each document the URIs or labels of its subjects, as for `corpus load`."
        )
    truth = list(filter(None, truth))
    rankings = predict(training, usable, SuggestOptions(_DEPTH, threshold))
    hits = np.zeros((len(usable), _DEPTH), bool)
    for row, ranking, subjects in zip(hits, rankings, truth, strict=True):
        row[: len(ranking.concepts)] = [one in subjects for one in ranking.concepts.tolist()]
    suggested = np.array([len(ranking.concepts) for ranking in rankings])
    assigned = np.array([len(subjects) for subjects in truth])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    bands = calibration(scores, hits[np.arange(_DEPTH) < suggested[:, None]])
    gaps = sum(band.suggestions * abs(band.mean_score - band.right) for band in bands)
    return SubjectEvaluation(
        len(usable),
        len(queries) - len(usable),
        unknown_subjects,
        len(training.documents),
        f1(hits, suggested, assigned, _SHORT),
        ndcg(hits, assigned, _SHORT),
        ndcg(hits, assigned, _DEPTH),
        precision(hits, suggested, 1),
        precision(hits, suggested, 3),
        precision(hits, suggested, _SHORT),
        float(np.mean(hits.sum(1) / assigned)),
        gaps / max(len(scores), 1),
        bands,
        _worst(training.thesaurus, usable[0].language, rankings, truth),
    )


def f1(hits: Mask, suggested: Ints, assigned: Ints, k: int) -> float:
    """`hits` is texts × ranks. `suggested` and `assigned` count each text's concepts."""
    return float(np.mean(2 * hits[:, :k].sum(1) / (suggested.clip(max=k) + assigned)))


def precision(hits: Mask, suggested: Ints, k: int) -> float:
    """As in Annif, a list with fewer than k suggestions is evaluated on its own length."""
    return float(np.mean(hits[:, :k].sum(1) / suggested.clip(1, k)))


def ndcg(hits: Mask, assigned: Ints, k: int) -> float:
    gains = 1 / np.log2(np.arange(k) + 2)
    return float(np.mean(hits[:, :k] @ gains / gains.cumsum()[assigned.clip(max=k) - 1]))


def calibration(scores: Floats, right: Mask) -> tuple[Band, ...]:
    band = np.digitize(scores, _BANDS[1:-1])
    return tuple(
        Band(lowest, int(own.sum()), float(scores[own].mean()), float(right[own].mean()))
        for at, lowest in enumerate(_BANDS)
        if (own := band == at).any()
    )


def _worst(
    thesaurus: Thesaurus, language: str, rankings: Sequence[Prediction], truth: Sequence[set[int]]
) -> tuple[ConceptResult, ...]:
    """The concepts with the lowest F1, among the concepts that are assigned often enough."""
    lists = [set(ranking.concepts[:_SHORT].tolist()) for ranking in rankings]
    assigned = Counter(concept for subjects in truth for concept in subjects)
    suggested = Counter(concept for concepts in lists for concept in concepts)
    right = Counter(concept for both in map(set.intersection, lists, truth) for concept in both)
    enough = min(_MIN_ASSIGNED, max(assigned.values()))
    counts = {at: (n, suggested[at], right[at]) for at, n in assigned.items() if n >= enough}
    scores = {at: 2 * right[at] / (assigned[at] + suggested[at]) for at in counts}
    order = sorted(scores, key=lambda concept: (scores[concept], -assigned[concept], concept))
    return tuple(
        ConceptResult(thesaurus.uris[at], thesaurus.label(at, language), *counts[at], scores[at])
        for at in order[:_WORST]
        if scores[at] < 1
    )
