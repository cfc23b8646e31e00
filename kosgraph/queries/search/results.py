"""The results of a search, and how they are displayed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import field
from itertools import starmap
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from kosgraph.blocks import Block, Marked, Table
from kosgraph.exports import trec_lines
from kosgraph.records import Record, Results, shortened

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
_VALUES_SHOWN = 20
_LINE = 160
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


class ConceptCount(LabelledConcept):
    """A facet: a concept that is typical of the best hits.

    Attributes:
        hits: The number of hits that remain when the search is filtered by this concept.
    """

    hits: int


class ValueCount(Record):
    """A value of a metadata field.

    Attributes:
        count: The number of hits, on all pages, that have this value.
    """

    value: Any
    count: int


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


class Correction(Record):
    """A word of the query that the corpus lacks, and what was searched for instead.

    Attributes:
        word: The word as it was typed.
        to: The corpus's nearest word, or two words if a space was missing.
    """

    word: str
    to: str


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


class Mark(Record):
    """A span of a title or snippet that matches the query.

    Attributes:
        start: The offset of the first character, in code points.
        end: The offset after the last character.
        uri: The concept, if the span is a mention of one. Such a mark may overlap other marks.
    """

    start: int
    end: int
    uri: str | None = None


class Snippet(Record):
    """The part of a document's text that best matches the query.

    Attributes:
        marks: The matching spans, with offsets in `text`.
    """

    text: str
    marks: tuple[Mark, ...]

    def marked(self) -> Marked:
        """Return the text with its marks, as a block for display."""
        return Marked(self.text, [(mark.start, mark.end) for mark in self.marks])


class ScoredPassage(Record):
    """A paragraph of a hit, or part of a long one, with at most 1,000 characters.

    Attributes:
        start: The offset of the first character in the document's `text`, in code points.
        end: The offset after the last character.
        score: How well it matches the query, up to the hit's own score.
    """

    start: int
    end: int
    text: str
    score: float


class Scored(Record):
    """A document's id and its score for a query."""

    id: str
    score: float


class Hit(Scored):
    """A document that a search found, with the evidence for it.

    Attributes:
        rank: The position among all hits, starting at 1.
        title_marks: The matching spans of the title.
        lang: The document's language.
        metadata: The document's metadata, with its JSON types.
        passages: The passages that best match the query, best first, if they were requested.
    """

    rank: int
    title: str
    title_marks: tuple[Mark, ...]
    lang: str
    snippet: Snippet
    evidence: Evidence
    metadata: dict[str, Any] = field(default_factory=dict, hash=False)
    passages: tuple[ScoredPassage, ...] = ()

    def blocks(self) -> Iterable[Block]:
        yield Table((), list(self._rows()))

    def _rows(self) -> Iterator[tuple[str, Marked | str]]:
        score = f", score {self.score:.3g}" if self.evidence.shares else ""
        about = f"[{self.id}, {self.lang}{score}]"
        heading = Snippet(f"{self.title}  {about}".lstrip(), self.title_marks)
        yield f"{self.rank}.".rjust(len("concepts 00%")), heading.marked()
        if self.snippet.text:
            yield "", self.snippet.marked()
        for one in self.passages:
            yield f"{one.start}–{one.end}".rjust(len("concepts 00%")), " ".join(one.text.split())
        if self.metadata:
            yield "", shortened(" · ".join(starmap(_field_line, self.metadata.items())), _LINE)
        yield from ((name.rjust(len("concepts 00%")), why) for name, why in self.evidence.lines())


class Hits(Results[Hit]):
    """One page of hits, best first. It can be indexed and iterated like a list.

    Attributes:
        lang: The language of the query, as given or detected.
        total: The number of hits on all pages.
        offset: The number of hits before this page.
        concepts: The concepts that the query names.
        unmatched: The words of the query that match no term.
        corrections: The words of the query that were taken for typos.
        by_concept: The concept facets, if they were requested.
        facets: The values of each requested field, the commonest first.
        advice: A hint about unmatched words, filters or unreadable values. It may be empty.
    """

    query: str
    lang: str
    total: int
    offset: int
    concepts: tuple[LabelledConcept, ...]
    unmatched: tuple[str, ...]
    corrections: tuple[Correction, ...] = ()
    by_concept: tuple[ConceptCount, ...] = ()
    advice: str = ""
    facets: dict[str, tuple[ValueCount, ...]] = field(default_factory=dict, hash=False)

    def blocks(self) -> Iterable[Block]:
        for one in self.corrections:
            yield f"Searched for {one.to!r} instead of {one.word!r}."
        reading = f", with the query read as {self.lang}" if self.query else ""
        if self.results:
            page = f"{self.offset + 1:,} to {self.offset + len(self):,}"
            yield f"Hits {page} of {self.total:,}{reading}.\n"
        else:
            found = f"Only {self.total:,}" if self.total else "No"
            yield f"{found} hits{reading}."
        for hit in self.results:
            yield from hit.blocks()
        counts = [(one.hits, one.label, one.vocab) for one in self.by_concept]
        yield Table(("hits", "concept", "vocabulary"), counts)
        for name, values in self.facets.items():
            rows = [(one.count, _written(one.value)) for one in values[:_VALUES_SHOWN]]
            more = [("", "and more, in --json")] if len(values) > _VALUES_SHOWN else []
            yield Table(("hits", name), [*rows, *more])
        if self.advice:
            yield self.advice


S = TypeVar("S", bound=Scored)


class Ranking(Results[S], Generic[S]):
    """The hits for one query of a batch, best first.

    Attributes:
        id: The id of the query.
        lang: The language of the query, as given or detected.
    """

    id: str
    lang: str


class Run(Results[Ranking[Scored]]):
    """The results of a batch: a `Ranking` for each query, in the order of the queries."""

    def trec(self) -> Iterator[str]:
        """Yield the lines of a TREC run file, without line endings."""
        for ranking in self.results:
            yield from trec_lines(ranking.id, ((hit.id, hit.score) for hit in ranking))

    def blocks(self) -> Iterable[Block]:
        rows = [(one.id, one.lang, [hit.id for hit in one] or "no hits") for one in self.results]
        yield Table(("query", "read as", "hits"), rows)


def _field_line(name: str, value: Any) -> str:
    return f"{name}: {shortened(_written(value), _LINE // 3)}"


def _written(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    is_json = isinstance(value, dict | bool | None)
    return json.dumps(value, ensure_ascii=False) if is_json else str(value)


def _both_labels(concept: SharedConcept) -> str:
    return " = ".join(dict.fromkeys([concept.label, concept.document_label]))
