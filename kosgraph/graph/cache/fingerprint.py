"""Identify the code that wrote a cached file, because other code may derive other values."""

import hashlib
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import icu4py

from kosgraph.graph.cache.keys import digest

_PACKAGE = Path(__file__).parents[2]
_FOLDERS_WITHOUT_EFFECT = {"__pycache__", "cli", "demo", "explorer", "http"}


@cache
def code_fingerprint() -> str:
    """Covers kosgraph's source and data files, Python, Unicode's data and all libraries."""
    platform = sys.version, unicodedata.unidata_version, icu4py.icu_version
    return digest(_package_digest(), platform, sorted(set(_installed_libraries())))


def _package_digest() -> str:
    content = hashlib.blake2b()
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - _FOLDERS_WITHOUT_EFFECT)
        for name in sorted(names):
            if not name.startswith("."):
                content.update(name.encode() + Path(folder, name).read_bytes())
    return content.hexdigest()


def _installed_libraries() -> Iterator[str]:
    """The names of their metadata folders hold their versions, and are quick to list.

    Taking all of them covers the dependencies of our dependencies, with no list to maintain.
    """
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder)  # noqa: PTH208
            yield from (name for name in names if name.endswith((".dist-info", ".egg-info")))
