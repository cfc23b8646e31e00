"""Texts' scores on axes, as tables and pictures."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kosgraph.blocks import Block, Table
from kosgraph.errors import listed
from kosgraph.exports import write_csv
from kosgraph.queries.qualities.axes import AxisDetails
from kosgraph.records import Record, Results

_ROWS_SHOWN = 30
_WORDS_SHOWN = 15


@dataclass(frozen=True)
class WordScore(Record):
    """What all `count` occurrences of a word add on each axis."""

    word: str
    count: int
    scores: dict[str, float]


@dataclass(frozen=True)
class TextScore(Record):
    """`score` is on the first axis, and `scores` has them all. Both are empty without a vector."""

    id: str
    score: float | None
    scores: dict[str, float]
    words: tuple[WordScore, ...] = ()
    unknown_words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scores(Results[TextScore]):
    """`without_vector` names the texts that have no score. `written` names document properties."""

    axes: tuple[AxisDetails, ...]
    without_vector: tuple[str, ...]
    written: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        names = [axis.name for axis in self.axes]
        shown: Sequence[TextScore] = [one for one in self if one.scores]
        if len(shown) > _ROWS_SHOWN:
            yield f"The extremes of {len(shown):,} texts; --csv and --json have them all."
            ranked = sorted(shown, key=lambda one: -one.scores[names[0]])
            shown = ranked[: _ROWS_SHOWN // 2] + ranked[-_ROWS_SHOWN // 2 :]
        yield Table(("text", *names), [(one.id, *one.scores.values()) for one in shown])
        if len(self) == 1:
            rows = [(one.word, one.count, *one.scores.values()) for one in self[0].words]
            yield Table(("word", "count", *names), rows[:_WORDS_SHOWN] if len(rows) > 1 else [])
            if self[0].unknown_words:
                yield f"Not in {self.axes[0].space}: {listed(self[0].unknown_words, 10)}."
        if self.without_vector:
            yield f"No vector, and so no score: {listed(self.without_vector)}."
        if self.written:
            yield f"Written to the documents as {listed(self.written)}."

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        names = [axis.name for axis in self.axes]
        write_csv(file, ("id", *names), ((one.id, *map(one.scores.get, names)) for one in self))

    def plot(self, file: str | os.PathLike[str]) -> None:
        """A spectrum on one axis, or a scatter on two. A single text shows its words."""
        from kosgraph.queries.qualities.pictures import draw

        points = [(one.id, list(one.scores.values())) for one in self if one.scores]
        if len(self) == 1 and self[0].words:
            points = [(one.word, list(one.scores.values())) for one in self[0].words]
        draw(file, self.axes, points)
