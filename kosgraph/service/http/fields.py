"""The types of request fields. They carry the limits and descriptions that OpenAPI shows."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import PydanticKnownError

from kosgraph.queries.metadata.conditions import conditions
from kosgraph.service.http import limits

T = TypeVar("T")


class RequestModel(BaseModel):
    """Fields have the names of the Python API's arguments. An unknown field is an error."""

    model_config = ConfigDict(extra="forbid")


def one_of(choices: tuple[str, ...]) -> str:
    """List the choices in OpenAPI, with the first as the default. The Python API checks them."""
    return Field(choices[0], max_length=20, json_schema_extra={"enum": [*choices]})


def at_most(entries: int) -> BeforeValidator:
    """Reject a long mapping immediately. pydantic would first validate all of its entries."""

    def check(given: object) -> object:
        if isinstance(given, dict) and len(given) > entries:
            lengths = {"max_length": entries, "actual_length": len(given)}
            raise PydanticKnownError("too_long", {"field_type": "Dictionary", **lengths})
        return given

    return BeforeValidator(check)


def _bounded(where: list[str] | dict[str, Any]) -> list[str] | dict[str, Any]:
    values = [value for one in conditions(where) for value in one.values]
    if len(values) > limits.MAX_LIST or any(len(str(one)) > limits.MAX_PHRASE for one in values):
        raise ValueError(f"give up to {limits.MAX_LIST} values of {limits.MAX_PHRASE:,} characters")
    return where


Text = Annotated[str, Field(max_length=limits.MAX_TEXT)]
QueryText = Annotated[str, Field(max_length=limits.MAX_QUERY)]
Phrase = Annotated[str, Field(max_length=limits.MAX_PHRASE)]
Language = Annotated[str, Field(max_length=35, examples=["en"])]
LabelLanguage = Annotated[Language | None, Field(description="The language of the labels.")]
TextLanguage = Annotated[Language | None, Field(description="The language. Detected by default.")]
K = Annotated[int, Field(ge=1, le=limits.MAX_K, description="How many results to return.")]
Count = Annotated[int, Field(ge=1, le=limits.MAX_LIST)]
Seed = Annotated[int, Field(ge=0, le=2**31, description="The same seed gives the same result.")]
Share = Annotated[float, Field(ge=0, le=1)]
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
# As in the Python API, a single string is accepted as a list with one item.
Several = Annotated[
    list[T],
    Field(max_length=limits.MAX_LIST),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]
Phrases = Several[Phrase]
_BATCH_SIZE = Field(min_length=1, max_length=limits.MAX_BATCH)
Batch = Annotated[list[T], _BATCH_SIZE]
ById = Annotated[dict[Phrase, T], _BATCH_SIZE, at_most(limits.MAX_BATCH)]
Texts = Annotated[Batch[Text] | ById[Text], Field(description="A list, or a mapping from ids.")]
Where = Annotated[
    list[Annotated[Phrase, Field(pattern="^[^=]+[=<>]")]],
    Field(max_length=limits.MAX_LIST, description="Filters such as `topic=metals` or `views>100`."),
]
# A JSON body may also use the Python API's mapping from fields to values.
JsonWhere = Annotated[Where | dict[Phrase, Any], at_most(limits.MAX_LIST), AfterValidator(_bounded)]
