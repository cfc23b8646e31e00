"""The tools for corpora. An agent reads each docstring as the tool's description."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kosgraph.errors import InputError
from kosgraph.queries.search.results import Hit, Hits
from kosgraph.records import shortened
from kosgraph.service.api.connection import Connection
from kosgraph.service.mcp.answers import (
    LINE,
    Answer,
    Limit,
    Name,
    answer,
    brief_metadata,
    brief_value,
    first,
)

_DOCUMENTS_FOR_FIELDS = 100
_FACET_VALUES = 20
_ALL_METADATA = 5000

CorpusName = Annotated[Name, Field(description="A name from list_corpora.")]
QueryLanguage = Annotated[
    Name | None, Field(description="The query's language, such as `de`. Default: detect it.")
]
# Agents often give one value where a list is asked for.
Names = Annotated[
    tuple[Name, ...],
    Field(max_length=10),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]
DocumentLanguages = Annotated[Names, Field(description="Only documents in these languages.")]
Conditions = Annotated[
    Names,
    Field(
        description="Metadata filters, such as `topic=food`, `year>=2020` or `status!=draft`. "
        "Repeat a field with = to allow several values. describe_corpus lists the fields."
    ),
]
Concepts = Annotated[
    Names,
    Field(description="Only documents under all these concepts, by label or URI, or below them."),
]


def list_corpora(kg: Connection) -> Answer:
    """List the collections of documents, each with its size and the vocabularies that index it."""
    found = [
        answer(name=one.name, documents=one.documents, vocabularies=one.vocabularies)
        for one in kg.corpora()
    ]
    return {"corpora": found}


def describe_corpus(kg: Connection, corpus: CorpusName) -> Answer:
    """Show a corpus's languages and vocabularies, and its metadata fields with an example of each.

    The fields are those of its first 100 documents. search can filter, sort and count by them.
    """
    details, sample = kg.corpus(corpus).show(), kg.corpus(corpus).search(k=_DOCUMENTS_FOR_FIELDS)
    examples = {name: value for hit in reversed(sample) for name, value in hit.metadata.items()}
    return answer(
        documents=details.documents,
        languages=details.languages,
        vocabularies=details.vocabularies,
        documents_with_subjects=details.documents_with_subjects,
        fields=brief_metadata(examples, _ALL_METADATA),
    )


def search(
    kg: Connection,
    corpus: CorpusName,
    text: Annotated[
        str,
        Field(max_length=10_000, description="The query. Empty, it lists what the filters leave."),
    ],
    k: Limit = 10,
    offset: Annotated[int, Field(ge=0, description="The number of hits to skip.")] = 0,
    lang: QueryLanguage = None,
    doc_lang: DocumentLanguages = (),
    where: Conditions = (),
    concept: Concepts = (),
    sort: Annotated[Names, Field(description="Order by `FIELD` or `FIELD:desc`.")] = (),
    facet: Annotated[Names, Field(description="Fields whose values to count in all hits.")] = (),
    operators: Annotated[
        bool, Field(description='Read "a phrase", +required and -excluded in the query.')
    ] = False,
) -> Answer:
    """Find documents by keywords or a question, in any language, with filters, sorting and counts.

    Each hit has an id, a title, a short snippet and metadata. `total` counts the hits on all pages,
    and `unmatched` has the words that nothing matches. Scores compare only within one query.
    For longer extracts use find_passages, and for a hit's whole text use read_document.
    """
    hits = kg.corpus(corpus).search(
        text,
        k=k,
        offset=offset,
        lang=lang,
        doc_lang=doc_lang,
        where=where,
        concept=concept,
        sort=sort,
        facet=facet,
        facet_limit=_FACET_VALUES,
        operators=operators,
    )
    facets = {
        field: [{"value": brief_value(one.value), "count": one.count} for one in counts]
        for field, counts in hits.facets.items()
    }
    found = [_hit(hit, snippet=hit.snippet.text) for hit in hits]
    return _page(hits, found) | answer(facets=facets)


def find_passages(
    kg: Connection,
    corpus: CorpusName,
    text: Annotated[
        str, Field(min_length=1, max_length=10_000, description="A question, or keywords.")
    ],
    k: Annotated[int, Field(ge=1, le=10, description="The most documents to return.")] = 5,
    passages: Annotated[int, Field(ge=1, le=3, description="The most for each document.")] = 2,
    lang: QueryLanguage = None,
    doc_lang: DocumentLanguages = (),
    where: Conditions = (),
    concept: Concepts = (),
) -> Answer:
    """Find the passages that best answer a question, in any language, to read or to quote.

    Returns the best documents, each with its best passages word for word. `start` and `end` are
    offsets in the document's text, so read_document can show what surrounds a passage.
    """
    hits = kg.corpus(corpus).search(
        text, k=k, passages=passages, lang=lang, doc_lang=doc_lang, where=where, concept=concept
    )
    found = [
        _hit(hit, passages=[answer(start=p.start, end=p.end, text=p.text) for p in hit.passages])
        for hit in hits
    ]
    return _page(hits, found)


def read_document(
    kg: Connection,
    corpus: CorpusName,
    id: Annotated[Name, Field(description="The id of a hit.")],
    start: Annotated[int, Field(ge=0, description="The offset of the first character.")] = 0,
    length: Annotated[int, Field(ge=1, le=20_000, description="The most characters.")] = 5000,
) -> Answer:
    """Read a document's text, with its subjects and metadata.

    A long text comes in parts. If the answer has `next_start`, pass it as `start` to continue.
    """
    document, end = kg.corpus(corpus).document(id), start + length
    if start > len(document.text):
        raise InputError(f"The text has only {len(document.text):,} characters. Lower `start`.")
    return answer(
        id=document.id,
        title=shortened(document.title, LINE),
        lang=document.lang,
        text=document.text[start:end],
        characters=len(document.text),
        next_start=end if end < len(document.text) else None,
        subjects=first([shortened(subject, LINE) for subject in document.subjects]),
        metadata=brief_metadata(document.meta, _ALL_METADATA),
    )


def _hit(hit: Hit, **extract: Any) -> Answer:
    title, metadata = shortened(hit.title, LINE), brief_metadata(hit.metadata)
    return answer(
        id=hit.id, title=title, lang=hit.lang, score=hit.score or None, **extract, metadata=metadata
    )


def _page(hits: Hits, found: list[Answer]) -> Answer:
    return answer(
        total=hits.total,
        query_lang=hits.lang if hits.query else None,
        corrections={one.word: one.to for one in hits.corrections[:10]},
        unmatched=first(hits.unmatched, 10),
        advice=hits.advice,
        hits=found,
    )


TOOLS = list_corpora, describe_corpus, search, find_passages, read_document
