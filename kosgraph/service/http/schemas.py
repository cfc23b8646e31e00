"""A Record's JSON as a pydantic model, for OpenAPI alone: answers are never validated by it."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import create_model

from kosgraph.arrays import Floats
from kosgraph.queries.angles.evidence import AngleEvidence
from kosgraph.queries.subjects.suggestions import Suggestions
from kosgraph.records import Record

# Search imports it for type checkers only, to start faster.
_LATE_IMPORTS = {"AngleEvidence": AngleEvidence}
_NOT_IN_JSON = {(Suggestions, "text")}


def json_type(hint: Any, item: Any = None) -> Any:
    """`item` stands for the type variable of `Results`."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if isinstance(hint, TypeVar):
        return json_type(item)
    if hint == Floats:
        return list[list[float]]
    if Record in getattr(origin, "__mro__", ()):
        return _model(origin, arguments[0] if arguments else None)
    if origin in (Union, UnionType):
        return reduce(or_, (json_type(one, item) for one in arguments))
    if origin is tuple:
        return list.__class_getitem__(json_type(arguments[0], item))
    if origin in (dict, Mapping):
        return dict.__class_getitem__((str, json_type(arguments[1], item)))
    return hint


@cache
def _model(record: Any, item: Any) -> Any:
    name = f"{item.__name__}{record.__name__}" if item else record.__name__
    for base in getattr(record, "__orig_bases__", ()):
        item = item or get_args(base)[0]
    hints = get_type_hints(record, localns=_LATE_IMPORTS)
    shown: dict[str, Any] = {
        field.name: (json_type(hints[field.name], item), ...)
        for field in fields(record)
        if (record, field.name) not in _NOT_IN_JSON
    }
    # A dataclass without a docstring is given its signature as one.
    about = None if str(record.__doc__).startswith(f"{record.__name__}(") else record.__doc__
    return create_model(name, __doc__=about, __module__=record.__module__, **shown)
