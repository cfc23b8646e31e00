"""Endpoints for corpora, their documents, and search."""

from typing import Annotated, Any

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field

from kosgraph.errors import InputError
from kosgraph.indexing.changes.corpus_report import CorpusChange
from kosgraph.loaders.formats.embeddings import MAX_DIMENSIONS
from kosgraph.queries.corpus_summary import CorpusDetails, CorpusSummary
from kosgraph.queries.document_details import DocumentDetails
from kosgraph.queries.search.evaluation import SearchEvaluation
from kosgraph.queries.search.results import Hits, Run
from kosgraph.queries.search.signals import SignalName
from kosgraph.records import Results
from kosgraph.service.http import fields, limits
from kosgraph.service.http.concurrency import REPORT, WRITE
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router
from kosgraph.store.documents import Document

router = Router(prefix="/api/corpora", tags=["Corpora and search"])

By = Annotated[SignalName | None, Field(description="Use only this ranking.")]
Metadata = bool | int | float | fields.Text | list[Any] | dict[str, Any] | None
MeasureName = Annotated[str, Field(pattern="^(nDCG|AP|RR|P|R|Success)@[1-9][0-9]{0,2}$")]
MissingOk = Annotated[bool, Field(description="Ignore ids that the corpus does not have.")]
Vector = Annotated[list[float], Field(max_length=MAX_DIMENSIONS)]
Grade = Annotated[int, Field(ge=0, le=100)]


class DocumentRequest(BaseModel):
    """A document. Any other field is stored as metadata."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[fields.Phrase, Metadata]

    text: fields.Text = ""
    title: fields.Text = ""
    lang: fields.Language | None = None
    subjects: fields.Phrases = Field([], description="The URIs or labels of concepts.")
    meta: dict[fields.Phrase, Metadata] = {}
    metadata: dict[fields.Phrase, Metadata] = {}


class InputDocument(DocumentRequest):
    """A document with an optional id. Any other field is stored as metadata."""

    id: fields.Phrase | int | None = None


class AddDocumentsRequest(RequestModel):
    """Documents to add. The corpus stays indexed by each `vocab`, `space` and `dictionary`."""

    documents: fields.Batch[InputDocument]
    lang: fields.Language | None = None
    vocab: fields.Phrases = Field([])
    space: fields.Phrases = Field([])
    embedding: fields.Phrase | None = Field(None, description="The field with each vector.")
    dictionary: fields.Phrases = Field([])


class RemoveDocumentsRequest(RequestModel):
    ids: fields.Batch[fields.Phrase | int]
    missing_ok: MissingOk = False


class RemoveDocumentRequest(RequestModel):
    missing_ok: MissingOk = False


class UpdateDocumentRequest(RequestModel):
    """The fields to set. null removes a field, and the other fields stay."""

    metadata: fields.ById[Metadata]


class RankingRequest(RequestModel):
    k: fields.K = 10
    by: By = None
    doc_lang: fields.Several[fields.Language] = Field([], description="Filter by language.")
    where: fields.Where = Field([])
    concept: fields.Phrases = Field([], description="Only documents under all these concepts.")
    exact: bool = Field(False, description="Do not correct typos or guess translations.")
    passages: int = Field(0, ge=0, le=limits.MAX_PASSAGES, description="Best passages of a hit.")


class PagedRequest(RankingRequest):
    offset: int = Field(0, ge=0, le=limits.MAX_OFFSET, description="How many hits to skip.")
    sort: fields.Phrases = Field([], description="Order by `FIELD` or `FIELD:desc`.")
    facet: fields.Phrases = Field([], description="The fields whose values to count in all hits.")
    facet_limit: fields.K = limits.MAX_K
    by_concept: int = Field(0, ge=0, le=limits.MAX_LIST, description="How many concept facets.")


class TypedQueryRequest(RequestModel):
    lang: fields.TextLanguage = None
    operators: bool = Field(False, description='Read `"a phrase"`, `+word` and `-word`.')
    prefix: bool = Field(False, description="Complete the last word.")


class SearchRequest(TypedQueryRequest, PagedRequest):
    text: fields.QueryText | None = Field(
        None, examples=["gold prices"], description="The query. With none, documents are listed."
    )


class PostedSearchRequest(SearchRequest):
    vector: Vector | None = Field(None, description="The query's embedding, with or without text.")
    where: fields.JsonWhere = Field([])  # type: ignore[assignment]


class SimilarRequest(PagedRequest):
    id: fields.Phrase = Field(description="The id of the document to compare with.")


class SearchBatchRequest(TypedQueryRequest, RankingRequest):
    queries: fields.Batch[fields.QueryText] | fields.ById[fields.QueryText]
    where: fields.JsonWhere = Field([])  # type: ignore[assignment]
    evidence: bool = Field(False, description="Explain why each hit matches.")


class EvaluateSearchRequest(RequestModel):
    """Queries by id. `qrels` maps each query id to the relevance grade of each judged document."""

    queries: fields.ById[fields.QueryText]
    qrels: fields.ById[fields.ById[Grade]]
    lang: fields.Language | None = None
    by: By = None
    measure: fields.Several[MeasureName] = Field([])


@router.answer("GET", "")
def corpora(kg: Kg) -> Results[CorpusSummary]:
    """List the corpora."""
    return kg.corpora()


@router.answer("GET", "/{corpus}")
def corpus_details(kg: Kg, corpus: str) -> CorpusDetails:
    """Get the statistics of a corpus."""
    return kg.corpus(corpus).show()


@router.answer("GET", "/{corpus}/search")
def search(kg: Kg, corpus: str, params: Annotated[SearchRequest, Query()]) -> Hits:
    """Search in any language. Each hit includes the evidence for its match."""
    return kg.corpus(corpus).search(**params.model_dump())


@router.answer("POST", "/{corpus}/search")
def search_by_post(kg: Kg, corpus: str, params: PostedSearchRequest) -> Hits:
    """The same search with a JSON body, which may have a `vector`, and `where` as a mapping."""
    return kg.corpus(corpus).search(**params.model_dump())


@router.answer("POST", "/{corpus}/search-batch")
def search_batch(kg: Kg, corpus: str, params: SearchBatchRequest) -> Run:
    """Run several queries, given as a list or as a mapping from ids to texts."""
    limits.check_results(len(params.queries), params.k, params.evidence or params.passages > 0)
    return kg.corpus(corpus).search_batch(**params.model_dump())


@router.answer("GET", "/{corpus}/similar")
def similar(kg: Kg, corpus: str, params: Annotated[SimilarRequest, Query()]) -> Hits:
    """Find documents that are similar to a stored document."""
    return kg.corpus(corpus).similar(**params.model_dump())


@router.answer("POST", "/{corpus}/eval/search", REPORT)
def evaluate_search(kg: Kg, corpus: str, params: EvaluateSearchRequest) -> SearchEvaluation:
    """Evaluate search against relevance judgements."""
    return kg.corpus(corpus).evaluate_search(**params.model_dump())


@router.answer("GET", "/{corpus}/documents/{id:path}")
def document(kg: Kg, corpus: str, id: str) -> Document:
    """Get a document."""
    return kg.corpus(corpus).document(id)


@router.answer("GET", "/{corpus}/mentions/{id:path}")
def document_details(kg: Kg, corpus: str, id: str) -> DocumentDetails:
    """Get a document with the words and offsets of its mentions."""
    return kg.corpus(corpus).show(id)


@router.answer("POST", "/{corpus}/documents", WRITE)
def add_documents(kg: Kg, corpus: str, params: AddDocumentsRequest) -> CorpusChange:
    """Add documents, or replace them by id. Creates a missing corpus. Needs the token."""
    return kg.corpus(corpus).add(**params.model_dump())


@router.answer("PUT", "/{corpus}/documents/{id:path}", WRITE)
def put_document(
    kg: Kg, corpus: str, id: Annotated[str, Path(pattern=r"\S")], params: DocumentRequest
) -> CorpusChange:
    """Add or replace one document. Needs the token."""
    values = {"id": id} | params.model_dump()
    if str(values["id"]) != id:
        raise InputError("The id in the body differs from the id in the path. Remove it.")
    return kg.corpus(corpus).add([values])


@router.answer("PATCH", "/{corpus}/documents/{id:path}", WRITE)
def update_document(kg: Kg, corpus: str, id: str, params: UpdateDocumentRequest) -> CorpusChange:
    """Change a document's metadata, without indexing its text again. Needs the token."""
    return kg.corpus(corpus).update(id, **params.model_dump())


@router.answer("DELETE", "/{corpus}/documents/{id:path}", WRITE)
def remove_document(
    kg: Kg, corpus: str, id: str, params: Annotated[RemoveDocumentRequest, Query()]
) -> CorpusChange:
    """Remove one document. Needs the token."""
    return kg.corpus(corpus).remove(id, **params.model_dump())


@router.answer("POST", "/{corpus}/remove", WRITE)
def remove_documents(kg: Kg, corpus: str, params: RemoveDocumentsRequest) -> CorpusChange:
    """Remove documents. By default, none is removed if an id is unknown. Needs the token."""
    return kg.corpus(corpus).remove(**params.model_dump())
