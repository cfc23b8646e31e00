"""Annif's REST API, so that its clients work unchanged. Like Annif, it ignores unknown fields."""

from importlib.metadata import version
from typing import Annotated

from fastapi import Body, Depends, HTTPException, Query, Request
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from kosgraph.errors import InputError, listed
from kosgraph.progress import log
from kosgraph.service.api.connection import Connection
from kosgraph.service.http.annif_projects import (
    ProjectInfo,
    Vocab,
    all_projects,
    all_vocabularies,
    describe_vocabulary,
    find_project,
    project_names,
)
from kosgraph.service.http.limits import (
    MAX_BATCH,
    MAX_BODY_BYTES,
    MAX_K,
    Language,
    Phrase,
    Several,
    Share,
    Text,
    at_most,
)
from kosgraph.service.http.problems import as_bad_request
from kosgraph.service.http.routing import WRITE, Kg, Router
from kosgraph.text.languages import language_of, language_shares

MAX_DOCUMENTS = 32
MAX_CANDIDATE_LANGUAGES = 5

router = Router(prefix="/v1", tags=["Annif"])


class Cutoff(BaseModel):
    limit: int = Field(10, ge=0, lt=2**31, description=f"At most {MAX_K:,} are returned.")
    threshold: Share = 0.0
    language: Language | None = Field(None, description="The language of the labels.")


class SuggestForm(Cutoff):
    text: Text


class AnnifDocument(BaseModel):
    text: Text
    document_id: Phrase | None = None
    metadata: Annotated[dict[Phrase, Text], at_most(MAX_BATCH)] = {}


class AnnifBatch(BaseModel):
    documents: list[AnnifDocument] = Field(max_length=MAX_DOCUMENTS)


class Subject(BaseModel):
    uri: Phrase


class IndexedDocument(AnnifDocument):
    """As in Annif, one without a text or without a list of subjects is accepted and left out."""

    text: Text = ""
    subjects: Several[Subject] | None = None


class Detecting(BaseModel):
    text: Text
    languages: list[Language] = Field(min_length=1, max_length=MAX_CANDIDATE_LANGUAGES)


class AnnifSuggestion(TypedDict):
    uri: str
    label: str
    notation: str | None
    score: float


class AnnifSuggestions(TypedDict):
    results: list[AnnifSuggestion]


class DocumentSuggestions(AnnifSuggestions):
    document_id: str | None


class Detected(TypedDict):
    language: str | None
    score: float


async def _form(request: Request) -> SuggestForm:
    """Read here, because FastAPI takes an empty text for a missing one, and Annif does not."""
    if "json" in request.headers.get("content-type", ""):
        raise HTTPException(415, "Send the text as a form, or use suggest-batch for JSON.")
    fields = await request.form(max_files=0, max_part_size=MAX_BODY_BYTES)
    with as_bad_request("form"):
        return SuggestForm.model_validate(dict(fields))


_FORM = {"application/x-www-form-urlencoded": {"schema": SuggestForm.model_json_schema()}}


@router.answer("GET", "/")
def annif_info() -> dict[str, str]:
    """The service's title and version."""
    return {"title": "kosgraph, speaking the Annif REST API", "version": version("kosgraph")}


@router.answer("GET", "/vocabs")
def annif_vocabs(kg: Kg) -> dict[str, list[Vocab]]:
    """List the vocabularies."""
    return {"vocabs": [*map(describe_vocabulary, all_vocabularies(kg.graph, kg.graph.probe()))]}


@router.answer("GET", "/projects")
def annif_projects(kg: Kg) -> dict[str, list[ProjectInfo]]:
    """List the projects: `VOCAB-LANG` uses labels, and `VOCAB:CORPUS-LANG` a corpus too."""
    return {"projects": [project.describe() for project in all_projects(kg.graph)]}


@router.answer("GET", "/projects/{project_id}")
def annif_project(kg: Kg, project_id: str) -> ProjectInfo:
    """Describe a project."""
    return find_project(kg.graph, project_id).describe()


@router.answer("POST", "/projects/{project_id}/suggest", body=_FORM)
def annif_suggest(
    kg: Kg, project_id: str, asked: Annotated[SuggestForm, Depends(_form)]
) -> AnnifSuggestions:
    """Suggest subjects for a text."""
    return {"results": _suggest(kg, project_id, [asked.text], asked)[0]}


@router.answer("POST", "/projects/{project_id}/suggest-batch")
def annif_suggest_batch(
    kg: Kg, project_id: str, batch: AnnifBatch, cutoff: Annotated[Cutoff, Query()]
) -> list[DocumentSuggestions]:
    """Suggest subjects for up to 32 documents."""
    found = _suggest(kg, project_id, [document.text for document in batch.documents], cutoff)
    return [
        {"document_id": document.document_id, "results": results}
        for document, results in zip(batch.documents, found, strict=True)
    ]


@router.answer("POST", "/projects/{project_id}/learn", WRITE)
def annif_learn(
    kg: Kg, project_id: str, documents: Annotated[list[IndexedDocument], Body(max_length=MAX_BATCH)]
) -> None:
    """Add documents with their subjects to the project's corpus. Needs the token."""
    project = find_project(kg.graph, project_id)
    if not project.corpus:
        raise HTTPException(403, "This project has no corpus to learn in. Use VOCAB:CORPUS-LANG.")
    given = [one.model_dump() for one in documents if one.text.strip() and one.subjects is not None]
    if not given:
        return
    vocab = project.vocabulary.name
    change = kg.corpus(project.corpus).add(given, lang=project.language, vocab=vocab)
    if change.unknown_subjects:  # Annif's answer has no room for it
        log.warning(f"{vocab} lacks the subjects {listed(change.unknown_examples)}")


@router.answer("POST", "/detect-language")
def annif_detect_language(asked: Detecting) -> dict[str, list[Detected]]:
    """Each candidate language's share of a text. The rest goes to `null`."""
    shares = language_shares(asked.text)
    found: dict[str | None, float] = {
        language: round(shares.get(language, 0.0), 2)
        for language in map(language_of, asked.languages)
    }
    found[None] = round(max(1 - sum(found.values()), 0), 2)
    ranked = sorted(found.items(), key=lambda pair: -pair[1])
    return {"results": [{"language": language, "score": score} for language, score in ranked]}


def _suggest(
    kg: Connection, project_id: str, texts: list[str], cutoff: Cutoff
) -> list[list[AnnifSuggestion]]:
    vocab, corpus, language = project_names(kg.graph, project_id)
    if cutoff.language and (wanted := language_of(cutoff.language)) != language:
        offered = find_project(kg.graph, project_id).vocabulary.languages
        if wanted not in offered:
            raise InputError(f"{vocab} has no labels in {wanted!r}, only in {listed(offered, 10)}.")
    if not (cutoff.limit and texts):
        find_project(kg.graph, project_id)  # an unknown project is still an error
        return [[] for _ in texts]
    batch = kg.suggester(vocab, corpus).suggest_batch(
        texts,
        lang=language,
        k=min(cutoff.limit, MAX_K),
        threshold=cutoff.threshold,
        label_lang=cutoff.language,
        evidence=False,
    )
    return [
        [{"uri": s.uri, "label": s.label, "notation": s.notation, "score": s.score} for s in found]
        for found in batch
    ]
