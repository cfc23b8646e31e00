"""The search methods of a corpus. Search is imported on first use, so other commands start fast."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike

from kosgraph.arrays import several
from kosgraph.errors import InputError
from kosgraph.loaders.formats.embeddings import read_vector
from kosgraph.queries.metadata.conditions import Where
from kosgraph.queries.search.options import PageOptions, SearchOptions
from kosgraph.queries.search.results import Hits
from kosgraph.queries.search.signals import SignalName
from kosgraph.service.api.handle import Handle
from kosgraph.text.words import words

if TYPE_CHECKING:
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
