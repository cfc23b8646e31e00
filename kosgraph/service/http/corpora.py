"""Corpora: their documents, and search."""

from typing import Annotated, Literal

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field

from kosgraph.errors import InputError
from kosgraph.indexing.changes.corpus_report import CorpusChange
from kosgraph.queries.corpus_summary import CorpusDetails, CorpusSummary
from kosgraph.queries.search.evaluation import SearchEvaluation
from kosgraph.queries.search.results import Hits, Run
from kosgraph.records import Results
from kosgraph.service.http.limits import (
    MAX_LIST,
    Batch,
    ById,
    K,
    Language,
    Offset,
    Phrase,
    QueryText,
    RequestModel,
    Several,
    Text,
    Where,
    check_results,
)
from kosgraph.service.http.routing import REPORT, WRITE, Kg, Router
from kosgraph.store.documents import Document

router = Router(prefix="/api/corpora", tags=["Corpora and search"])

By = Literal["words", "angles"] | None
Metadata = bool | int | float | Text | list[Phrase] | None
MeasureName = Annotated[str, Field(pattern="^(nDCG|AP|RR|P|R|Success)@[1-9][0-9]{0,2}$")]
Grade = Annotated[int, Field(ge=0, le=100)]


class Content(BaseModel):
    """A document. As in a file, any other field is metadata."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Phrase, Metadata]

    text: Text = ""
    title: Text = ""
    lang: Language | None = None
    subjects: Annotated[Several[Phrase], Field(description="Concepts' URIs or labels.")] = []
    meta: dict[Phrase, Metadata] = {}
    metadata: dict[Phrase, Metadata] = {}


class NewDocument(Content):
    id: Phrase | int | None = None


class Addition(RequestModel):
    """The corpus remembers each `vocab` and `space`, and is indexed by them from now on."""

    documents: Batch[NewDocument]
    lang: Language | None = None
    vocab: Several[Phrase] = Field([])
    space: Several[Phrase] = Field([])


class Removal(RequestModel):
    ids: Batch[Phrase | int]


class Narrowing(RequestModel):
    k: K = 10
    by: By = None
    doc_lang: Several[Language] = Field([], description="Only documents in these languages.")
    where: Where = Field([])
    concept: Several[Phrase] = Field([], description="Only documents under each of these.")


class Page(Narrowing):
    offset: Offset = 0
    by_concept: int = Field(0, ge=0, le=MAX_LIST, description="Count hits for so many concepts.")


class Search(Page):
    text: QueryText = Field(examples=["gold prices"])
    lang: Language | None = Field(None, description="The query's; otherwise it is chosen.")


class Similar(Page):
    id: Phrase


class SearchBatch(Narrowing):
    queries: Batch[QueryText] | ById[QueryText]
    lang: Language | None = None
    evidence: bool = False


class JudgedQueries(RequestModel):
    """`qrels` has, for each query's id, the grade of each judged document."""

    queries: ById[QueryText]
    qrels: ById[ById[Grade]]
    lang: Language | None = None
    by: By = None
    measure: Several[MeasureName] = Field([])


@router.answer("GET", "")
def corpora(kg: Kg) -> Results[CorpusSummary]:
    """List the corpora."""
    return kg.corpora()


@router.answer("GET", "/{corpus}")
def corpus_details(kg: Kg, corpus: str) -> CorpusDetails:
    """What a corpus holds, in figures."""
    return kg.corpus(corpus).show()


@router.answer("GET", "/{corpus}/search")
def search(kg: Kg, corpus: str, asked: Annotated[Search, Query()]) -> Hits:
    """Search in any language. Each hit has its evidence."""
    return kg.corpus(corpus).search(**asked.model_dump())


@router.answer("POST", "/{corpus}/search-batch")
def search_batch(kg: Kg, corpus: str, asked: SearchBatch) -> Run:
    """Search for many queries: a list, or texts by id."""
    check_results(len(asked.queries), asked.k, asked.evidence)
    return kg.corpus(corpus).search_batch(**asked.model_dump())


@router.answer("GET", "/{corpus}/similar")
def similar(kg: Kg, corpus: str, asked: Annotated[Similar, Query()]) -> Hits:
    """Find more documents like one."""
    return kg.corpus(corpus).similar(**asked.model_dump())


@router.answer("POST", "/{corpus}/eval/search", REPORT)
def evaluate_search(kg: Kg, corpus: str, asked: JudgedQueries) -> SearchEvaluation:
    """Judge search on queries with known answers."""
    return kg.corpus(corpus).evaluate_search(**asked.model_dump())


@router.answer("GET", "/{corpus}/documents/{id:path}")
def document(kg: Kg, corpus: str, id: str) -> Document:
    """Read a document."""
    return kg.corpus(corpus).document(id)


@router.answer("POST", "/{corpus}/documents", WRITE)
def add_documents(kg: Kg, corpus: str, given: Addition) -> CorpusChange:
    """Add documents, or replace them by id. A new corpus is created. Needs the token."""
    return kg.corpus(corpus).add(**given.model_dump())


@router.answer("PUT", "/{corpus}/documents/{id:path}", WRITE)
def put_document(
    kg: Kg, corpus: str, id: Annotated[str, Path(pattern=r"\S")], given: Content
) -> CorpusChange:
    """Add or replace one document. Needs the token."""
    fields = {"id": id} | given.model_dump()
    if str(fields["id"]) != id:
        raise InputError("The body has another id than the path. Leave it out.")
    return kg.corpus(corpus).add([fields])


@router.answer("DELETE", "/{corpus}/documents/{id:path}", WRITE)
def remove_document(kg: Kg, corpus: str, id: str) -> CorpusChange:
    """Remove one document. Needs the token."""
    return kg.corpus(corpus).remove(id)


@router.answer("POST", "/{corpus}/remove", WRITE)
def remove_documents(kg: Kg, corpus: str, given: Removal) -> CorpusChange:
    """Remove documents. If one is unknown, none is removed. Needs the token."""
    return kg.corpus(corpus).remove(given.ids)
