"""The Reconciliation Service API 0.2. Any origin may call it, so it says nothing of documents."""

from typing import Annotated, Any, NotRequired
from urllib.parse import quote, urlencode

from fastapi import Depends, Form, HTTPException, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, TypeAdapter
from typing_extensions import TypedDict

from kosgraph.queries.browsing.results import FoundConcept
from kosgraph.service.api.vocabulary import Vocabulary
from kosgraph.service.http.limits import MAX_K, MAX_LIST, Few, Language, Phrase, QueryText
from kosgraph.service.http.preview_page import escaped_name, preview_page
from kosgraph.service.http.problems import as_bad_request
from kosgraph.service.http.routing import Kg, Router

BATCH_SIZE = MAX_LIST

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_TYPES = [{"id": f"{_SKOS}Concept", "name": "Concept"}]
_SUGGESTIONS_A_PAGE = 10

router = Router(prefix="/reconcile", tags=["Reconciliation"])

Shown = Annotated[Language | None, Query(description="The language of the names shown.")]


class Cell(BaseModel):
    """One query. Every entity is a concept, so its `type` and `properties` decide nothing."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    query: QueryText = ""
    limit: Few | None = None


class Entity(TypedDict):
    id: str
    name: str
    description: NotRequired[str]


class Candidate(Entity):
    type: list[dict[str, str]]
    score: float
    match: bool
    features: list[dict[str, Any]]


Candidates = dict[str, dict[str, list[Candidate]]]

_QUERIES = TypeAdapter(dict[str, Any])
_CELLS = TypeAdapter(dict[str, Cell])


async def _base_url(request: Request) -> str:
    return str(request.base_url)


async def _raw_query(request: Request) -> str:
    return str(request.scope["query_string"], "latin-1")


RawQuery = Annotated[str, Depends(_raw_query)]


@router.answer("GET", "/{vocab}")
def manifest(
    kg: Kg,
    base: Annotated[str, Depends(_base_url)],
    vocab: str,
    queries: str | None = None,
    lang: Shown = None,
) -> dict[str, Any]:
    """The service manifest. With `queries`, the same as a POST."""
    if queries is not None:
        return reconcile(kg, vocab, queries, lang)
    name = kg.vocabulary(vocab).summary().name
    service = f"{base}reconcile/{quote(name)}"
    shown = {"lang": lang} if lang else {}

    escaped = escaped_name(name)
    id_last = urlencode({**shown, "id": ""}) + "{{id}}"
    return {
        "versions": ["0.2"],
        "name": f"{name} ({lang})" if lang else name,
        "identifierSpace": service,
        "schemaSpace": _SKOS,
        "defaultTypes": _TYPES,
        "batchSize": BATCH_SIZE,
        "view": {"url": f"{base}explorer/open-concept.html?vocab={escaped}&{id_last}"},
        "preview": {
            "url": f"{base}reconcile/{escaped}/preview?{id_last}",
            "width": 420,
            "height": 180,
        },
        "suggest": {
            "entity": {
                "service_url": service,
                "service_path": f"/suggest/entity?{urlencode(shown)}".rstrip("?"),
            }
        },
    }


@router.answer("POST", "/{vocab}")
def reconcile(
    kg: Kg,
    vocab: str,
    queries: Annotated[str, Form(examples=['{"q0": {"query": "gold"}}'])],
    lang: Shown = None,
) -> Candidates:
    """Match texts against labels of every language, notations and URIs."""
    with as_bad_request("queries"):
        given = _QUERIES.validate_json(queries)
        if len(given) > BATCH_SIZE:
            raise HTTPException(413, f"A batch may have {BATCH_SIZE} queries. Send it in parts.")
        cells = _CELLS.validate_python(given)
    return _candidates(kg.vocabulary(vocab), cells, lang)


@router.answer("GET", "/{vocab}/suggest/entity")
def suggest_entity(
    kg: Kg,
    vocab: str,
    prefix: Phrase = "",
    cursor: Annotated[int, Query(ge=0, le=MAX_K)] = 0,
    lang: Shown = None,
) -> dict[str, list[Entity]]:
    """Complete what a user has begun to type."""
    found = kg.vocabulary(vocab).find(prefix, lang=lang, k=cursor + _SUGGESTIONS_A_PAGE)
    return {"result": [*map(_entity, found[cursor:])]}


@router.get("/{vocab}/preview", response_class=HTMLResponse)
def preview(kg: Kg, query: RawQuery, vocab: str, id: Phrase, lang: Shown = None) -> HTMLResponse:
    """A small page about a concept."""
    return preview_page(kg, vocab, id, query, lang)


def _candidates(vocabulary: Vocabulary, cells: dict[str, Cell], lang: str | None) -> Candidates:
    limits = [cell.limit or _SUGGESTIONS_A_PAGE for cell in cells.values()]
    # Two at least, since a label that two concepts share matches neither for certain.
    lists = vocabulary.find_all([c.query for c in cells.values()], lang=lang, k=max([2, *limits]))
    answers: Candidates = {}
    for key, limit, found in zip(cells, limits, lists, strict=True):
        certain = sum(one.exact for one in found) == 1
        answers[key] = {"result": [_candidate(one, certain) for one in found[:limit]]}
    return answers


def _candidate(found: FoundConcept, certain: bool) -> Candidate:
    return {
        **_entity(found),
        "type": _TYPES,
        "score": round(100 * found.score, 2),
        "match": certain and found.exact,
        "features": [{"id": "exact", "value": found.exact}],
    }


def _entity(found: FoundConcept) -> Entity:
    entity: Entity = {"id": found.uri, "name": found.label}
    if found.matched_lang and found.matched != found.label:
        entity["description"] = f"{found.matched} ({found.matched_lang})"
    return entity
