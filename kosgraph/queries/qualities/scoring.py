"""Score texts on several axes of one space at once.

In a word space, a text's score is the sum of its words' scores. A model scores the whole text.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from kosgraph.arrays import Floats, top
from kosgraph.progress import task
from kosgraph.queries.angles.documents import cached_text_vectors
from kosgraph.queries.angles.geometry import has_direction, unit
from kosgraph.queries.angles.key_index import ENTITY, form_of
from kosgraph.queries.angles.spaces import VectorSpace, WordSpace, count_words
from kosgraph.queries.qualities.axes import Axis
from kosgraph.queries.qualities.results import Scores, TextScore, WordScore
from kosgraph.text.words import tokens

# A model encodes a text again for each omitted word, which is too slow above this many characters.
_LONGEST_EXPLAINED = 1000

Batch = Iterable[Sequence[str]]  # some ids, and then their texts


class AxisScorer:
    def __init__(self, axes: Sequence[Axis]) -> None:
        self._axes = tuple(axis.details for axis in axes)
        self.space: VectorSpace = axes[0].space
        self.names = [axis.details.name for axis in axes]
        self._normals = np.array([axis.direction.normal for axis in axes]).T
        self._origins = np.array([axis.direction.centre @ axis.direction.normal for axis in axes])

    def results(self, batches: Iterable[Batch], total: int, explained: bool) -> Scores:
        """Score batches of ids with their texts. `explained` adds the words' contributions."""
        results: list[TextScore] = []
        with task("Scoring", total) as advance:
            for ids, texts in batches:
                rows = zip(ids, texts, self.scores(texts).tolist(), strict=True)
                results += [self._result(*row, explained) for row in rows]
                advance(len(ids))
        without_vector = tuple(one.id for one in results if one.score is None)
        return Scores(tuple(results), self._axes, without_vector)

    def scores(self, texts: Sequence[str]) -> Floats:
        """A texts × axes array. A text that has no vector gets NaN."""
        space = self.space
        if not isinstance(space, WordSpace):
            return self._project(unit(cached_text_vectors(space, texts)))
        counts, rows = space.counted(*count_words(texts))
        of_words = self._project(space.vectors[rows])
        scores: Floats = counts @ np.nan_to_num(of_words)
        scores[counts @ ~np.isnan(of_words[:, 0]) == 0] = np.nan
        for at, text in enumerate(texts):
            if (row := space.row_of_whole(text)) is not None:
                scores[at] = self._project(space.vectors[[row]])[0]
            elif text.startswith(ENTITY):
                scores[at] = np.nan
        return scores

    def contributions(self, text: str) -> list[WordScore]:
        """Each word's contribution, ordered by its absolute value on the first axis."""
        if isinstance(self.space, WordSpace):
            words, counts, parts = self._word_scores(self.space, text)
        else:
            words, counts, parts = self._omission_scores(text)
        return [
            WordScore(words[at], counts[at], dict(zip(self.names, parts[at].tolist(), strict=True)))
            for at in top(np.abs(parts[:, 0]), len(words)).tolist()
        ]

    def _result(self, id_: str, text: str, row: list[float], explained: bool) -> TextScore:
        if math.isnan(row[0]):
            return TextScore(id_, None, {})
        scores = dict(zip(self.names, row, strict=True))
        if not explained:
            return TextScore(id_, row[0], scores)
        words, unknown = self.contributions(text), self.space.unknown_words(text)
        return TextScore(id_, row[0], scores, tuple(words), tuple(unknown))

    def _project(self, vectors: Floats) -> Floats:
        scores = vectors @ self._normals - self._origins
        return np.where(has_direction(vectors)[:, None], scores, np.nan)

    def _word_scores(self, space: WordSpace, text: str) -> tuple[list[str], list[int], Floats]:
        if space.row_of_whole(text) is not None:
            return [text.strip()], [1], self.scores([text])
        weights, rows = space.counted(*count_words([text]))
        counts = weights.toarray()[0]
        parts = counts[:, None] * self._project(space.vectors[rows])
        used = np.flatnonzero((counts > 0) & ~np.isnan(parts[:, 0]))
        words = [form_of(space.key_index.keys[rows[at]]) for at in used]
        return words, counts[used].astype(int).tolist(), parts[used]

    def _omission_scores(self, text: str) -> tuple[list[str], list[int], Floats]:
        """How much the score falls when each word is omitted. These do not sum to the score."""
        spans: dict[str, list[tuple[int, int]]] = {}
        for word, start, end in tokens(text):
            spans.setdefault(word, []).append((start, end))
        words = list(spans) if len(text) <= _LONGEST_EXPLAINED else []
        scores = self.scores([text, *(_without(text, spans[word]) for word in words)])
        return words, [len(spans[word]) for word in words], scores[0] - np.nan_to_num(scores[1:])


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        text = text[:start] + text[end:]
    return text
