"""Subject suggestions as users see them: with labels, scores and evidence."""

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Any

import numpy as np

from kosgraph.arrays import Ints, Mask
from kosgraph.blocks import Block, Marked, Table
from kosgraph.errors import InputError
from kosgraph.exports import trec_lines, write_csv
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.subjects.evidence import TITLE_LENGTH, SubjectEvidence, explain
from kosgraph.queries.subjects.prediction import SubjectQuery, SuggestOptions, predict
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.records import Record, Results, shortened


class Suggestion(Record):
    """One suggested subject.

    Attributes:
        notation: The concept's notation, if it has one.
        score: The probability that a human indexer would assign the concept.
        evidence: The reasons for the suggestion, or None if they were not requested.
    """

    uri: str
    label: str
    notation: str | None
    score: float
    evidence: SubjectEvidence | None


class Suggestions(Results[Suggestion]):
    """The suggested subjects of one text, as a list of `Suggestion` with the best first.

    Attributes:
        id: The id of the text, or its number in the batch.
        lang: The language that the text was analysed in.
        learned_from: The number of documents with subjects that the suggestions are based on.
    """

    id: str
    text: str
    lang: str
    vocab: str
    corpus: str | None
    learned_from: int

    def to_json(self) -> dict[str, Any]:
        """Return the fields as plain values, without the text, which may be very long."""
        return {name: value for name, value in super().to_json().items() if name != "text"}

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a CSV table with the columns id, rank, uri, label, notation and score.

        Args:
            path: The file to write.
        """
        SuggestionBatch((self,)).to_csv(path)

    def blocks(self) -> Iterable[Block]:
        basis = "by its labels alone"
        if self.learned_from:
            basis = f"learned from {self.learned_from:,} documents of {self.corpus}"
        yield f"Subjects from {self.vocab} for a text in {self.lang}, {basis}."
        yield _table(self)


class SuggestionBatch(Results[Suggestions]):
    """The `Suggestions` for each text of a batch, in the order of the texts."""

    def trec(self) -> Iterator[str]:
        """Return the suggestions as the lines of a TREC run."""
        for text in self:
            yield from trec_lines(text.id, ((one.uri, one.score) for one in text))

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write a CSV table with the columns id, rank, uri, label, notation and score.

        Args:
            path: The file to write.
        """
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
            yield _table(text)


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
        raise InputError(f"These branches leave no concept of {thesaurus.name}. Choose others.")
    return branch


def suggest(
    training: TrainingSet, queries: list[SubjectQuery], options: SuggestOptions, lang: str | None
) -> Iterator[Suggestions]:
    """`lang` is the language of the labels. By default it is each text's own language."""
    thesaurus, predictions = training.thesaurus, predict(training, queries, options)
    evidence = explain(training, queries, predictions) if options.evidence else None
    source = thesaurus.name, training.corpus.corpus or None, len(training.documents)
    for query, (concepts, scores, *_) in zip(queries, predictions, strict=True):
        reasons = next(evidence) if evidence else [None] * len(concepts)
        label, shown = training.label, lang or query.language
        suggestions = tuple(
            Suggestion(thesaurus.uris[at], label(at, shown), thesaurus.notations[at], score, why)
            for at, score, why in zip(concepts.tolist(), scores.tolist(), reasons, strict=True)
        )
        yield Suggestions(suggestions, *query, *source)


def _table(suggestions: Suggestions) -> Block:
    if not suggestions.results:
        return "No suggestions: the text has no words, or no concept reaches the threshold."
    rows = []
    for one in suggestions:
        label = f"{one.notation} {one.label}" if one.notation else one.label
        why = _lines(one.evidence.sentences(suggestions.text), one.uri) if one.evidence else one.uri
        rows.append((one.score, label, why))
    return Table(("score", "subject", "why" if suggestions[0].evidence else "uri"), rows)


def _lines(sentences: Iterable[Marked], last: str) -> Marked:
    text, marks = "", []
    for sentence in sentences:
        marks += [(len(text) + start, len(text) + end) for start, end in sentence.marks]
        text += f"{sentence.text}\n"
    return Marked(text + last, marks)
