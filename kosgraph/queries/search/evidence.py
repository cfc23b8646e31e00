"""Why a document is a hit: its words, its concepts and its angles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from typing import Any, Literal, TypeAlias

from kosgraph.records import Record

MatchReason: TypeAlias = Literal[
    "stem",
    "lemma",
    "accents",
    "variant",
    "compound",
    "hyphenation",
    "typo",
    "prefix",
    "label",
    "dictionary",
    "lookalike",
    "spelling",
]

_SHOWN = 6
_LONGEST_ENTRY_SHOWN = 60
_MIN_SHARE_SHOWN = 0.03


class LabelledConcept(Record):
    """A concept with one of its labels.

    Attributes:
        vocab: The name of the concept's vocabulary.
        label: The concept's preferred label.
    """

    vocab: str
    uri: str
    label: str


class SharedConcept(LabelledConcept):
    """A concept that the query names, and that the document mentions or has as a subject.

    Attributes:
        label: The preferred label in the query's language.
        document_label: The preferred label in the document's language.
        written: The words of the query that name the concept.
        score: The amount that the concept adds to the hit's score.
    """

    document_label: str
    written: str
    score: float


class WordMatch(Record):
    """A word of the query that matches a term of the document.

    Attributes:
        word: The word in the query.
        term: The term in the document.
        reason: In one language, `stem` for the word itself or a word with its stem, `lemma` for an
            irregular inflection, `accents`, `variant` for another standard spelling, `compound`,
            `hyphenation`, `typo`, or `prefix` for a completion. Across languages, `label` if a
            concept's labels or notes translate the word as the term, `dictionary` if a dictionary
            does, `lookalike` if either translates a part or a word that is spelt similarly, and
            `spelling` if the two seem to be the same name or cognates.
        weight: The confidence in the match, from 0 to 1.
        score: The amount that the word adds to the hit's score.
        concept: The concept from which the translation was learned, if a vocabulary gave it.
        dictionary: The dictionary from which it was learned, if a dictionary gave it.
        entry: That dictionary's entry or pair of sentences, as in `Hund = dog`.
    """

    word: str
    term: str
    reason: MatchReason
    weight: float
    score: float
    concept: LabelledConcept | None = None
    dictionary: str | None = None
    entry: str | None = None

    def __str__(self) -> str:
        if self.reason == "stem":
            return self.term if self.term == self.word else f"{self.word} → {self.term}"
        why = f"{self.concept.vocab}: {self.concept.label}" if self.concept else self.reason
        if self.entry:
            short = len(self.entry) <= _LONGEST_ENTRY_SHOWN
            why = f"{self.dictionary}: {self.entry if short else 'a sentence'}"
        return f"{self.word} → {self.term} ({'like ' * (self.reason == 'lookalike')}{why})"


class CloseConcept(LabelledConcept):
    """A concept that is close to both the query and the document in a space.

    Attributes:
        query_degrees: The uncalibrated angle between the concept and the query.
        document_degrees: The uncalibrated angle between the concept and the document.
    """

    query_degrees: float
    document_degrees: float


class AngleEvidence(Record):
    """Why the query and the document are close in one space.

    Attributes:
        space: The name of the space.
        concepts: Up to three concepts that are close to both.
        passage: For a model, the start and end of the best passage. The offsets refer to the
            document's title and text, joined by a newline.
    """

    space: str
    concepts: tuple[CloseConcept, ...]
    passage: tuple[int, int] | None = None


class Evidence(Record):
    """Why a document is a hit.

    Attributes:
        words: The words of the query that match, with the highest score first.
        concepts: The concepts that the query and the document share.
        angles: The evidence from each space that adds to the score.
        shares: The fraction of the score that comes from `words`, `concepts`, `angles` and any
            other signal. The fractions add up to 1.
        others: The evidence of any other ranking signal, by the signal's name.
    """

    words: tuple[WordMatch, ...]
    concepts: tuple[SharedConcept, ...]
    angles: tuple[AngleEvidence, ...]
    shares: dict[str, float]
    others: dict[str, tuple[Record, ...]] = field(default_factory=dict, repr=False)

    def to_json(self) -> dict[str, Any]:
        """Return plain values. Each signal in `others` has a key of its own."""
        values = super().to_json()
        others = values.pop("others")
        return {**values, **others}

    def lines(self) -> Iterator[tuple[str, str]]:
        """Yield a heading and a summary of the evidence for each share."""
        total = sum(match.score for match in self.words)
        important = [match for match in self.words if match.score >= _MIN_SHARE_SHOWN * total]
        shown = {
            **{name: map(str, records[:_SHOWN]) for name, records in self.others.items()},
            "words": map(str, important[:_SHOWN]),
            "concepts": (f"{one.vocab}: {_both_labels(one)}" for one in self.concepts[:_SHOWN]),
            "angles": (
                f"{one.space}: {', '.join(near.label for near in one.concepts)}".rstrip(": ")
                for one in self.angles
            ),
        }
        for kind, share in self.shares.items():
            yield f"{kind} {share:.0%}", " · ".join(shown[kind])


def _both_labels(concept: SharedConcept) -> str:
    return " = ".join(dict.fromkeys([concept.label, concept.document_label]))
