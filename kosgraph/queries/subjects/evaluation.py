"""Judge suggestions against the subjects that people assigned, by Annif's measures."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, columns_of
from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.subjects.indexer import ConceptRanking
from kosgraph.queries.subjects.suggestions import Question, SuggestOptions, answers
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.records import Record, table_of
from kosgraph.store.documents import full_texts

_DEPTH = 10
_SHORT = 5
_WORST = 10
_ASSIGNED_TO_JUDGE = 5
_BANDS = 0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0


@dataclass(frozen=True)
class ConceptResult(Record):
    """Counted on each text's first five suggestions."""

    uri: str
    label: str
    assigned: int
    suggested: int
    right: int
    f1: float


@dataclass(frozen=True)
class Band(Record):
    """The suggestions that score from `lowest` up to the next band, and the share right."""

    lowest: float
    suggestions: int
    mean_score: float
    right: float


@dataclass(frozen=True)
class SubjectEvaluation(Record):
    """Means over `documents`. Those `without_subjects` in the vocabulary are left out."""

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
        yield facts(
            {
                "documents": self.documents,
                "left out, no known subject": self.without_subjects or None,
                "unknown subjects, ignored": self.unknown_subjects or None,
                "learned from": self.learned_from or "labels alone",
                "F1@5": self.f1_at_5,
                "nDCG@5, @10": (self.ndcg_at_5, self.ndcg_at_10),
                "precision@1, @3, @5": (
                    self.precision_at_1,
                    self.precision_at_3,
                    self.precision_at_5,
                ),
                "recall@10": self.recall_at_10,
            }
        )
        yield f"Scores are off by {self.calibration_error:.3f} on average, as probabilities:"
        yield table_of(self.calibration)
        if self.worst:
            yield "The concepts that do worst among the first five suggestions:"
            yield table_of(self.worst, "label", "assigned", "suggested", "right", "f1", "uri")

    def plot(self, path: str | PathLike[str]) -> None:
        """Each band's share of right suggestions against its mean score."""
        from kosgraph.plotting import figure

        with figure(path, 4.5, 4.5) as drawing:
            axes = drawing.subplots()
            axes.plot((0, 1), (0, 1), color="lightgrey")
            points = [(band.mean_score, band.right) for band in self.calibration]
            axes.plot([x for x, _ in points], [y for _, y in points], "o-")
            axes.set(xlabel="score", ylabel="share that is right", aspect="equal")
            axes.set_title(f"Suggestions for {self.documents:,} documents")


def hold_out(
    teacher: TrainingSet, share: float
) -> tuple[TrainingSet, list[Question], list[set[int]]]:
    """Evenly spaced documents with their subjects, and a teacher that lacks them."""
    corpus, total = teacher.corpus, len(teacher.documents)
    count = max(round(share * total), 1)
    held = teacher.documents[(np.arange(1, count + 1) * total) // count - 1]
    ids = [corpus.ids[at] for at in held.tolist()]
    texts = full_texts(teacher.graph, corpus.corpus, ids)
    questions = list(map(Question, ids, texts, corpus.languages[held].tolist()))
    truth = [set(columns_of(teacher.subjects, at).tolist()) for at in held.tolist()]
    return teacher.without(held), questions, truth


def evaluate(
    teacher: TrainingSet,
    questions: Sequence[Question],
    truth: Sequence[set[int]],
    threshold: float,
    unknown_subjects: int = 0,
) -> SubjectEvaluation:
    judged = [question for question, subjects in zip(questions, truth, strict=True) if subjects]
    if not judged:
        raise InputError(
            f"No test document has a subject of {teacher.thesaurus.name}. "
            "Give each its subjects' URIs or labels, as for `corpus load`."
        )
    truth = list(filter(None, truth))
    rankings = [
        answer.ranking for answer in answers(teacher, judged, SuggestOptions(_DEPTH, threshold))
    ]
    hits = np.zeros((len(judged), _DEPTH), bool)
    for row, ranking, subjects in zip(hits, rankings, truth, strict=True):
        row[: len(ranking.concepts)] = [one in subjects for one in ranking.concepts.tolist()]
    given = np.array([len(ranking.concepts) for ranking in rankings])
    wanted = np.array([len(subjects) for subjects in truth])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    bands = calibration(scores, hits[np.arange(_DEPTH) < given[:, None]])
    gaps = sum(band.suggestions * abs(band.mean_score - band.right) for band in bands)
    return SubjectEvaluation(
        len(judged),
        len(questions) - len(judged),
        unknown_subjects,
        len(teacher.documents),
        f1(hits, given, wanted, _SHORT),
        ndcg(hits, wanted, _SHORT),
        ndcg(hits, wanted, _DEPTH),
        precision(hits, given, 1),
        precision(hits, given, 3),
        precision(hits, given, _SHORT),
        float(np.mean(hits.sum(1) / wanted)),
        gaps / max(len(scores), 1),
        bands,
        _worst(teacher.thesaurus, judged[0].language, rankings, truth),
    )


def f1(hits: Mask, given: Ints, wanted: Ints, k: int) -> float:
    """`hits` is texts × ranks; each text was `given` so many suggestions and `wanted` so many."""
    return float(np.mean(2 * hits[:, :k].sum(1) / (given.clip(max=k) + wanted)))


def precision(hits: Mask, given: Ints, k: int) -> float:
    """As in Annif, a list that is shorter than k is judged on what it has."""
    return float(np.mean(hits[:, :k].sum(1) / given.clip(1, k)))


def ndcg(hits: Mask, wanted: Ints, k: int) -> float:
    gains = 1 / np.log2(np.arange(k) + 2)
    return float(np.mean(hits[:, :k] @ gains / gains.cumsum()[wanted.clip(max=k) - 1]))


def calibration(scores: Floats, right: Mask) -> tuple[Band, ...]:
    band = np.digitize(scores, _BANDS[1:-1])
    return tuple(
        Band(lowest, int(own.sum()), float(scores[own].mean()), float(right[own].mean()))
        for at, lowest in enumerate(_BANDS)
        if (own := band == at).any()
    )


def _worst(
    source: Thesaurus, language: str, rankings: Sequence[ConceptRanking], truth: Sequence[set[int]]
) -> tuple[ConceptResult, ...]:
    """The lowest F1 among the concepts that are assigned often enough to tell."""
    lists = [set(ranking.concepts[:_SHORT].tolist()) for ranking in rankings]
    assigned = Counter(concept for subjects in truth for concept in subjects)
    suggested = Counter(concept for concepts in lists for concept in concepts)
    right = Counter(concept for both in map(set.intersection, lists, truth) for concept in both)
    enough = min(_ASSIGNED_TO_JUDGE, max(assigned.values()))
    scores = {
        concept: 2 * right[concept] / (count + suggested[concept])
        for concept, count in assigned.items()
        if count >= enough
    }
    order = sorted(scores, key=lambda concept: (scores[concept], -assigned[concept], concept))
    return tuple(
        ConceptResult(
            source.uris[at],
            source.label(at, language),
            assigned[at],
            suggested[at],
            right[at],
            scores[at],
        )
        for at in order[:_WORST]
        if scores[at] < 1
    )
