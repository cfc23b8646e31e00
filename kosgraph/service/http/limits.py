"""What one request may ask for, as the types of its parameters. OpenAPI states them from here."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer
from pydantic_core import PydanticKnownError

from kosgraph.errors import InputError
from kosgraph.service.api.corpus import Corpus
from kosgraph.store.metadata import as_texts

MAX_BODY_BYTES = 10 * 2**20
MAX_TEXT = 1_000_000
MAX_QUERY = 10_000
MAX_PHRASE = 1000
MAX_K = 1000
MAX_OFFSET = 10_000
MAX_LIST = 100
MAX_BATCH = 1000
MAX_WINDOW = 50
MAX_RESULTS = 100_000
MAX_RESULTS_WITH_EVIDENCE = 2000
MAX_DOCUMENTS_LISTED = 20_000

T = TypeVar("T")

Text = Annotated[str, Field(max_length=MAX_TEXT)]
QueryText = Annotated[str, Field(max_length=MAX_QUERY)]
Phrase = Annotated[str, Field(max_length=MAX_PHRASE)]
Language = Annotated[str, Field(max_length=35, examples=["en"])]
K = Annotated[int, Field(ge=1, le=MAX_K)]
Few = Annotated[int, Field(ge=1, le=MAX_LIST)]
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET)]
Seed = Annotated[int, Field(ge=0, le=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
# As in Python, one text will do for a list of one.
Several = Annotated[
    list[T],
    Field(max_length=MAX_LIST),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]
Batch = Annotated[list[T], Field(min_length=1, max_length=MAX_BATCH)]


def at_most(entries: int) -> BeforeValidator:
    """Refuse a long mapping at once. pydantic would first list the faults of all its entries."""

    def check(given: object) -> object:
        if isinstance(given, dict) and len(given) > entries:
            lengths = {"max_length": entries, "actual_length": len(given)}
            raise PydanticKnownError("too_long", {"field_type": "Dictionary", **lengths})
        return given

    return BeforeValidator(check)


ById = Annotated[dict[Phrase, T], Field(min_length=1, max_length=MAX_BATCH), at_most(MAX_BATCH)]


def _by_field(conditions: list[str]) -> dict[str, list[str]]:
    pairs = [condition.split("=", 1) for condition in conditions]
    return {field: [value for name, value in pairs if name == field] for field, _ in pairs}


def _as_conditions(given: object) -> object:
    """A body may also have Python's form: fields with their values."""
    if not isinstance(given, dict):
        return given
    texts = ((field, as_texts(values)) for field, values in given.items())
    return [f"{field}={text}" for field, some in texts for text in some or [""]]


Where = Annotated[
    list[Annotated[Phrase, Field(pattern="^[^=]+=")]],
    Field(max_length=MAX_LIST, description="Metadata as FIELD=VALUE. A field may be repeated."),
    BeforeValidator(_as_conditions),
    PlainSerializer(_by_field),
]


class RequestModel(BaseModel):
    """Fields are named as the Python API's arguments. A misspelt one is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


def check_results(texts: int, k: int, evidence: bool) -> None:
    most = MAX_RESULTS_WITH_EVIDENCE if evidence else MAX_RESULTS
    if texts * k > most:
        raise InputError(
            f"{texts:,} texts with {k:,} results each are over the limit of {most:,} results"
            f"{' with evidence' * evidence}. Send fewer texts, or lower k."
        )


def check_listable(corpus: Corpus) -> None:
    """For answers that have a row for each document."""
    if (count := corpus.show().documents) > MAX_DOCUMENTS_LISTED:
        raise InputError(
            f"The corpus {corpus.name} has {count:,} documents, and one answer holds "
            f"{MAX_DOCUMENTS_LISTED:,}. Use the command line, which writes a file."
        )
