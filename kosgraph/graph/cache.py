"""Whatever is derived from the graph, kept in memory and on disk. Deleting it changes no answer.

A value is a dataclass whose fields are arrays, sparse matrices, JSON values or more dataclasses.
On disk it is one `.npz` file, whose checksums expose damage. Nothing is pickled.
"""

import hashlib
import json
import os
import shutil
import threading
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from kosgraph.errors import DatabaseError
from kosgraph.graph.home import private_folder

T = TypeVar("T")


class Key(NamedTuple):
    """What a value is derived from (`Corpus`, `news`) and what it is (`snapshot`)."""

    kind: str
    name: str
    what: str


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._memory: dict[Key, tuple[str, Any]] = {}
        self._locks: dict[Key, threading.RLock] = {}

    def get(self, key: Key, version: str, kind: type[T], build: Callable[[], T]) -> T:
        """The value of this version from memory or disk, or else built and stored."""

        def load_or_build() -> T:
            value = self.load(key, kind, version)
            if value is None:
                value = build()
                self.save(key, value, version)
            return value

        return self.memo(key, version, load_or_build)

    def memo(self, key: Key, version: str, build: Callable[[], T]) -> T:
        """Like `get`, in memory only and for any object. Threads share one build."""
        held = self._memory.get(key)
        if held is None or held[0] != version:
            with self._locks.setdefault(key, threading.RLock()):
                held = self._memory.get(key)
                if held is None or held[0] != version:
                    held = self._memory[key] = version, build()
        return cast("T", held[1])

    def latest(self, key: Key, kind: type[T]) -> T | None:
        """The value of whatever version there is, for one that can be brought up to date."""
        held = self._memory.get(key)
        return cast("T", held[1]) if held else self.load(key, kind)

    def load(self, key: Key, kind: type[T], version: str | None = None) -> T | None:
        damage = (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile)
        with suppress(*damage), np.load(self._path(key), allow_pickle=False) as arrays:
            code, stored = json.loads(arrays["version.json"].tobytes())
            if code == _code_version() and version in (None, stored):
                return _assemble(kind, arrays, "")
        return None

    def save(self, key: Key, value: object, version: str) -> None:
        """Store a value if the disk allows: an answer never fails for want of a cache."""
        path = self._path(key)
        arrays = {"version.json": _json([_code_version(), version]), **_take_apart(value, "")}
        with suppress(OSError, DatabaseError):
            private_folder(self._folder)
            draft = NamedTemporaryFile(dir=private_folder(path.parent), delete=False)  # noqa: SIM115
            try:
                with draft:
                    np.savez(draft, **arrays)
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)

    def forget(self, kind: str, name: str) -> None:
        """Remove all that was derived from something that has been dropped."""
        for key in [key for key in list(self._memory) if key[:2] == (kind, name)]:
            self._memory.pop(key, None)
        shutil.rmtree(self._path(Key(kind, name, "")).parent, ignore_errors=True)

    def _path(self, key: Key) -> Path:
        return self._folder / f"{key.kind.lower()}-{digest(key.name)}" / f"{digest(key.what)}.npz"


def digest(*parts: object) -> str:
    """A short fingerprint of JSON values."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


@cache
def _code_version() -> str:
    """Other code may derive other values, so a cache serves only the source that filled it."""
    package = Path(__file__).parent.parent
    layers = ("text", "graph", "ontology", "queries", "loaders")
    sources = sorted(path for layer in layers for path in (package / layer).rglob("*.py"))
    return digest([(stat.st_size, stat.st_mtime) for stat in map(os.stat, sources)])


def _take_apart(value: Any, prefix: str) -> dict[str, Any]:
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
            arrays |= _take_apart(part, f"{name}/")
        else:
            arrays[f"{name}.json"] = _json(part)
    return arrays


def _assemble(kind: type[T], arrays: Mapping[str, Any], prefix: str) -> T:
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
            values[field.name] = _assemble(cast("Any", inner), arrays, f"{name}/")
    return kind(**values)


def _json(value: object) -> Any:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(), np.uint8)


_SPARSE_PIECES = ("data", "indices", "indptr", "shape")
