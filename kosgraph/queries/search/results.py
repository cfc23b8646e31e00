"""What a search returns, and how it looks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from kosgraph.blocks import Block, Marked, Table
from kosgraph.exports import trec_lines
from kosgraph.records import Record, Results

if TYPE_CHECKING:
    from kosgraph.queries.angles.ranking import AngleEvidence

_SHOWN = 6
_LEAST_SHARE_SHOWN = 0.03


@dataclass(frozen=True)
class LabelledConcept(Record):
    vocab: str
    uri: str
    label: str


@dataclass(frozen=True)
class SharedConcept(LabelledConcept):
    """The query names it as `written`, and the document mentions it or has it as a subject.

    `label` is in the query's language and `document_label` in the document's.
    """

    document_label: str
    written: str
    score: float


@dataclass(frozen=True)
class ConceptCount(LabelledConcept):
    """`hits` is what filtering by this concept would leave."""

    hits: int


@dataclass(frozen=True)
class WordMatch(Record):
    """A query's `word` met a document's `term`, and added `score`.

    `weight` is how sure that link is. `concept` is the one whose labels or notes taught it:
    for the reason `label` with these very stems, and for `lookalike` with words that resemble them.
    """

    word: str
    term: str
    reason: Literal["stem", "label", "lookalike", "spelling"]
    weight: float
    score: float
    concept: LabelledConcept | None = None

    def __str__(self) -> str:
        if self.reason == "stem":
            return self.term if self.term == self.word else f"{self.word} → {self.term}"
        why = f"{self.concept.vocab}: {self.concept.label}" if self.concept else self.reason
        return f"{self.word} → {self.term} ({'like ' * (self.reason == 'lookalike')}{why})"


@dataclass(frozen=True)
class Evidence(Record):
    """`shares` add up to 1, over `words`, `concepts` and `angles`."""

    words: tuple[WordMatch, ...]
    concepts: tuple[SharedConcept, ...]
    angles: tuple[AngleEvidence, ...]
    shares: dict[str, float]

    def lines(self) -> Iterator[tuple[str, str]]:
        total = sum(match.score for match in self.words)
        telling = [match for match in self.words if match.score >= _LEAST_SHARE_SHOWN * total]
        shown = {
            "words": map(str, telling[:_SHOWN]),
            "concepts": (f"{one.vocab}: {_both_labels(one)}" for one in self.concepts[:_SHOWN]),
            "angles": (
                f"{one.space}: {', '.join(near.label for near in one.concepts)}".rstrip(": ")
                for one in self.angles
            ),
        }
        for kind, share in self.shares.items():
            yield f"{kind} {share:.0%}", " · ".join(shown[kind])


@dataclass(frozen=True)
class Mark(Record):
    """Offsets count code points. A concept's mark has its `uri`, and may overlap others."""

    start: int
    end: int
    uri: str | None = None


@dataclass(frozen=True)
class Snippet(Record):
    text: str
    marks: tuple[Mark, ...]

    def marked(self) -> Marked:
        return Marked(self.text, [(mark.start, mark.end) for mark in self.marks])


@dataclass(frozen=True)
class Scored(Record):
    id: str
    score: float


@dataclass(frozen=True)
class Hit(Scored):
    rank: int
    title: str
    title_marks: tuple[Mark, ...]
    lang: str
    snippet: Snippet
    evidence: Evidence

    def blocks(self) -> Iterable[Block]:
        yield Table((), list(self.rows()))

    def rows(self) -> Iterator[tuple[str, Marked | str]]:
        about = f"[{self.id}, {self.lang}, score {self.score:.3g}]"
        heading = Snippet(f"{self.title}  {about}".lstrip(), self.title_marks)
        yield f"{self.rank}.".rjust(len("concepts 00%")), heading.marked()
        if self.snippet.text:
            yield "", self.snippet.marked()
        yield from ((name.rjust(len("concepts 00%")), why) for name, why in self.evidence.lines())


@dataclass(frozen=True)
class Hits(Results[Hit]):
    """One page of `total` hits. `lang` is the language in which the query was read.

    `concepts` are those that the query names, and `unmatched` its words that met no term.
    """

    query: str
    lang: str
    total: int
    offset: int
    concepts: tuple[LabelledConcept, ...]
    unmatched: tuple[str, ...]
    by_concept: tuple[ConceptCount, ...] = ()
    advice: str = ""

    def blocks(self) -> Iterable[Block]:
        if self.results:
            page = f"{self.offset + 1:,} to {self.offset + len(self):,}"
            yield f"Hits {page} of {self.total:,}, with the query read as {self.lang}.\n"
        else:
            found = f"Only {self.total:,}" if self.total else "No"
            yield f"{found} hits, with the query read as {self.lang}."
        for hit in self.results:
            yield from hit.blocks()
        counts = [(one.hits, one.label, one.vocab) for one in self.by_concept]
        yield Table(("hits", "concept", "vocabulary"), counts)
        if self.advice:
            yield self.advice


S = TypeVar("S", bound=Scored)


@dataclass(frozen=True)
class Ranking(Results[S], Generic[S]):
    """The hits of the query with this `id`."""

    id: str
    lang: str


@dataclass(frozen=True)
class Run(Results[Ranking[Scored]]):
    """A ranking for each query of a batch."""

    def trec(self) -> Iterator[str]:
        for ranking in self.results:
            yield from trec_lines(ranking.id, ((hit.id, hit.score) for hit in ranking))

    def blocks(self) -> Iterable[Block]:
        rows = [(one.id, one.lang, [hit.id for hit in one] or "no hits") for one in self.results]
        yield Table(("query", "read as", "hits"), rows)


def _both_labels(concept: SharedConcept) -> str:
    return " = ".join(dict.fromkeys([concept.label, concept.document_label]))
