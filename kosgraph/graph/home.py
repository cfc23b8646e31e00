"""Where kosgraph keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

from kosgraph.errors import DatabaseError


def home_folder(chosen: str | os.PathLike[str] | None = None) -> Path:
    """Return the folder with the private database, its password and the cache."""
    named = chosen or os.environ.get("KOSGRAPH_HOME") or platformdirs.user_data_dir("kosgraph")
    return Path(named).expanduser().resolve()


def jars_folder() -> Path:
    """Neo4j's program files, which all homes share."""
    named = os.environ.get("KOSGRAPH_JARS") or platformdirs.user_cache_path("kosgraph") / "jars"
    return Path(named).expanduser().resolve()


def private_folder(folder: Path) -> Path:
    """Create a folder that only this user can open."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise DatabaseError(
            f"Cannot create {folder}: {error.strerror}. Set KOSGRAPH_HOME to a writable folder."
        ) from error
    return folder
