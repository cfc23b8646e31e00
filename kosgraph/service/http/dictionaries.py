"""Endpoints for dictionaries."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from kosgraph.queries.dictionary_lookup import Lookup
from kosgraph.records import Results
from kosgraph.service.api.dictionary import DictionarySummary
from kosgraph.service.http import fields
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router

router = Router(prefix="/api/dictionaries", tags=["Dictionaries"])


class LookupRequest(RequestModel):
    word: fields.Phrase = Field(examples=["king"])
    lang: fields.Language | None = Field(None, description="The word's language. Default: any.")


@router.answer("GET", "")
def dictionaries(kg: Kg) -> Results[DictionarySummary]:
    """List the dictionaries."""
    return kg.dictionaries()


@router.answer("GET", "/{dictionary}/lookup")
def lookup(kg: Kg, dictionary: str, params: Annotated[LookupRequest, Query()]) -> Lookup:
    """Find a word's translations, or else phrases that contain it."""
    return kg.dictionary(dictionary).lookup(**params.model_dump())
