"""One call's view of a corpus: it scores queries by all that the corpus is indexed by."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from kosgraph.arrays import Floats, Mask, batches, position
from kosgraph.errors import InputError, NotFoundError
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.progress import task
from kosgraph.queries.multilingual.language_chooser import LanguageChooser
from kosgraph.queries.search import bm25
from kosgraph.queries.search.by_words import Matches, Query, WordRanker, best_by_words
from kosgraph.queries.search.filters import Filters
from kosgraph.queries.search.fusion import best_by_all, fuse
from kosgraph.store.documents import document, full_text
from kosgraph.store.snapshots import snapshot
from kosgraph.store.thesauri import thesauri_of
from kosgraph.text.languages import language_of

if TYPE_CHECKING:
    from kosgraph.queries.angles.ranking import AngleRanker

By: TypeAlias = Literal["words", "angles"]

_WORDS_OF_A_DOCUMENT = 40
_QUERIES_A_BATCH = 1000
_SCORES_A_BATCH = 1 << 23


@dataclass(frozen=True)
class Scoring:
    """One query's scores. Documents above `floor` are hits; `parts` add up to their scores."""

    query: Query
    language: str
    ranker: WordRanker
    matches: Matches | None
    angles: Sequence[AngleRanker]
    parts: list[Floats]  # by words if there are matches, and then by each space
    scores: Floats
    floor: float


class Searcher:
    def __init__(
        self, graph: Graph, catalog: Catalog, corpus: str, by: By | None, filters: Filters
    ) -> None:
        if by not in (None, "words", "angles"):
            raise InputError(f"A search is by words or by angles, not by {by!r}.")
        self.graph, self._catalog, self._by = graph, catalog, by
        has_spaces = bool(catalog.get("Corpus", corpus).indexed_by("Space"))
        if by == "angles" and not has_spaces:
            raise InputError(
                f"No space indexes {corpus}. Run `kosgraph corpus index {corpus} --space NAME`."
            )
        self._uses_angles = has_spaces and by != "words"
        self.snapshot = snapshot(graph, catalog, corpus)
        self.thesauri = thesauri_of(graph, catalog, corpus)
        self.allowed = filters.mask(graph, self.snapshot, self.thesauri)
        fitting = _SCORES_A_BATCH // (len(self.snapshot.ids) + 1) + 1
        self._dense_batch = min(fitting, _QUERIES_A_BATCH)

    def language(self, text: str, named: str | None) -> str:
        return language_of(named) if named else self._chooser.choose(text)

    def score(self, text: str, language: str) -> Scoring:
        ranker, angles = self._word_ranker(language), self._angle_rankers(language)
        by_space = [space.scores([text])[0] for space in angles]
        return self._fused(ranker.query(text), ranker, angles, by_space)

    def score_like(self, id_: str) -> Scoring:
        """With a document as the query: its most telling words, its concepts and its vectors."""
        found = document(self.graph, self.snapshot.corpus, id_)
        at = position(self.snapshot.ids, str(id_))
        if at is None:
            raise NotFoundError(f"The document {id_!r} is still being written. Try again.")
        self.allowed = _without(self.allowed, at, len(self.snapshot.ids))
        language = str(self.snapshot.languages[at])
        ranker, angles = self._word_ranker(language), self._angle_rankers(language)
        query = ranker.query(full_text(found.title, found.text))
        query = replace(query, words=self._telling(query.words))
        return self._fused(query, ranker, angles, [space.like(at) for space in angles])

    def rank(
        self, texts: Sequence[str], languages: Sequence[str], k: int, *, plain: bool = False
    ) -> list[bm25.Ranked]:
        """The k best for each text. `plain` is BM25 on shared stems, as a baseline."""
        ranked: dict[int, bm25.Ranked] = {}
        with task("Searching", len(texts)) as advance:
            for language, places in by_language(languages).items():
                waiting = iter(places)
                for some in self._rank([texts[at] for at in places], language, k, plain):
                    ranked.update({next(waiting): one for one in some})
                    advance(len(some))
        return [ranked[at] for at in range(len(texts))]

    def _rank(
        self, texts: list[str], language: str, k: int, plain: bool
    ) -> Iterator[list[bm25.Ranked]]:
        ranker = self._word_ranker(language, plain)
        if angles := [] if plain else self._angle_rankers(language):
            placed, size = [space.queries(texts) for space in angles], self._dense_batch
            by_words = None if self._by == "angles" else ranker
            shared = by_words, [space.scorer for space in angles], self.allowed, k
            parts = (slice(start, start + size) for start in range(0, len(texts), size))
            work = ((texts[part], [queries[part] for queries in placed]) for part in parts)
            return self.graph.workers.map(best_by_all, shared, work)
        # Many translated words reach most documents, each with a row of its own.
        some = batches(texts, self._dense_batch if ranker.bridges else _QUERIES_A_BATCH)
        return self.graph.workers.map(best_by_words, (ranker, self.allowed, k), some)

    def _fused(
        self,
        query: Query,
        ranker: WordRanker,
        angles: Sequence[AngleRanker],
        by_space: list[Floats],
    ) -> Scoring:
        matches = None if self._by == "angles" else ranker.match([query])
        by_words = None if matches is None else matches.scores(0)
        kinds = [space.is_model for space in angles]
        fused = fuse(by_words, list(zip(kinds, by_space, strict=True)), self.allowed)
        return Scoring(query, ranker.labels.language, ranker, matches, angles, *fused)

    def _word_ranker(self, language: str, plain: bool = False) -> WordRanker:
        translate = not plain and self._by != "angles"
        return WordRanker.of(
            self.graph, self.snapshot, self.thesauri, language, self.allowed, translate=translate
        )

    def _angle_rankers(self, language: str) -> list[AngleRanker]:
        if not self._uses_angles:
            return []
        from kosgraph.queries.angles.ranking import angle_rankers

        rankers = angle_rankers(self.graph, self._catalog, self.snapshot, language)
        if self._by == "angles" and not rankers:
            raise InputError(
                f"No space takes queries in {language!r} to the documents of "
                f"{self.snapshot.corpus}. Name another `lang`, or load a space in that language "
                "that shares a vocabulary of the corpus."
            )
        return rankers

    @cached_property
    def _chooser(self) -> LanguageChooser:
        others: Sequence[str] | None = ()
        if self._uses_angles:
            from kosgraph.queries.angles.ranking import angle_languages

            others = angle_languages(self._catalog, self.snapshot.corpus)
        return LanguageChooser(self.graph, self.snapshot, self.thesauri, others or ())

    def _telling(self, words: list[str]) -> list[str]:
        terms, total = self.snapshot.terms, len(self.snapshot.ids)
        counts = Counter(words)
        sizes = np.array([len(terms.documents(word)) for word in counts])
        worth = np.sqrt(list(counts.values())) * bm25.idf(sizes, total)
        distinct = list(counts)
        return [distinct[at] for at in bm25.best(worth, _WORDS_OF_A_DOCUMENT)[0]]


def by_language(languages: Sequence[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at, language in enumerate(languages):
        places[language].append(at)
    return places


def _without(allowed: Mask | None, document: int, size: int) -> Mask:
    others: Mask = np.arange(size) != document
    return others if allowed is None else others & allowed
