"""The methods of a corpus that search for many queries at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Unpack

from kosgraph.arrays import several
from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.queries import Queries, read_queries
from kosgraph.queries.search.options import SearchOptions
from kosgraph.queries.search.results import Ranking, Run, Scored
from kosgraph.queries.search.signals import SignalName
from kosgraph.service.api.search import SearchQuestions
from kosgraph.store.documents import Document, full_text

if TYPE_CHECKING:
    from kosgraph.queries.search.evaluation import Judgements, SearchEvaluation
    from kosgraph.queries.search.searcher import Searcher


class SearchBatches(SearchQuestions):
    """Adds batches of queries, and their evaluation, to the search methods of `Corpus`."""

    @in_bulk()
    def search_batch(
        self,
        queries: Queries,
        *,
        lang: str | None = None,
        k: int = 10,
        evidence: bool = False,
        passages: int = 0,
        encoding: str | None = None,
        **options: Unpack[SearchOptions],
    ) -> Run:
        """Search for many queries at once. The scores are the same as those of `search`.

        Args:
            queries: A file of queries, a mapping from ids to texts, or a list of texts.
            lang: The language of the queries that do not state one. By default, it is detected.
            k: The maximum number of hits for each query.
            evidence: Return complete `Hit` objects instead of only ids and scores. This is as slow
                as searching for each query separately.
            passages: The number of best passages for each hit. It implies `evidence`.
            encoding: The text encoding of the file, if it is not UTF-8.
            **options: The options of `search` that filter and score; see `SearchOptions`.

        Example:
            run = kg.corpus("demo").search_batch({"q1": "wheat harvest", "q2": "Goldpreis"}, k=5)
            for ranking in run:
                print(ranking.id, [hit.id for hit in ranking])
        """
        from kosgraph.queries.search.paging import Paging

        paging = Paging(k, passages=passages)
        by_id = read_queries(queries, encoding)
        searcher = self._searcher(**options)
        if not (evidence or passages):
            return _run(searcher, by_id, lang, k)
        texts, languages = _texts_and_languages(searcher, by_id, lang)
        pages = map(searcher.search, texts, languages, repeat(paging))
        return Run(tuple(map(Ranking, (hits.results for hits in pages), by_id, languages)))

    def evaluate_search(
        self,
        queries: Queries,
        qrels: FilePath | Judgements,
        *,
        lang: str | None = None,
        by: SignalName | None = None,
        measure: str | Sequence[str] = (),
        encoding: str | None = None,
    ) -> SearchEvaluation:
        """Evaluate search against relevance judgements, and compare it with plain BM25.

        Args:
            queries: A file of queries, a mapping from ids to texts, or a list of texts.
            qrels: A file of judgements in TREC or BEIR format, or a mapping of the form
                `{query id: {document id: grade}}`.
            lang: The language of the queries that do not state one. By default, it is detected.
            by: Use only one signal, `"words"` or `"angles"`. By default, all are combined.
            measure: One or more measures in the notation of ir-measures, such as `P(rel=2)@5`.
                The default is nDCG@10, RR@10, P@1 and R@100.
            encoding: The text encoding of the files, if it is not UTF-8.

        Raises:
            InputError: A measure is unknown, or no query has a judgement.

        Example:
            queries, qrels = {"q1": "precio del oro"}, {"q1": {"en-01": 1}}
            report = kg.corpus("demo").evaluate_search(queries, qrels)
            print(report[0].measure, report[0].score)
        """
        from kosgraph.queries.search import evaluation
        from kosgraph.queries.search.measures import parse_measure

        measures = [parse_measure(name) for name in several(measure) or evaluation.MEASURES]
        by_id = read_queries(queries, encoding)
        grades = qrels if isinstance(qrels, Mapping) else read_judgements(qrels, encoding)
        judged = {id_: query for id_, query in by_id.items() if id_ in grades}
        if not judged:
            raise InputError(
                f"No query has a judgement. The query ids are {listed(list(by_id), 3)}, but the "
                f"judgements are for {listed(list(grades), 3)}. Use the same ids in both."
            )
        searcher, depth = self._searcher(by=by), max(one.depth for one in measures)
        runs = (_run(searcher, judged, lang, depth, baseline=plain) for plain in (False, True))
        found = evaluation.figures(measures, grades, *runs)
        return evaluation.SearchEvaluation(found, len(judged), len(by_id) - len(judged))


def _texts_and_languages(
    searcher: Searcher, queries: Mapping[str, Document], lang: str | None
) -> tuple[list[str], list[str]]:
    texts = [full_text(query.title, query.text) for query in queries.values()]
    given = (query.lang or lang for query in queries.values())
    return texts, list(map(searcher.language, texts, given))


def _run(
    searcher: Searcher,
    queries: Mapping[str, Document],
    lang: str | None,
    k: int,
    *,
    baseline: bool = False,
) -> Run:
    texts, languages = _texts_and_languages(searcher, queries, lang)
    id_of = searcher.snapshot.ids.__getitem__
    found = (
        tuple(map(Scored, map(id_of, documents.tolist()), scores.tolist()))
        for documents, scores in searcher.rank(texts, languages, k, baseline=baseline)
    )
    return Run(tuple(map(Ranking, found, queries, languages)))
