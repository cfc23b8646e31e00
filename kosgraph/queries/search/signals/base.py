"""The interface between search and a ranking signal."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from kosgraph.arrays import Floats, Mask
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.search.bm25 import Ranked
from kosgraph.queries.search.evidence import LabelledConcept
from kosgraph.queries.search.results import Correction, Mark
from kosgraph.records import Record
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.text_index import PassageIndex


@dataclass(frozen=True)
class SearchContext:
    """The corpus and the options of one call of the API."""

    graph: Graph
    catalog: Catalog
    snapshot: Snapshot
    thesauri: Sequence[Thesaurus]
    allowed: Mask | None  # the documents that pass the filters; None without filters
    by: str | None  # the only signal to use; None for all
    exact: bool = False  # whether corrections and guesses are off
    prefix: bool = False  # whether a query's last word may be incomplete


class Query(NamedTuple):
    text: str
    document: int | None = None  # for `similar`: the position of the document that is the query
    vector: Floats | None = None  # its embedding, computed elsewhere


class HitText(NamedTuple):
    """A hit to explain. `title` and `text` are as displayed, with single spaces."""

    document: int  # its position in the snapshot
    language: str
    title: str
    text: str
    stored: tuple[str, str]  # the title and the text with their original white space
    passage: tuple[int, int] = 0, sys.maxsize  # the part of `text` to take the snippet from


class Contribution(NamedTuple):
    """A part of a hit's score, which appears under `name` in the hit's evidence and shares.

    A `score` of None stands for whatever the other contributions leave of the hit's score.
    The hit is displayed with `str` of each record in `evidence`.
    """

    name: str
    score: float | None
    evidence: Sequence[Record]


class Explanation(NamedTuple):
    """What a signal reports about one hit."""

    contributions: Sequence[Contribution]
    focus: int | None = None  # an offset in the text that the snippet should show
    title_marks: Sequence[Mark] = ()
    # Takes the snippet and its offset in the text, and returns marks within the snippet.
    snippet_marks: Callable[[str, int], Iterable[Mark]] = lambda snippet, offset: ()


class QueryResult(NamedTuple):
    """A signal's scores for one query.

    `explain` takes some hits, each with the amount that this signal added to its score, and
    returns an explanation of each. `score_passages` takes the passages of some hits, and those
    hits, and returns a score of 0 or more for each passage.
    """

    scores: Floats
    explain: Callable[[Sequence[tuple[HitText, float]]], Iterable[Explanation]]
    concepts: Sequence[LabelledConcept] = ()  # the concepts that the query names
    unmatched: Sequence[str] = ()  # the query's words that match nothing
    corrections: Sequence[Correction] = ()
    advice: str = ""  # how the query could be served better
    score_passages: Callable[[PassageIndex, Sequence[HitText]], Floats] | None = None


class Scorer(ABC):
    """Computes a signal's scores. It is sent to Dask workers, so it must hold no connection."""

    name: ClassVar[str]
    weight: ClassVar[float] = 1.0

    @abstractmethod
    def scores(self, queries: Any) -> Iterable[Floats]:
        """For each of `Signal.queries`, a float32 score for every document of the snapshot."""

    def floor(self, scores: Floats, text: str, *, alone: bool) -> float:
        """The documents that score above this are hits. Other signals may reorder them.

        `alone` says that no other kind of signal is used.
        """
        return 0.0

    def weighted(
        self, scores: Floats, allowed: Mask | None, earlier: Mapping[str, Floats]
    ) -> Floats:
        """What one query's scores add to each document when several signals are combined.

        By default, the best allowed document gets `weight`. `earlier` has the weighted scores of
        the signals that come before this one.
        """
        scores = scores if allowed is None else scores * allowed
        return scores / (scores.max(initial=0) or 1) * self.weight

    def best(self, queries: Any, allowed: Mask | None, k: int) -> list[Ranked] | None:
        """An optional shortcut to each query's k best documents, when this is the only signal."""
        return None

    @property
    def is_sparse(self) -> bool:
        """Whether `best` reads only a few documents for each query, so batches can be larger."""
        return False


class Signal(Scorer):
    """A ranking signal for the queries of one language. It lasts for one call of the API.

    A signal that holds a connection overrides `scorer` and `queries`.
    """

    def answers(self, query: Query) -> bool:
        """Whether the signal takes part in this search. By default, not for a vector alone."""
        return bool(query.text) or query.vector is None

    @abstractmethod
    def search(self, query: Query) -> QueryResult:
        """Score one query, and keep what is needed to explain its hits."""

    @property
    def scorer(self) -> Scorer:
        return self

    def queries(self, texts: Sequence[str]) -> Any:
        """The texts in the form that `scorer` takes: a sequence with one item for each text."""
        return texts
