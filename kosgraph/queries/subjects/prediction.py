"""Predict the subjects of texts in any mix of languages, as concept numbers with scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask, batches
from kosgraph.queries.multilingual.batching import map_by_language
from kosgraph.queries.subjects.analysis import AnalysedTexts
from kosgraph.queries.subjects.ranker import SubjectRanker
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.queries.translation.links import Links
from kosgraph.text.folding import unaccented
from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED

_TEXTS_PER_TASK = 256
_MIN_LINK_WEIGHT = 0.15
_SHORTEST_PART, _LONG_PART = 3, 6  # letters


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
            _add_evidence(predictions[-len(some) :], analysed, features.neighbours, ranker)
    return predictions


def _add_evidence(
    batch: list[Prediction], analysed: AnalysedTexts, neighbours: Links, ranker: SubjectRanker
) -> None:
    # The word as written is better evidence than another word with the same stem.
    weights = np.maximum(analysed.exact, 0.6 * np.maximum(analysed.stemmed, analysed.fuzzy))
    for at in np.flatnonzero(weights >= 0.6 * _MIN_LINK_WEIGHT).tolist():
        word = analysed.word[at]
        link = analysed.words[word], int(analysed.term[at]), float(weights[at])
        sure = analysed.exact[at] or analysed.stemmed[at]
        if sure or _look_related(stems(link[:1], ranker.language)[0], ranker.index.stems[link[1]]):
            batch[analysed.word_text[word]].links.append(link)
    for text, document, similarity in zip(*(part.tolist() for part in neighbours), strict=True):
        batch[text].neighbours.append((document, similarity))


def _look_related(word: str, stem: str) -> bool:
    """Whether two stems begin alike or share a compound's part, unlike `wheat` and `heat`."""
    if UNSPACED.search(word):
        return True
    word, stem = unaccented([word, stem])
    shared = SequenceMatcher(None, word, stem, autojunk=False).find_longest_match()
    before = shared.a, shared.b
    if not any(before):
        return shared.size >= min(_SHORTEST_PART + 1, len(word), len(stem))
    as_a_part = all(length == 0 or length >= _SHORTEST_PART for length in before)
    return shared.size >= _LONG_PART or (as_a_part and shared.size > _SHORTEST_PART)
