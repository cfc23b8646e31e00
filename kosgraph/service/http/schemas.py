"""Describe a `Record`'s JSON as a pydantic model. It is used for OpenAPI, never to validate."""

import re
from collections.abc import Mapping
from dataclasses import fields
from functools import cache, reduce
from inspect import cleandoc
from operator import or_
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import Field, create_model

from kosgraph.arrays import Floats
from kosgraph.queries.search.evidence import Evidence
from kosgraph.queries.subjects.suggestions import Suggestions
from kosgraph.records import Record

_NOT_IN_JSON = {(Suggestions, "text"), (Evidence, "others")}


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
    hints = get_type_hints(record)
    summary, descriptions = _documentation(record)
    shown: dict[str, Any] = {
        one.name: (json_type(hints[one.name], item), Field(description=descriptions.get(one.name)))
        for one in fields(record)
        if (record, one.name) not in _NOT_IN_JSON
    }
    return create_model(name, __doc__=summary, __module__=record.__module__, **shown)


def _documentation(record: Any) -> tuple[str, dict[str, str]]:
    """Return a docstring's text before its sections, and the descriptions of its attributes."""
    # A dataclass without a docstring gets its signature as one.
    text = "" if record.__doc__.startswith(f"{record.__name__}(") else cleandoc(record.__doc__)
    entries = re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", text, re.MULTILINE)
    return re.split(r"\n\n\w+:\n", text)[0], {key: " ".join(s.split()) for key, s in entries}
