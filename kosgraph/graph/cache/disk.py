"""Cached values as files, within a budget. Any number of processes may share them.

A value is one `.npz` file, whose checksums expose damage. Each database has a folder, with a
subfolder for each combination of sources. A file's modification time tells when it was last used.
"""

import json
import os
import shutil
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import numpy as np

from kosgraph.errors import DatabaseError
from kosgraph.graph.cache.activity import activity
from kosgraph.graph.cache.encoding import as_json, assemble, take_apart
from kosgraph.graph.cache.fingerprint import code_fingerprint
from kosgraph.graph.cache.keys import Key, Source, digest
from kosgraph.graph.cache.memo import Slot
from kosgraph.graph.home import private_folder

_SHARE_OF_THE_DISK = 0.1
_SECONDS_A_DRAFT_IS_KEPT = 3600
# Unused files are the only sign that another database was deleted or restored.
_SECONDS_OTHER_DATABASES_ARE_KEPT = 30 * 24 * 3600
_NO_SOURCE = "common"
_HEADER = "@version"  # no field of a value can have this name
_DAMAGE = (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile)


class _CacheFile(NamedTuple):
    used: float
    size: int
    path: Path


class Disk:
    """No method raises an error, because a query must not fail when the cache does."""

    def __init__(self, root: Path, limit: float | None) -> None:
        """`limit` is in bytes, for all databases together. By default it follows the disk."""
        self._root, self._limit = root, limit
        # Taken now, because an upgrade may replace the files of a process that is running.
        self._code = code_fingerprint()
        self.use_database("")

    def use_database(self, token: str) -> None:
        self._folder = self._root / digest(token)

    def load(self, key: Key, kind: type, version: str | None = None) -> Slot | None:
        path = self._path(key)
        with suppress(*_DAMAGE), np.load(path, allow_pickle=False) as arrays:
            code, stored = json.loads(arrays[_HEADER].tobytes())
            if code == self._code and version in (None, stored):
                _mark_as_used(path)
                return Slot(assemble(kind, arrays), stored)
        return None

    def save(self, key: Key, value: object, version: str) -> None:
        path = self._path(key)
        arrays = {_HEADER: as_json([self._code, version]), **take_apart(value)}
        with suppress(OSError, DatabaseError):
            private_folder(self._root)
            draft = NamedTemporaryFile(dir=private_folder(path.parent), delete=False)  # noqa: SIM115
            try:
                with draft:
                    np.savez(draft, **arrays)
                Path(draft.name).replace(path)
                _mark_as_used(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
                self._evict()

    def keep_only(self, sources: Iterable[Source]) -> None:
        """Remove this database's files for all other sources, and all abandoned files."""
        kept = {_NO_SOURCE, *map(_tag, sources)}
        with suppress(OSError):
            for folder in list(self._folder.iterdir()):
                if not kept.issuperset(folder.name.split("-")):
                    shutil.rmtree(folder, ignore_errors=True)
        for file in self._files():
            if self._is_abandoned(file):
                self._remove(file)

    def _evict(self) -> None:
        files = sorted(self._files())
        size = sum(file.size for file in files)
        limit = self._limit or self._default_limit(size)
        protected_since = activity.protected_since()
        for file in files:
            evictable = file.path.suffix == ".npz" and file.used < protected_since
            if self._is_abandoned(file) or (evictable and size > limit):
                self._remove(file)
                size -= file.size

    def _default_limit(self, size: int) -> float:
        """On a disk that is nearly full, the cache takes at most half of the room that is left."""
        disk = shutil.disk_usage(self._root)
        return min(disk.total * _SHARE_OF_THE_DISK, (disk.free + size) / 2)

    def _is_abandoned(self, file: _CacheFile) -> bool:
        age = time.time() - file.used
        if file.path.suffix != ".npz":
            return age > _SECONDS_A_DRAFT_IS_KEPT
        return age > _SECONDS_OTHER_DATABASES_ARE_KEPT and self._folder not in file.path.parents

    def _remove(self, file: _CacheFile) -> None:
        with suppress(OSError):
            file.path.unlink()
            for folder in file.path.relative_to(self._root).parents[:-1]:
                (self._root / folder).rmdir()  # fails unless it is empty

    def _files(self) -> Iterator[_CacheFile]:
        for folder, _, names in os.walk(self._root):
            for name in names:
                with suppress(OSError):
                    status = (path := Path(folder, name)).stat()
                    yield _CacheFile(status.st_mtime, status.st_size, path)

    def _path(self, key: Key) -> Path:
        sources = "-".join(sorted(set(map(_tag, key.sources)))) or _NO_SOURCE
        return self._folder / sources / f"{digest(key)}.npz"


def _tag(source: Source) -> str:
    return digest(source)[:8]


def _mark_as_used(path: Path) -> None:
    with suppress(OSError):
        now = time.time()
        os.utime(path, (now, now))
