"""Turn a value into named arrays and back, without pickling.

A value is a dataclass whose fields are arrays, sparse matrices, JSON values or more dataclasses.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
from scipy.sparse import csr_array

T = TypeVar("T")

_SPARSE_PIECES = ("data", "indices", "indptr", "shape")


def take_apart(value: Any, prefix: str = "") -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for field in fields(value):
        name, part = prefix + field.name, getattr(value, field.name)
        if not field.init:
            continue
        if isinstance(part, np.ndarray):
            arrays[name] = part
        elif isinstance(part, csr_array):
            arrays |= {f"{name}.{piece}": getattr(part, piece) for piece in _SPARSE_PIECES}
        elif is_dataclass(part):
            arrays |= take_apart(part, f"{name}/")
        else:
            arrays[f"{name}.json"] = as_json(part)
    return arrays


def assemble(kind: type[T], arrays: Mapping[str, Any], prefix: str = "") -> T:
    values: dict[str, Any] = {}
    for field in fields(cast("Any", kind)):
        name = prefix + field.name
        if not field.init:
            continue
        if name in arrays:
            values[field.name] = arrays[name]
        elif f"{name}.indptr" in arrays:
            *content, shape = (arrays[f"{name}.{piece}"] for piece in _SPARSE_PIECES)
            values[field.name] = csr_array(tuple(content), shape=tuple(shape))
        elif f"{name}.json" in arrays:
            values[field.name] = json.loads(arrays[f"{name}.json"].tobytes())
        else:
            inner = field.type if is_dataclass(field.type) else get_type_hints(kind)[field.name]
            values[field.name] = assemble(cast("Any", inner), arrays, f"{name}/")
    return kind(**values)


def fingerprint_of(value: Any) -> str:
    """A hash of all that would be stored of a value."""
    checksum = hashlib.sha256()
    for name, part in take_apart(value).items():
        array = np.ascontiguousarray(part)
        checksum.update(f"{name} {array.dtype} {array.shape}".encode())
        checksum.update(array.data)
    return checksum.hexdigest()[:24]


def as_json(value: object) -> Any:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(), np.uint8)
