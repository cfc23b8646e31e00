"""The search methods of a corpus. Search is imported on first use, so other commands start fast."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike

from kosgraph.arrays import several
from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.embeddings import read_vector
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.queries import Queries, read_queries
from kosgraph.queries.metadata.conditions import Where
from kosgraph.queries.search.options import PageOptions, SearchOptions
from kosgraph.queries.search.results import Hits, Ranking, Run, Scored
from kosgraph.queries.search.signals import SignalName
from kosgraph.service.api.handle import Handle
from kosgraph.store.documents import Document, full_text
from kosgraph.text.words import words

if TYPE_CHECKING:
    from kosgraph.queries.search.evaluation import Judgements, SearchEvaluation
    from kosgraph.queries.search.paging import Paging
    from kosgraph.queries.search.searcher import Searcher


class SearchQuestions(Handle):
    """The search methods of `Corpus`."""

    def search(
        self,
        text: str | None = None,
        *,
        vector: ArrayLike | None = None,
        lang: str | None = None,
        k: int = 10,
        by: SignalName | None = None,
        offset: int = 0,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
        sort: str | Sequence[str] = (),
        facet: str | Sequence[str] = (),
        facet_limit: int = 1000,
        by_concept: int = 0,
        exact: bool = False,
        operators: bool = False,
        prefix: bool = False,
        passages: int = 0,
    ) -> Hits:
        """Find the documents that best match a query, in any language, with evidence.

        Args:
            text: The query, as plain text. With none, all that the filters leave are hits.
            vector: The query's embedding, if the corpus was loaded with `embedding`. With text,
                both rank. Alone, it ranks all documents by their cosine.
            lang: The language of the query. By default, it is detected.
            k: The maximum number of hits.
            by: Use only one signal, `"words"` or `"angles"`. By default, all are combined.
            offset: The number of hits to skip, for paging.
            doc_lang: Return only documents in this language, or in one of these languages.
            where: Return only documents whose metadata matches, such as
                `{"topic": ["food", "metals"], "views": ">100"}` or `["views>100"]`.
            concept: Return only documents that mention or are about this concept or a narrower
                one. If there are several concepts, a document must match all of them.
            sort: Order the hits by `FIELD` or `FIELD:desc`, or by several, instead of by score.
            facet: The metadata fields whose values to count over all hits.
            facet_limit: The maximum number of values for each of those fields.
            by_concept: The number of concept facets: concepts that are typical of the best hits,
                each with its number of hits.
            exact: Do not correct typos, and do not guess translations.
            operators: Read `"a phrase"`, `+word` and `-word` in the text.
            prefix: Complete the last word, unless a space or punctuation follows it.
            passages: The number of best passages to return for each hit.

        Raises:
            InputError: The query has only punctuation, a filter does not fit its field, or
                `by="angles"` and no space supports the query.
            NotFoundError: No document has a field that an option names.

        Example:
            hits = kg.corpus("demo").search("precio del oro", k=3, doc_lang="en")
            for hit in hits:
                print(hit.id, hit.score, hit.snippet.text)
        """
        paging = _paging(
            k,
            offset=offset,
            sort=sort,
            facet=facet,
            facet_limit=facet_limit,
            by_concept=by_concept,
            passages=passages,
        )
        if not isinstance(text, str | None) or (text and text.strip() and not words(text)):
            raise InputError("The query has no words. Give some text to search for.")
        searcher = self._searcher(
            by=by,
            doc_lang=doc_lang,
            where=where,
            concept=concept,
            exact=exact,
            operators=operators,
            prefix=prefix,
        )
        if vector is not None:
            numbers = read_vector(vector, "The query's vector")
            return searcher.search_vector(
                numbers, text if text and text.strip() else "", lang, paging
            )
        if not text or text.isspace():
            return searcher.listing(lang, paging)
        return searcher.search(text, searcher.language(text, lang), paging)

    def similar(self, id: str, *, k: int = 10, **options: Unpack[PageOptions]) -> Hits:
        """Find the documents that are most similar to a document, in any language.

        Args:
            id: The id of the document. The document itself is not returned.
            k: The maximum number of hits.
            **options: The other options of `search`, apart from those for reading a text.

        Raises:
            NotFoundError: The corpus has no document with this id.

        Example:
            hits = kg.corpus("demo").similar("en-01", k=3)
            print([hit.id for hit in hits])
        """
        given: dict[str, Any] = dict(options)
        ranking = {name: given.pop(name) for name in SearchOptions.__optional_keys__ & {*given}}
        paging = _paging(k, **given)
        return self._searcher(**ranking).similar(id, paging)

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
        paging = _paging(k, passages=passages)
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

    def _searcher(
        self,
        *,
        by: SignalName | None = None,
        doc_lang: str | Sequence[str] | None = None,
        where: Where | None = None,
        concept: str | Sequence[str] = (),
        **reading: bool,
    ) -> Searcher:
        from kosgraph.queries.search.filters import Filters
        from kosgraph.queries.search.searcher import Searcher

        filters = Filters(doc_lang, where, several(concept))
        return Searcher(self._graph, self.name, by, filters, **reading)


def _paging(
    k: int,
    *,
    sort: str | Sequence[str] | None = None,
    facet: str | Sequence[str] | None = None,
    **others: int,
) -> Paging:
    from kosgraph.queries.search.paging import Paging

    return Paging(k, sort=several(sort or ()), facet=several(facet or ()), **others)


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
