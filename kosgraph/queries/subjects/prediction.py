"""Predict the subjects of texts in any mix of languages, as concept numbers with scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, batches
from kosgraph.queries.multilingual.batching import map_by_language
from kosgraph.queries.subjects.analysis import AnalysedTexts
from kosgraph.queries.subjects.ranker import SubjectRanker
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.queries.translation.links import Links

_TEXTS_PER_TASK = 256
_MIN_LINK_WEIGHT = 0.15


class SubjectQuery(NamedTuple):
    id: str
    text: str
    language: str


@dataclass(frozen=True)
class SuggestOptions:
    """`branch` marks the concepts that may be suggested. None allows all that are in use."""

    k: int
    threshold: float = 0.0
    branch: Mask | None = None
    evidence: bool = False


class Prediction(NamedTuple):
    """The subjects of one text, the best first. The two lists are filled only for evidence."""

    concepts: Ints
    scores: Floats
    links: list[tuple[str, int, float]]  # a word of the text, a term of the index, and a weight
    neighbours: list[tuple[int, float]]  # a document and its similarity


def predict(
    training: TrainingSet, queries: Sequence[SubjectQuery], options: SuggestOptions
) -> list[Prediction]:
    def process(language: str, texts: list[str]) -> Iterator[list[Prediction]]:
        shared = training.ranker(language), options
        return training.graph.workers.map(_predict, shared, batches(texts, _TEXTS_PER_TASK))

    texts, languages = [one.text for one in queries], [one.language for one in queries]
    return map_by_language("Suggesting subjects", texts, languages, process)


def _predict(shared: tuple[SubjectRanker, SuggestOptions], texts: list[str]) -> list[Prediction]:
    ranker, options = shared
    allowed = ~ranker.thesaurus.deprecated if options.branch is None else options.branch
    predictions: list[Prediction] = []
    for some in ranker.batches(texts):
        analysed, features = ranker.features(some, options.branch)
        with_words = set(analysed.word_text.tolist())
        for at, (concepts, scores) in enumerate(ranker.rank(features, options.k, allowed)):
            kept = np.count_nonzero(scores >= options.threshold) if at in with_words else 0
            predictions.append(Prediction(concepts[:kept], scores[:kept], [], []))
        if options.evidence:
            _add_evidence(predictions[-len(some) :], analysed, features.neighbours)
    return predictions


def _add_evidence(batch: list[Prediction], analysed: AnalysedTexts, neighbours: Links) -> None:
    # The word as written is better evidence than another word with the same stem.
    weights = np.maximum(analysed.exact, 0.6 * np.maximum(analysed.stemmed, analysed.fuzzy))
    for at in np.flatnonzero(weights >= 0.6 * _MIN_LINK_WEIGHT).tolist():
        word = analysed.word[at]
        link = analysed.words[word], int(analysed.term[at]), float(weights[at])
        batch[analysed.word_text[word]].links.append(link)
    for text, document, similarity in zip(*(part.tolist() for part in neighbours), strict=True):
        batch[text].neighbours.append((document, similarity))
