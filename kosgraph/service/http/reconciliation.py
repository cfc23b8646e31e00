"""The Reconciliation Service API 0.2. Any origin may call it, so it never exposes documents."""

from typing import Annotated, Any, NotRequired
from urllib.parse import quote, urlencode

from fastapi import Form, HTTPException, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, TypeAdapter
from typing_extensions import TypedDict

from kosgraph.queries.browsing.results import FoundConcept
from kosgraph.service.api.vocabulary import Vocabulary
from kosgraph.service.http import fields, limits
from kosgraph.service.http.preview_page import escaped_name, preview_page
from kosgraph.service.http.problems import as_bad_request
from kosgraph.service.http.routing import Kg, Router

BATCH_SIZE = limits.MAX_LIST

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_TYPES = [{"id": f"{_SKOS}Concept", "name": "Concept"}]
_PAGE_SIZE = 10

router = Router(prefix="/reconcile", tags=["Reconciliation"])


class CellQuery(BaseModel):
    """One query. Every entity is a concept, so `type` and `properties` are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    query: fields.QueryText = ""
    limit: fields.Count | None = None


class Entity(TypedDict):
    id: str
    name: str
    description: NotRequired[str]


class EntityMatch(Entity):
    type: list[dict[str, str]]
    score: float
    match: bool
    features: list[dict[str, Any]]


Candidates = dict[str, dict[str, list[EntityMatch]]]

_RAW_QUERIES = TypeAdapter(dict[str, Any])
_QUERIES = TypeAdapter(dict[str, CellQuery])


@router.answer("GET", "/{vocab}")
def manifest(
    kg: Kg,
    http: HTTPConnection,
    vocab: str,
    queries: str | None = None,
    lang: fields.LabelLanguage = None,
) -> dict[str, Any]:
    """Get the service manifest. With `queries`, reconcile them as a POST request does."""
    if queries is not None:
        return reconcile(kg, vocab, queries, lang)
    base, name = http.base_url, kg.vocabulary(vocab).summary().name
    service = f"{base}reconcile/{quote(name)}"
    shown = {"lang": lang} if lang else {}
    escaped = escaped_name(name)
    id_last = urlencode({**shown, "id": ""}) + "{{id}}"
    preview_url = f"{base}reconcile/{escaped}/preview?{id_last}"
    suggest_path = f"/suggest/entity?{urlencode(shown)}".rstrip("?")
    return {
        "versions": ["0.2"],
        "name": f"{name} ({lang})" if lang else name,
        "identifierSpace": service,
        "schemaSpace": _SKOS,
        "defaultTypes": _TYPES,
        "batchSize": BATCH_SIZE,
        "view": {"url": f"{base}explorer/open-concept.html?vocab={escaped}&{id_last}"},
        "preview": {"url": preview_url, "width": 420, "height": 180},
        "suggest": {"entity": {"service_url": service, "service_path": suggest_path}},
    }


@router.answer("POST", "/{vocab}")
def reconcile(
    kg: Kg,
    vocab: str,
    queries: Annotated[str, Form(examples=['{"q0": {"query": "gold"}}'])],
    lang: fields.LabelLanguage = None,
) -> Candidates:
    """Match texts against labels of every language, notations and URIs."""
    with as_bad_request("queries"):
        given = _RAW_QUERIES.validate_json(queries)
        if len(given) > BATCH_SIZE:
            raise HTTPException(413, f"The batch exceeds {BATCH_SIZE} queries. Send it in parts.")
        cells = _QUERIES.validate_python(given)
    return _candidates(kg.vocabulary(vocab), cells, lang)


@router.answer("GET", "/{vocab}/suggest/entity")
def suggest_entity(
    kg: Kg,
    vocab: str,
    prefix: fields.Phrase = "",
    cursor: Annotated[int, Query(ge=0, le=limits.MAX_K)] = 0,
    lang: fields.LabelLanguage = None,
) -> dict[str, list[Entity]]:
    """Suggest concepts for a partly typed label."""
    found = kg.vocabulary(vocab).find(prefix, lang=lang, k=cursor + _PAGE_SIZE)
    return {"result": [*map(_entity, found[cursor:])]}


@router.get("/{vocab}/preview", response_class=HTMLResponse)
def preview(
    kg: Kg, request: Request, vocab: str, id: fields.Phrase, lang: fields.LabelLanguage = None
) -> HTMLResponse:
    """Get a small HTML page that describes a concept."""
    return preview_page(kg, vocab, id, request.scope["query_string"].decode("latin-1"), lang)


def _candidates(
    vocabulary: Vocabulary, cells: dict[str, CellQuery], lang: str | None
) -> Candidates:
    sizes = [cell.limit or _PAGE_SIZE for cell in cells.values()]
    # Find at least two, because a label that two concepts share is not a certain match.
    lists = vocabulary.find_all([c.query for c in cells.values()], lang=lang, k=max([2, *sizes]))
    answers: Candidates = {}
    for key, limit, found in zip(cells, sizes, lists, strict=True):
        certain = sum(one.exact for one in found) == 1
        answers[key] = {"result": [_candidate(one, certain) for one in found[:limit]]}
    return answers


def _candidate(found: FoundConcept, certain: bool) -> EntityMatch:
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
