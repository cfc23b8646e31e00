"""The results of a search, and how they are displayed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import field
from itertools import starmap
from typing import Any, Generic, TypeVar

from kosgraph.blocks import Block, Marked, Table
from kosgraph.exports import trec_lines
from kosgraph.queries.search.evidence import Evidence, LabelledConcept
from kosgraph.records import Record, Results, shortened

_VALUES_SHOWN = 20
_LINE = 160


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


class Correction(Record):
    """A word of the query that the corpus lacks, and what was searched for instead.

    Attributes:
        word: The word as it was typed.
        to: The corpus's nearest word, or two words if a space was missing.
    """

    word: str
    to: str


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
