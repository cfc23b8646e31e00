"""How a document's metadata is stored: each field in a property `meta_NAME`.

A property holds a text, a number, a boolean, or a list of one of these. Any other value is stored
as its JSON text, and its property is listed in the document's `json_fields`.
"""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

META = "meta_"
JSON_FIELDS = "json_fields"
# What `metadata_of` needs of a document `d`, as pairs.
METADATA_PROPERTIES = f"""
[key IN keys(d) WHERE key STARTS WITH '{META}' OR key = '{JSON_FIELDS}' | [key, d[key]]]
"""


def as_properties(metadata: Mapping[str, Any]) -> dict[str, Any]:
    return {
        META + name: value if _fits_a_property(value) else json_text(value)
        for name, value in metadata.items()
    }


def json_fields(metadata: Mapping[str, Any]) -> list[str]:
    return sorted(META + name for name, value in metadata.items() if not _fits_a_property(value))


def metadata_of(node: Mapping[str, Any]) -> dict[str, Any]:
    """The metadata in a document's properties."""
    encoded = node.get(JSON_FIELDS) or ()
    return {
        key.removeprefix(META): from_json_text(node[key]) if key in encoded else node[key]
        for key in sorted(node)
        if key.startswith(META) and is_a_value(node[key])
    }


def is_a_value(value: Any) -> bool:
    """Cypher can write NaN and infinity, which JSON lacks."""
    return math.isfinite(value) if isinstance(value, float) else value is not None


def json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def from_json_text(stored: Any) -> Any:
    """A value that is no longer JSON, after an edit in Cypher, is returned as it is."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(stored, parse_constant=lambda _: None)
    return stored


def _fits_a_property(value: Any) -> bool:
    if isinstance(value, list):
        kinds = set(map(type, value))
        return len(kinds) == 1 and list not in kinds and all(map(_fits_a_property, value))
    return abs(value) < 2**63 if isinstance(value, int) else isinstance(value, str | float)
