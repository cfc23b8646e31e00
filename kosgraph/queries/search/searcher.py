"""Assemble the ranking signals of a corpus, for single queries, similar documents and batches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from kosgraph.arrays import Floats, Mask, position, positions
from kosgraph.errors import InputError, NotFoundError, counted
from kosgraph.graph.connection import Graph
from kosgraph.queries.multilingual.batching import map_by_language
from kosgraph.queries.multilingual.language_chooser import LanguageChooser
from kosgraph.queries.search import signals
from kosgraph.queries.search.baseline import PlainBm25
from kosgraph.queries.search.bm25 import Ranked
from kosgraph.queries.search.filters import Filters
from kosgraph.queries.search.fusion import best_documents
from kosgraph.queries.search.operators import read_operators
from kosgraph.queries.search.pages import page
from kosgraph.queries.search.paging import Paging
from kosgraph.queries.search.results import Hits
from kosgraph.queries.search.signals.base import Query, Scorer, SearchContext, Signal
from kosgraph.queries.search.signals.words.clauses import documents_meeting
from kosgraph.store.dictionaries import dictionaries_of
from kosgraph.store.documents import document, full_text
from kosgraph.store.embeddings import supplied_space
from kosgraph.store.snapshots import snapshot
from kosgraph.store.thesauri import thesauri_of
from kosgraph.text.languages import UNDETERMINED, language_of
from kosgraph.text.words import words

_QUERIES_PER_BATCH = 1000
_SCORES_PER_BATCH = 1 << 23


class Searcher:
    """Searches one corpus during one call of the API."""

    def __init__(
        self,
        graph: Graph,
        corpus: str,
        by: str | None,
        filters: Filters,
        *,
        exact: bool = False,
        operators: bool = False,
        prefix: bool = False,
    ) -> None:
        if by not in (None, *signals.SIGNALS):
            raise InputError(f"A search is by {' or by '.join(signals.SIGNALS)}, not by {by!r}.")
        names = [by] if by else signals.SIGNALS
        self._modules = [import_module(f"{signals.__name__}.{name}") for name in names]
        catalog = graph.probe()
        self.snapshot = snapshot(graph, catalog, corpus)
        thesauri = thesauri_of(graph, catalog, corpus)
        self._filters, allowed = filters, filters.mask(graph, self.snapshot, thesauri)
        self._context = SearchContext(
            graph, catalog, self.snapshot, thesauri, allowed, by, exact, prefix
        )
        self._operators = operators
        languages = [
            language
            for module in self._modules
            if hasattr(module, "query_languages")
            for language in module.query_languages(self._context)
        ]
        dictionaries = dictionaries_of(graph, catalog, corpus)
        self._chooser = LanguageChooser(graph, self.snapshot, thesauri, dictionaries, languages)

    def language(self, text: str, given: str | None) -> str:
        return language_of(given) if given else self._chooser.choose(text)

    def search(self, text: str, language: str, paging: Paging) -> Hits:
        return self._page(Query(text), language, paging)

    def search_vector(
        self, vector: Floats, text: str, given_language: str | None, paging: Paging
    ) -> Hits:
        """Search with an embedding that was computed elsewhere. `text` may be empty."""
        if not supplied_space(self._context.catalog, self.snapshot.corpus):
            raise InputError(
                f"The corpus {self.snapshot.corpus} has no embeddings to compare a vector with. "
                "Load them with `corpus load … --space NAME --embedding FIELD`, or give only text."
            )
        language = self.language(text, given_language if text else self._or_usual(given_language))
        return self._page(Query(text, vector=vector), language, paging)

    def listing(self, given_language: str | None, paging: Paging) -> Hits:
        """The documents that the filters leave. The language is only that of concepts' labels."""
        language = language_of(self._or_usual(given_language))
        hits = page(self._context, [], Query(""), language, paging)
        return self._advised(hits, paging)

    def similar(self, id_: str, paging: Paging) -> Hits:
        """Search with a document as the query. The document itself is never a hit."""
        context, ids = self._context, self.snapshot.ids
        if self._operators or context.prefix:
            raise InputError("`operators` and `prefix` apply to a query's text, not to a document.")
        found, at = document(context.graph, self.snapshot.corpus, id_), position(ids, str(id_))
        if at is None:
            raise NotFoundError(f"The document {id_!r} is still being written. Try again.")
        query = Query(full_text(found.title, found.text), at)
        return self._page(query, str(self.snapshot.languages[at]), paging)

    def rank(
        self, texts: Sequence[str], languages: Sequence[str], k: int, *, baseline: bool = False
    ) -> list[Ranked]:
        """The k best documents for each text. The `baseline` is plain BM25 on shared stems."""
        context = self._context

        def process(language: str, group: list[str]) -> Iterator[list[Ranked]]:
            if baseline:
                return self._rank([PlainBm25.of(context)], [group, group], k)
            if self._operators:  # each query has clauses of its own
                return ([self._ranked_alone(text, language, k)] for text in group)
            used = self._signals(context, language, Query(group[0]))
            queries = [group, *(one.queries(group) for one in used)]
            return self._rank([one.scorer for one in used], queries, k)

        return map_by_language("Searching", texts, languages, process)

    def _ranked_alone(self, text: str, language: str, k: int) -> Ranked:
        hits = self.search(text, language, Paging(k))
        documents = positions(self.snapshot.ids, [hit.id for hit in hits])
        return documents, np.array([hit.score for hit in hits])

    def _page(self, query: Query, language: str, paging: Paging) -> Hits:
        def among(allowed: Mask | None, paging: Paging) -> Hits:
            if query.document is not None:
                others = np.arange(len(self.snapshot.ids)) != query.document
                allowed = others if allowed is None else allowed & others
            context = replace(self._context, allowed=allowed)
            if self._operators:
                return self._page_with_operators(context, query, language, paging)
            return page(context, self._signals(context, language, query), query, language, paging)

        allowed = self._context.allowed
        hits = among(allowed, paging)
        if hits.total or allowed is None or not allowed.any():
            return self._advised(hits, paging)
        return self._advised(hits, paging, unfiltered=among(None, Paging(1)).total)

    def _page_with_operators(
        self, context: SearchContext, query: Query, language: str, paging: Paging
    ) -> Hits:
        text, clauses = read_operators(query.text)
        context = replace(context, allowed=documents_meeting(context, language, clauses))
        only_excludes = bool(clauses) and not words(text)
        rest = query._replace(text="" if only_excludes else text)
        is_listing = only_excludes and query.vector is None
        used = [] if is_listing else self._signals(context, language, rest)
        hits = replace(page(context, used, rest, language, paging), query=query.text)
        if clauses and not (hits.total or hits.advice):
            return replace(hits, advice="No document meets the query's operators.")
        return hits

    def _advised(self, hits: Hits, paging: Paging, unfiltered: int = 0) -> Hits:
        """Say if the filters are why there are no hits, and which values were passed over."""
        context, notes = self._context, [hits.advice]
        if context.allowed is not None and (unfiltered or not context.allowed.any()):
            left, every = np.count_nonzero(context.allowed), len(context.allowed)
            notes = [f"The filters leave {left:,} of the {every:,} documents."]
            if unfiltered:
                notes.append(f"Without them, the query has {counted(unfiltered, 'hit')}.")
        fields = self._filters.compared(context.graph, self.snapshot)
        fields += [key.field for key in paging.sort_keys(context)]
        notes += dict.fromkeys(field.caveat() for field in fields)
        return replace(hits, advice=" ".join(filter(None, notes)))

    def _or_usual(self, language: str | None) -> str:
        return language or next(iter(self.snapshot.language_counts), UNDETERMINED)

    def _signals(self, context: SearchContext, language: str, query: Query) -> list[Signal]:
        opened = [one for module in self._modules for one in module.open_signals(context, language)]
        if not opened:
            raise InputError(f"This corpus cannot be searched by {context.by}. Omit `by`.")
        if not (used := [one for one in opened if one.answers(query)]):
            needed = "vector" if query.vector is None else "text"
            raise InputError(
                f"This search by {context.by} needs a {needed}. Give one, or omit `by`."
            )
        return used

    def _rank(
        self, scorers: Sequence[Scorer], queries: Sequence[Any], k: int
    ) -> Iterator[list[Ranked]]:
        """`queries` has the texts, and then the queries once for each scorer."""
        size = _QUERIES_PER_BATCH
        if len(scorers) > 1 or not scorers[0].is_sparse:
            size = min(size, _SCORES_PER_BATCH // (len(self.snapshot.ids) + 1) + 1)
        starts = range(0, len(queries[0]), size)
        batches = ([one[at : at + size] for one in queries] for at in starts)
        shared = scorers, self._context.allowed, k
        return self._context.graph.workers.map(best_documents, shared, batches)
