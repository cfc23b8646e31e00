"""The scores of texts on axes, with their tables and plots."""

import os
from collections.abc import Iterable, Sequence

from kosgraph.blocks import Block, Table
from kosgraph.errors import listed
from kosgraph.exports import write_csv
from kosgraph.queries.qualities.axes import AxisDetails
from kosgraph.records import Record, Results

_ROWS_SHOWN = 30
_WORDS_SHOWN = 15


class WordScore(Record):
    """The contribution of one word to the scores of a text.

    Attributes:
        count: How often the word occurs in the text.
        scores: For each axis, the contribution of all occurrences together.
    """

    word: str
    count: int
    scores: dict[str, float]


class TextScore(Record):
    """The scores of one text.

    Attributes:
        id: The id of the text, or the text itself if it has no id.
        score: The score on the first axis, or None if the text has no vector.
        scores: The score on each axis. It is empty if the text has no vector.
        words: The contributions of its words, the largest first, if they were requested.
        unknown_words: The words that have no vector, if contributions were requested.
    """

    id: str
    score: float | None
    scores: dict[str, float]
    words: tuple[WordScore, ...] = ()
    unknown_words: tuple[str, ...] = ()


class Scores(Results[TextScore]):
    """The scores of texts on one or more axes, as a list of `TextScore`.

    Attributes:
        without_vector: The ids of the texts that have no score.
        written: The names of the document properties that the scores were written to.
    """

    axes: tuple[AxisDetails, ...]
    without_vector: tuple[str, ...]
    written: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        names = [axis.name for axis in self.axes]
        shown: Sequence[TextScore] = [one for one in self if one.scores]
        if len(shown) > _ROWS_SHOWN:
            yield f"The highest and lowest of {len(shown):,} texts. Use --csv or --json for all."
            ranked = sorted(shown, key=lambda one: -one.scores[names[0]])
            shown = ranked[: _ROWS_SHOWN // 2] + ranked[-_ROWS_SHOWN // 2 :]
        yield Table(("text", *names), [(one.id, *one.scores.values()) for one in shown])
        if len(self) == 1:
            rows = [(one.word, one.count, *one.scores.values()) for one in self[0].words]
            yield Table(("word", "count", *names), rows[:_WORDS_SHOWN] if len(rows) > 1 else [])
            if self[0].unknown_words:
                yield f"Not in {self.axes[0].space}: {listed(self[0].unknown_words, 10)}."
        if self.without_vector:
            yield f"No score, because there is no vector: {listed(self.without_vector)}."
        if self.written:
            yield f"Written to the documents as {listed(self.written)}."

    def to_csv(self, file: str | os.PathLike[str]) -> None:
        """Write a CSV table with a row for each text and a column for each axis.

        Args:
            file: The file to write.
        """
        names = [axis.name for axis in self.axes]
        write_csv(file, ("id", *names), ((one.id, *map(one.scores.get, names)) for one in self))

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Plot a spectrum for one axis, or a scatter plot for two.

        For a single text, the plot shows its words.

        Args:
            file: The PNG or SVG file to write.
        """
        from kosgraph.queries.qualities.plots import draw

        points = [(one.id, list(one.scores.values())) for one in self if one.scores]
        if len(self) == 1 and self[0].words:
            points = [(one.word, list(one.scores.values())) for one in self[0].words]
        draw(file, self.axes, points)
