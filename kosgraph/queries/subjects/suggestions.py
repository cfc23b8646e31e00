"""Suggest concepts for texts in any mix of languages, and the results that users see."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from kosgraph.arrays import Ints, Mask, batches
from kosgraph.blocks import Block, Marked, Table
from kosgraph.errors import InputError
from kosgraph.exports import trec_lines, write_csv
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.progress import task
from kosgraph.queries.subjects.evidence import (
    TITLE_LENGTH,
    Clues,
    SubjectEvidence,
    clues_of,
    explain,
    with_titles,
)
from kosgraph.queries.subjects.indexer import ConceptRanking, Indexer
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.records import Record, Results, shortened

_TEXTS_A_TASK = 256


@dataclass(frozen=True)
class Suggestion(Record):
    """`score` is the probability that an indexer would assign the concept."""

    uri: str
    label: str
    notation: str | None
    score: float
    evidence: SubjectEvidence | None


@dataclass(frozen=True)
class Suggestions(Results[Suggestion]):
    """`lang` is the language that the text was read in; `learned_from` counts documents."""

    id: str
    text: str
    lang: str
    vocab: str
    corpus: str | None
    learned_from: int

    def to_json(self) -> dict[str, Any]:
        """Without the text, which the caller has and which may be a whole book."""
        return {name: value for name, value in super().to_json().items() if name != "text"}

    def to_csv(self, path: str | PathLike[str]) -> None:
        SuggestionBatch((self,)).to_csv(path)

    def blocks(self) -> Iterable[Block]:
        yield self.basis()
        yield self.table()

    def basis(self) -> str:
        opening = f"Subjects from {self.vocab} for a text in {self.lang}"
        if self.learned_from:
            return f"{opening}, learned from {self.learned_from:,} documents of {self.corpus}."
        return f"{opening}, by its labels alone."

    def table(self) -> Block:
        if not self.results:
            return "None: the text has no words, or no concept reaches the threshold."
        rows: list[list[object]] = []
        for one in self.results:
            label = f"{one.notation} {one.label}" if one.notation else one.label
            rows.append(
                [
                    one.score,
                    label,
                    _lines(one.evidence.sentences(self.text), one.uri) if one.evidence else one.uri,
                ]
            )
        return Table(("score", "subject", "why" if self.results[0].evidence else "uri"), rows)


@dataclass(frozen=True)
class SuggestionBatch(Results[Suggestions]):
    """One list of suggestions for each text, in the texts' order."""

    def trec(self) -> Iterator[str]:
        """The lines of a TREC run."""
        for text in self:
            yield from trec_lines(text.id, ((one.uri, one.score) for one in text))

    def to_csv(self, path: str | PathLike[str]) -> None:
        rows = (
            (text.id, rank, one.uri, one.label, one.notation, one.score)
            for text in self
            for rank, one in enumerate(text, 1)
        )
        write_csv(path, ("id", "rank", "uri", "label", "notation", "score"), rows)

    def blocks(self) -> Iterable[Block]:
        for text in self:
            heading = f"{text.id}: {shortened(text.text, TITLE_LENGTH)}"
            yield Marked(heading, [(0, len(text.id))])
            yield text.table()


class Question(NamedTuple):
    id: str
    text: str
    language: str


@dataclass(frozen=True)
class SuggestOptions:
    """`branch` holds the concepts that may be suggested, if not all live ones may."""

    k: int
    threshold: float = 0.0
    branch: Mask | None = None
    evidence: bool = False


class Answer(NamedTuple):
    ranking: ConceptRanking
    clues: Clues | None


def branch_of(thesaurus: Thesaurus, under: list[str], exclude: list[str]) -> Mask | None:
    if not (under or exclude):
        return None

    def below(references: list[str]) -> Ints:
        return thesaurus.below([resolve_concept([thesaurus], one)[1] for one in references])

    branch = np.full(len(thesaurus), not under)
    branch[below(under)] = True
    branch[below(exclude)] = False
    branch &= ~thesaurus.deprecated
    if not branch.any():
        raise InputError(f"No live concept of {thesaurus.name} is left. Choose other branches.")
    return branch


def answers(
    teacher: TrainingSet, questions: Sequence[Question], wishes: SuggestOptions
) -> list[Answer]:
    by_language = defaultdict(list)
    for at, question in enumerate(questions):
        by_language[question.language].append(at)
    found: dict[int, Answer] = {}
    with task("Suggesting subjects", len(questions)) as advance:
        for language, places in by_language.items():
            indexer = teacher.indexer(language)
            texts = batches((questions[at].text for at in places), _TEXTS_A_TASK)
            waiting = iter(places)
            for some in teacher.graph.workers.map(_answered, (indexer, wishes), texts):
                found.update({next(waiting): answer for answer in some})
                advance(len(some))
    return [found[at] for at in range(len(questions))]


def suggest(
    teacher: TrainingSet,
    questions: Sequence[Question],
    wishes: SuggestOptions,
    label_lang: str | None,
) -> list[Suggestions]:
    thesaurus, found = teacher.thesaurus, answers(teacher, questions, wishes)
    reasons: Iterable[Iterable[SubjectEvidence | None]] = repeat(repeat(None))
    if wishes.evidence:
        untitled = [
            explain(teacher, question.language, question.text, clues, ranking.concepts)
            for question, (ranking, clues) in zip(questions, found, strict=True)
            if clues
        ]
        reasons = with_titles(teacher, untitled)
    source = thesaurus.name, teacher.corpus.corpus or None, len(teacher.documents)
    results = []
    for (id_, text, language), (ranking, _), evidence in zip(
        questions, found, reasons, strict=False
    ):
        label, shown = teacher.label, label_lang or language
        rows = zip(ranking.concepts.tolist(), ranking.scores.tolist(), evidence, strict=False)
        suggestions = tuple(
            Suggestion(thesaurus.uris[at], label(at, shown), thesaurus.notations[at], score, why)
            for at, score, why in rows
        )
        results.append(Suggestions(suggestions, id_, text, language, *source))
    return results


def _answered(shared: tuple[Indexer, SuggestOptions], texts: list[str]) -> list[Answer]:
    indexer, wishes = shared
    allowed = ~indexer.thesaurus.deprecated if wishes.branch is None else wishes.branch
    found = []
    for some in indexer.batches(texts):
        reading, signals = indexer.examine(some, wishes.branch)
        clues = clues_of(reading, signals.neighbours) if wishes.evidence else [None] * len(some)
        worded = set(reading.word_text.tolist())
        for at, (concepts, scores) in enumerate(indexer.rank(signals, wishes.k, allowed)):
            kept = np.count_nonzero(scores >= wishes.threshold) if at in worded else 0
            found.append(Answer(ConceptRanking(concepts[:kept], scores[:kept]), clues[at]))
    return found


def _lines(sentences: Iterable[Marked], last: str) -> Marked:
    text, marks = "", []
    for sentence in sentences:
        marks += [(len(text) + start, len(text) + end) for start, end in sentence.marks]
        text += f"{sentence.text}\n"
    return Marked(text + last, marks)
