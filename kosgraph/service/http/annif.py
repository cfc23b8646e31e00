"""Annif's REST API, so that its clients work unchanged. Like Annif, it ignores unknown fields."""

from importlib.metadata import version
from typing import Annotated

from fastapi import Body, Depends, HTTPException, Query, Request
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from kosgraph.errors import InputError, listed
from kosgraph.progress import log
from kosgraph.service.api.connection import Connection
from kosgraph.service.http import annif_projects as projects, fields, limits
from kosgraph.service.http.concurrency import WRITE
from kosgraph.service.http.problems import as_bad_request
from kosgraph.service.http.routing import Kg, Router
from kosgraph.text.languages import language_of, language_shares, primary

MAX_DOCUMENTS = 32
MAX_CANDIDATE_LANGUAGES = 5

router = Router(prefix="/v1", tags=["Annif"])


class AnnifSuggestOptions(BaseModel):
    limit: int = Field(10, ge=0, lt=2**31, description=f"At most {limits.MAX_K:,} are returned.")
    threshold: fields.Share = 0.0
    language: fields.LabelLanguage = None


class AnnifSuggestRequest(AnnifSuggestOptions):
    text: fields.Text


class AnnifDocument(BaseModel):
    text: fields.Text
    document_id: fields.Phrase | None = None
    metadata: Annotated[dict[fields.Phrase, fields.Text], fields.at_most(limits.MAX_BATCH)] = {}


class AnnifBatchRequest(BaseModel):
    documents: list[AnnifDocument] = Field(max_length=MAX_DOCUMENTS)


class AnnifSubject(BaseModel):
    uri: fields.Phrase


class AnnifTrainingDocument(AnnifDocument):
    """A document with its subjects. As in Annif, it is skipped if it lacks text or subjects."""

    text: fields.Text = ""
    subjects: fields.Several[AnnifSubject] | None = None


class DetectLanguageRequest(BaseModel):
    text: fields.Text
    languages: list[fields.Language] = Field(min_length=1, max_length=MAX_CANDIDATE_LANGUAGES)


class AnnifSuggestion(TypedDict):
    uri: str
    label: str
    notation: str | None
    score: float


class AnnifSuggestions(TypedDict):
    results: list[AnnifSuggestion]


class DocumentSuggestions(AnnifSuggestions):
    document_id: str | None


class LanguageScore(TypedDict):
    language: str | None
    score: float


async def _form(request: Request) -> AnnifSuggestRequest:
    """Parse the form here, because FastAPI treats an empty text as missing, unlike Annif."""
    if "json" in request.headers.get("content-type", ""):
        raise HTTPException(415, "Send the text as a form, or use suggest-batch for JSON.")
    form = await request.form(max_files=0, max_part_size=limits.MAX_BODY_BYTES)
    with as_bad_request("form"):
        return AnnifSuggestRequest.model_validate(dict(form))


_FORM = {"application/x-www-form-urlencoded": {"schema": AnnifSuggestRequest.model_json_schema()}}


@router.answer("GET", "/")
def annif_info() -> dict[str, str]:
    """Get the service's title and version."""
    return {"title": "kosgraph, speaking the Annif REST API", "version": version("kosgraph")}


@router.answer("GET", "/vocabs")
def annif_vocabs(kg: Kg) -> dict[str, list[projects.AnnifVocab]]:
    """List the vocabularies."""
    return {"vocabs": projects.describe_vocabularies(kg.graph)}


@router.answer("GET", "/projects")
def annif_projects(kg: Kg) -> dict[str, list[projects.AnnifProject]]:
    """List the projects: `VOCAB-LANG` uses labels; `VOCAB:CORPUS-LANG` also uses a corpus."""
    return {"projects": [project.describe() for project in projects.all_projects(kg.graph)]}


@router.answer("GET", "/projects/{project_id}")
def annif_project(kg: Kg, project_id: str) -> projects.AnnifProject:
    """Describe a project."""
    return projects.find_project(kg.graph, project_id).describe()


@router.answer("POST", "/projects/{project_id}/suggest", body=_FORM)
def annif_suggest(
    kg: Kg, project_id: str, params: Annotated[AnnifSuggestRequest, Depends(_form)]
) -> AnnifSuggestions:
    """Suggest subjects for a text."""
    return {"results": _suggest(kg, project_id, [params.text], params)[0]}


@router.answer("POST", "/projects/{project_id}/suggest-batch")
def annif_suggest_batch(
    kg: Kg,
    project_id: str,
    batch: AnnifBatchRequest,
    options: Annotated[AnnifSuggestOptions, Query()],
) -> list[DocumentSuggestions]:
    """Suggest subjects for up to 32 documents."""
    found = _suggest(kg, project_id, [document.text for document in batch.documents], options)
    return [
        {"document_id": document.document_id, "results": results}
        for document, results in zip(batch.documents, found, strict=True)
    ]


@router.answer("POST", "/projects/{project_id}/learn", WRITE)
def annif_learn(
    kg: Kg,
    project_id: str,
    documents: Annotated[list[AnnifTrainingDocument], Body(max_length=limits.MAX_BATCH)],
) -> None:
    """Add documents with their subjects to the project's corpus. Needs the token."""
    project = projects.find_project(kg.graph, project_id)
    if not project.corpus:
        raise HTTPException(403, "This project has no training corpus. Use VOCAB:CORPUS-LANG.")
    given = [one.model_dump() for one in documents if one.text.strip() and one.subjects is not None]
    if not given:
        return
    vocab = project.vocabulary.name
    change = kg.corpus(project.corpus).add(given, lang=project.language, vocab=vocab)
    if change.unknown_subjects:  # Annif's response has no field for these
        log.warning(f"{vocab} does not contain the subjects {listed(change.unknown_examples)}")


@router.answer("POST", "/detect-language")
def annif_detect_language(params: DetectLanguageRequest) -> dict[str, list[LanguageScore]]:
    """Get each candidate language's share of a text. Other languages are reported as `null`."""
    shares = language_shares(params.text)
    asked = {language_of(tag): tag for tag in params.languages}
    found: dict[str | None, float] = {
        tag: round(shares.get(language, 0.0), 2) for language, tag in asked.items()
    }
    found[None] = round(max(1 - sum(found.values()), 0), 2)
    ranked = sorted(found.items(), key=lambda pair: -pair[1])
    return {"results": [{"language": language, "score": score} for language, score in ranked]}


def _suggest(
    kg: Connection, project_id: str, texts: list[str], options: AnnifSuggestOptions
) -> list[list[AnnifSuggestion]]:
    vocab, corpus, language = projects.project_names(kg.graph, project_id)
    if options.language and (wanted := language_of(options.language)) != primary(language):
        offered = projects.find_project(kg.graph, project_id).vocabulary.languages
        if wanted not in offered:
            raise InputError(f"{vocab} has no labels in {wanted!r}, only in {listed(offered, 10)}.")
    if not (options.limit and texts):
        projects.find_project(kg.graph, project_id)  # an unknown project is still an error
        return [[] for _ in texts]
    batch = kg.suggester(vocab, corpus).suggest_batch(
        texts,
        lang=language,
        k=min(options.limit, limits.MAX_K),
        threshold=options.threshold,
        label_lang=options.language,
        evidence=False,
    )
    return [
        [{"uri": s.uri, "label": s.label, "notation": s.notation, "score": s.score} for s in found]
        for found in batch
    ]
