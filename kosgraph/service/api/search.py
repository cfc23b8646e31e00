"""A corpus's search. Its machinery is imported on first use, so that other commands start fast."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from kosgraph.arrays import several
from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, listed, require_positive
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.queries import Queries, read_queries
from kosgraph.queries.search.results import Hits, Ranking, Run, Scored
from kosgraph.service.api.handle import Handle
from kosgraph.store.documents import Document, full_text
from kosgraph.text.words import words

if TYPE_CHECKING:
    from kosgraph.queries.search.evaluation import Judgements, SearchEvaluation
    from kosgraph.queries.search.searcher import By, Searcher
    from kosgraph.queries.selection import Where


class SearchQuestions(Handle):
    def search(
        self,
        text: str,
        *,
        lang: str | None = None,
        k: int = 10,
        by: By | None = None,
        offset: int = 0,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
        by_concept: int = 0,
    ) -> Hits:
        """The k best documents after the first `offset`, each with the evidence for it.

        `lang` is the query's language, which is otherwise chosen. `by` uses only words or only
        angles. Hits are in `doc_lang`, fit `where`, and are under each `concept`. `by_concept`
        counts the hits under that many concepts.
        """
        from kosgraph.queries.search.pages import page

        _check_page(k, offset, by_concept)
        if not isinstance(text, str) or not words(text):
            raise InputError("The query has no words. Give some text to search for.")
        searcher = self._searcher(by, doc_lang, where, concept)
        scoring = searcher.score(text, searcher.language(text, lang))
        return page(searcher, scoring, k, offset, by_concept)

    def similar(
        self,
        id: str,
        *,
        k: int = 10,
        by: By | None = None,
        offset: int = 0,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
        by_concept: int = 0,
    ) -> Hits:
        """More like this document, in any language. The options are those of `search`."""
        from kosgraph.queries.search.pages import page

        _check_page(k, offset, by_concept)
        searcher = self._searcher(by, doc_lang, where, concept)
        return page(searcher, searcher.score_like(id), k, offset, by_concept)

    @in_bulk()
    def search_batch(
        self,
        queries: Queries,
        *,
        lang: str | None = None,
        k: int = 10,
        by: By | None = None,
        evidence: bool = False,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
        encoding: str | None = None,
    ) -> Run:
        """What `search` finds for each query: ids and scores, or whole hits with `evidence`.

        `lang` is for the queries that do not have a language of their own.
        """
        from kosgraph.queries.search.pages import page

        require_positive(k=k)
        asked = read_queries(queries, encoding)
        searcher = self._searcher(by, doc_lang, where, concept)
        if not evidence:
            return _run(searcher, asked, lang, k)
        rankings = []
        for id_, text, language in zip(asked, *_read(searcher, asked, lang), strict=True):
            hits: tuple[Scored, ...] = page(searcher, searcher.score(text, language), k).results
            rankings.append(Ranking(hits, id_, language))
        return Run(tuple(rankings))

    def evaluate_search(
        self,
        queries: Queries,
        qrels: FilePath | Judgements,
        *,
        lang: str | None = None,
        by: By | None = None,
        measure: str | Sequence[str] = (),
        encoding: str | None = None,
    ) -> SearchEvaluation:
        """How well the queries find what `qrels` judges relevant, beside plain BM25.

        Each `measure` is written as in ir-measures, such as `nDCG@10` or `P(rel=2)@5`.
        """
        from kosgraph.queries.search import evaluation
        from kosgraph.queries.search.measures import parse_measure

        measures = [parse_measure(name) for name in several(measure) or evaluation.MEASURES]
        asked = read_queries(queries, encoding)
        grades = qrels if isinstance(qrels, Mapping) else read_judgements(qrels, encoding)
        judged = {id_: query for id_, query in asked.items() if id_ in grades}
        if not judged:
            raise InputError(
                f"No query has a judgement. The queries' ids are {listed(list(asked), 3)}, "
                f"and the judged ones {listed(list(grades), 3)}."
            )
        searcher, depth = self._searcher(by), max(one.depth for one in measures)
        runs = (_run(searcher, judged, lang, depth, plain=plain) for plain in (False, True))
        found = evaluation.figures(measures, grades, *runs)
        return evaluation.SearchEvaluation(found, len(judged), len(asked) - len(judged))

    def _searcher(
        self,
        by: By | None,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
    ) -> Searcher:
        from kosgraph.queries.search.filters import Filters
        from kosgraph.queries.search.searcher import Searcher

        filters = Filters(doc_lang, where, several(concept))
        return Searcher(self._graph, self._graph.probe(), self.name, by, filters)


def _check_page(k: int, offset: int, by_concept: int) -> None:
    require_positive(k=k)
    if min(offset, by_concept) < 0:
        raise InputError("offset and by_concept must be 0 or more.")


def _read(
    searcher: Searcher, queries: Mapping[str, Document], lang: str | None
) -> tuple[list[str], list[str]]:
    """Each query's text and language."""
    texts = [full_text(query.title, query.text) for query in queries.values()]
    named = (query.lang or lang for query in queries.values())
    return texts, list(map(searcher.language, texts, named))


def _run(
    searcher: Searcher,
    queries: Mapping[str, Document],
    lang: str | None,
    k: int,
    *,
    plain: bool = False,
) -> Run:
    texts, languages = _read(searcher, queries, lang)
    id_of = searcher.snapshot.ids.__getitem__
    found = (
        tuple(map(Scored, map(id_of, documents.tolist()), scores.tolist()))
        for documents, scores in searcher.rank(texts, languages, k, plain=plain)
    )
    return Run(tuple(map(Ranking, found, queries, languages)))
