"""Read one field of many documents. A name with full stops is a path into nested metadata."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kosgraph.arrays import batches
from kosgraph.errors import NotFoundError, listed
from kosgraph.graph.connection import Graph
from kosgraph.store.metadata import (
    JSON_FIELDS,
    META,
    METADATA_PROPERTIES,
    from_json_text,
    is_a_value,
    metadata_of,
)
from kosgraph.store.patterns import DOCUMENTS, DOCUMENTS_BY_ID
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.words import column_name

_DOCUMENTS_A_READ = 20_000

_VALUES = f"""
{DOCUMENTS_BY_ID} WHERE d[$key] IS NOT NULL
RETURN collect(d.id), collect(d[$key]), collect($key IN coalesce(d.{JSON_FIELDS}, []))
"""
_SOME_METADATA = f"{DOCUMENTS} WITH d LIMIT 1000 RETURN collect({METADATA_PROPERTIES})"


def property_of(field: str) -> str:
    name = column_name(field)
    return name if name == "title" else META + name


def holders(graph: Graph, path: str) -> list[tuple[str, str]]:
    """The database's properties that may hold this path, each with the rest of the path."""
    rests = ((key, _below(key, path)) for key in sorted(graph.property_keys()))
    return [(key, rest) for key, rest in rests if rest is not None]


def read_field(graph: Graph, corpus: str, path: str, ids: Sequence[str]) -> dict[str, list[Any]]:
    """The values at a property's name or at a path below it, by id. A list gives its members."""
    found: dict[str, list[Any]] = {}
    for key, rest in holders(graph, path):
        columns = graph.read(_VALUES, corpus=corpus, ids=ids, key=key)[0]
        for id_, value, is_json in zip(*columns, strict=True):
            if members := list(_members(from_json_text(value) if is_json else value, rest)):
                found.setdefault(id_, []).extend(members)
    return found


def field_values(graph: Graph, snapshot: Snapshot, field: str) -> dict[int, Any]:
    """A field's value, or the list of its several, by the position of each document with one."""
    found: dict[str, list[Any]] = {}
    for some in batches(snapshot.ids, _DOCUMENTS_A_READ):
        found |= read_field(graph, snapshot.corpus, property_of(field), some)
    if not found:
        raise no_such_field(graph, snapshot.corpus, field)
    held = ((at, found[id_]) for at, id_ in enumerate(snapshot.ids) if id_ in found)
    return {at: values[0] if len(values) == 1 else values for at, values in held}


def no_such_field(graph: Graph, corpus: str, field: str) -> NotFoundError:
    sample = (metadata_of(dict(pairs)) for pairs in graph.read(_SOME_METADATA, corpus=corpus)[0][0])
    known = {path for metadata in sample for path in paths_in(metadata)}
    nearest_first = sorted(known, key=lambda path: (path[:2] != column_name(field)[:2], path))
    return NotFoundError(
        f"No document of {corpus} has a field {field!r}. "
        f"Its metadata fields: {listed(nearest_first, 10) or 'none'}."
    )


def paths_in(value: Mapping[str, Any]) -> Iterator[str]:
    """The paths to the plain values in an object."""
    for name, inner in value.items():
        for member in _members(inner, ""):
            below = paths_in(member) if isinstance(member, dict) else [""]
            yield from (f"{name}.{path}" if path else name for path in below)


def _members(value: Any, path: str) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _members(item, path)
    elif not path:
        if is_a_value(value):
            yield value
    elif isinstance(value, dict):
        for name, inner in value.items():
            if (rest := _below(column_name(name), path)) is not None:
                yield from _members(inner, rest)


def _below(name: str, path: str) -> str | None:
    """The rest of a path that starts with this name. The name itself may contain full stops."""
    return path[len(name) + 1 :] if f"{path}.".startswith(f"{name}.") else None
