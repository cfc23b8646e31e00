"""How well the sign of a score tells texts that people labelled positive from negative ones."""

from collections.abc import Iterable
from dataclasses import dataclass

from kosgraph.blocks import Block, Table, facts
from kosgraph.records import Record


@dataclass(frozen=True)
class Confusion(Record):
    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int

    @property
    def accuracy(self) -> float:
        return (self.true_positive + self.true_negative) / sum(vars(self).values())

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that occur, as labels or as answers."""
        wrong = self.false_positive + self.false_negative
        rights = [right for right in (self.true_positive, self.true_negative) if right or wrong]
        return sum(2 * right / (2 * right + wrong) for right in rights) / len(rights)


@dataclass(frozen=True)
class AxisEvaluation(Record):
    """A text `without_vector` counts as scored negative. One with `other_labels` is left out."""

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
                "no vector, taken as negative": self.without_vector or None,
                "other labels, left out": self.other_labels or None,
            }
        )
        cells = self.confusion
        yield Table(
            ("", "labelled positive", "labelled negative"),
            [
                ("scored above 0", cells.true_positive, cells.false_positive),
                ("the others", cells.false_negative, cells.true_negative),
            ],
        )
