"""Evaluate an axis: how well the sign of a score predicts a positive or negative label."""

from collections.abc import Iterable

from kosgraph.blocks import Block, Table, facts
from kosgraph.records import Record


class Confusion(Record):
    """A confusion matrix. A text is predicted positive if its score is above 0."""

    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int

    @property
    def accuracy(self) -> float:
        """The share of texts that are predicted correctly."""
        return (self.true_positive + self.true_negative) / sum(vars(self).values())

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that occur as labels or as predictions."""
        wrong = self.false_positive + self.false_negative
        correct = [right for right in (self.true_positive, self.true_negative) if right or wrong]
        return sum(2 * right / (2 * right + wrong) for right in correct) / len(correct)


class AxisEvaluation(Record):
    """How well the sign of an axis's scores agrees with the labels of test texts.

    Attributes:
        texts: The number of texts that were evaluated.
        without_vector: The number of texts that have no vector. They count as predicted negative.
        other_labels: The number of texts that were left out because they have another label.
    """

    axis: str
    space: str
    texts: int
    accuracy: float
    macro_f1: float
    confusion: Confusion
    without_vector: int
    other_labels: int

    def blocks(self) -> Iterable[Block]:
        yield f"The axis {self.axis} in {self.space}, on {self.texts:,} texts:"
        yield facts(
            {
                "macro-F1": self.macro_f1,
                "accuracy": self.accuracy,
                "no vector, counted as negative": self.without_vector or None,
                "other labels, left out": self.other_labels or None,
            }
        )
        cells = self.confusion
        yield Table(
            ("", "labelled positive", "labelled negative"),
            [
                ("scored above 0", cells.true_positive, cells.false_positive),
                ("other scores", cells.false_negative, cells.true_negative),
            ],
        )
