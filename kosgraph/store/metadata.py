"""Read one metadata field of all of a corpus's documents."""

from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np

from kosgraph.arrays import Ints, Mask, position
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.store.document_rows import DocumentRows, document_rows
from kosgraph.store.documents import META
from kosgraph.store.patterns import DOCUMENTS, DOCUMENTS_BY_ID
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.words import column_name

_VALUES = "d[$key] IS NOT NULL RETURN collect(d.id), collect(d[$key])"
_OF_ALL = f"{DOCUMENTS} AND {_VALUES}"
_OF_SOME = f"{DOCUMENTS_BY_ID} WHERE {_VALUES}"
_SOME_FIELDS = f"""
{DOCUMENTS} WITH d LIMIT 1000
UNWIND keys(d) AS key WITH DISTINCT key WHERE key STARTS WITH $prefix
RETURN collect(substring(key, size($prefix)))
"""


def field_values(graph: Graph, snapshot: Snapshot, field: str) -> dict[int, Any]:
    """A field's value, or the title, by the position of each document that has one."""
    ids, values = graph.read(_OF_ALL, corpus=snapshot.corpus, key=_property(field))[0]
    if not ids:
        raise _no_such_field(graph, snapshot.corpus, field)
    places = (position(snapshot.ids, id_) for id_ in ids)
    return {at: value for at, value in zip(places, values, strict=True) if at is not None}


def having(graph: Graph, snapshot: Snapshot, field: str, wanted: Any) -> Mask:
    """Return a mask of the documents whose field has this value, or one of these values."""
    held = _hashed(graph, snapshot, field)
    fitting = np.flatnonzero(np.isin(held.rows, _hashes(as_texts(wanted))))
    mask = np.zeros(len(snapshot.ids), bool)
    mask[np.searchsorted(held.starts, fitting, side="right") - 1] = True
    return mask


def _hashed(graph: Graph, snapshot: Snapshot, field: str) -> DocumentRows:
    """Hash the field's values, so that they can be cached and patched as rows of numbers."""
    corpus, key = snapshot.corpus, _property(field)

    def compute(documents: Ints) -> tuple[Ints, Ints]:
        if key not in graph.property_keys():
            raise _no_such_field(graph, corpus, field)
        ids = [snapshot.ids[at] for at in documents.tolist()]
        values = dict(zip(*graph.read(_OF_SOME, corpus=corpus, ids=ids, key=key)[0], strict=True))
        texts = [as_texts(values.get(id_, ())) for id_ in ids]
        counts = np.array([len(some) for some in texts], np.int32)
        return counts, _hashes([text for some in texts for text in some])

    found = document_rows(graph, snapshot, Key("Corpus", corpus, f"field/{key}"), "", compute)
    if not len(found.rows):
        raise _no_such_field(graph, corpus, field)
    return found


def _hashes(texts: Sequence[str]) -> Ints:
    @cache
    def hashed(text: str) -> bytes:
        return blake2b(text.encode(errors="replace"), digest_size=8).digest()

    return np.frombuffer(b"".join(map(hashed, texts)), np.int64)


def as_texts(value: Any) -> list[str]:
    """Convert values to text, so that `year=1987` matches a JSON number and a CSV cell."""
    if isinstance(value, Mapping):
        raise InputError("`where` takes a value or a list of values for each field, not a mapping.")
    if isinstance(value, list | tuple | set | frozenset):
        return [text for item in value for text in as_texts(item)]
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return [text.removesuffix(".0")]


def _property(field: str) -> str:
    name = column_name(field)
    return name if name == "title" else META + name


def _no_such_field(graph: Graph, corpus: str, field: str) -> NotFoundError:
    known = sorted(graph.read(_SOME_FIELDS, corpus=corpus, prefix=META)[0][0])
    return NotFoundError(
        f"No document of {corpus} has a field {field!r}. "
        f"Its metadata fields: {listed(known, 10) or 'none'}."
    )
