"""The Reconciliation Service API 0.2. Any origin may call it, so it says nothing of documents."""

from html import escape
from typing import Annotated, Any, NotRequired
from urllib.parse import quote, urlencode

from fastapi import Depends, Form, HTTPException, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, FailFast, TypeAdapter
from typing_extensions import TypedDict

from kosgraph.ontology.views import ConceptDetails, Found
from kosgraph.service.api.vocabulary import Vocabulary
from kosgraph.service.http.limits import MAX_K, MAX_LIST, Few, Language, Phrase, QueryText
from kosgraph.service.http.problems import as_bad_request
from kosgraph.service.http.routing import Kg, Router

BATCH_SIZE = MAX_LIST

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_TYPES = [{"id": f"{_SKOS}Concept", "name": "Concept"}]
_SUGGESTIONS_A_PAGE = 10
# Clients show a preview in a frame, which the service's other pages forbid.
_PREVIEW_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'self'"}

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

_CELLS = TypeAdapter[dict[str, Cell]](Annotated[dict[str, Cell], FailFast()])


async def _base_url(request: Request) -> str:
    return str(request.base_url)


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

    def with_id(url: str, key: str, **values: str) -> str:
        return f"{url}?{urlencode({**values, **shown, key: ''})}{{{{id}}}}"

    return {
        "versions": ["0.2"],
        "name": f"{name} ({lang})" if lang else name,
        "identifierSpace": service,
        "schemaSpace": _SKOS,
        "defaultTypes": _TYPES,
        "batchSize": BATCH_SIZE,
        "view": {"url": with_id(f"{base}concepts", "concept", vocab=name)},
        "preview": {"url": with_id(f"{service}/preview", "id"), "width": 420, "height": 180},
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
        cells = _CELLS.validate_json(queries)
    if len(cells) > BATCH_SIZE:
        raise HTTPException(413, f"A batch may have {BATCH_SIZE} queries. Send it in parts.")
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
def preview(kg: Kg, vocab: str, id: Phrase, lang: Shown = None) -> HTMLResponse:
    """A small page about a concept."""
    return HTMLResponse(_page(kg.vocabulary(vocab).show(id, lang=lang)), headers=_PREVIEW_POLICY)


def _candidates(vocabulary: Vocabulary, cells: dict[str, Cell], lang: str | None) -> Candidates:
    limits = [cell.limit or _SUGGESTIONS_A_PAGE for cell in cells.values()]
    # Two at least, since a label that two concepts share matches neither for certain.
    lists = vocabulary.find_all([c.query for c in cells.values()], lang=lang, k=max([2, *limits]))
    answers: Candidates = {}
    for key, limit, found in zip(cells, limits, lists, strict=True):
        certain = sum(one.exact for one in found) == 1
        answers[key] = {"result": [_candidate(one, certain) for one in found[:limit]]}
    return answers


def _candidate(found: Found, certain: bool) -> Candidate:
    return {
        **_entity(found),
        "type": _TYPES,
        "score": round(100 * found.score, 2),
        "match": certain and found.exact,
        "features": [{"id": "exact", "value": found.exact}],
    }


def _entity(found: Found) -> Entity:
    entity: Entity = {"id": found.uri, "name": found.label}
    if found.matched_lang and found.matched != found.label:
        entity["description"] = f"{found.matched} ({found.matched_lang})"
    return entity


def _page(concept: ConceptDetails) -> str:
    path = [step.label for path in concept.paths[:1] for step in path[:-1]]
    others = dict.fromkeys(one.text for one in concept.labels if one.kind != "hidden")
    others.pop(concept.label, None)

    def line(tag: str, texts: list[str], between: str = "") -> str:
        inner = between.join(f"<bdi>{escape(text)}</bdi>" for text in texts)
        return f'<{tag} dir="auto">{inner}</{tag}>' if texts else ""

    return (
        '<!doctype html><meta charset="utf-8">'
        f"<title>{escape(concept.label)}</title>"
        '<link rel="stylesheet" href="../../explorer/base.css"><body class="preview">'
        + line("small", path, " › ")
        + line("h2", [concept.label])
        + line("p", [note.text for note in concept.notes[:1]])
        + line("p", [*others], " · ")
        + line("small", [concept.uri])
    )
