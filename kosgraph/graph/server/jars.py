"""Fetch Neo4j's pinned jars. Neo4j is GPLv3, so each user downloads it and we never ship it."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock

from kosgraph.errors import DatabaseError
from kosgraph.graph.home import jars_folder
from kosgraph.progress import log, task

NEO4J_VERSION = "2026.08.1"

_PARALLEL_DOWNLOADS = 8
_DOWNLOAD_TIMEOUT_SECONDS = 120


class Jar(NamedTuple):
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def file_name(self) -> str:
        return "-".join(filter(None, self[1:])) + ".jar"

    def is_at(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = files("kosgraph.graph.server").joinpath("jars.txt").read_text("utf-8").splitlines()
    return [Jar(*line.replace(" ", ":").split(":")) for line in lines if not line.startswith("#")]


def class_path() -> str:
    """Java's class path, once every jar is present and verified."""
    return str(fetch(pinned_jars(), jars_folder() / NEO4J_VERSION) / "*")


def fetch(jars: list[Jar], folder: Path) -> Path:
    """Download the jars that are missing or damaged. A complete folder may be read-only."""
    if all(jar.is_at(folder / jar.file_name) for jar in jars):
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            missing = [jar for jar in jars if not jar.is_at(folder / jar.file_name)]
            log.info(f"Fetching {len(missing)} of Neo4j's jars into {folder}")
            _download_all(missing, folder)
    except OSError as error:
        raise DatabaseError(
            f"Cannot write Neo4j's jars to {folder}: {error.strerror}. "
            "Set KOSGRAPH_JARS to a folder with 200 MB free."
        ) from error
    return folder


def _download_all(jars: list[Jar], folder: Path) -> None:
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    with TemporaryDirectory(dir=folder) as staging, task("Fetching Neo4j", len(jars)) as advance:
        try:
            for _ in pool.map(lambda jar: _download(jar, Path(staging), folder), jars):
                advance(1)
        finally:
            pool.shutdown(cancel_futures=True)


def _download(jar: Jar, staging: Path, folder: Path) -> None:
    from jgo.maven import MavenContext

    mirror = os.environ.get("KOSGRAPH_MAVEN_MIRROR")
    maven = MavenContext(
        repo_cache=staging,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=_DOWNLOAD_TIMEOUT_SECONDS,
    )
    release = maven.project(jar.group, jar.artifact).at_version(jar.version)
    remedy = "Check the network and try again, or set KOSGRAPH_MAVEN_MIRROR to a Maven mirror."
    try:
        staged = release.artifact(classifier=jar.classifier).resolve()
    except (OSError, RuntimeError, ValueError) as error:
        # Report only the type of error, because its text may contain a mirror's password.
        cause = "the repository lacks it" if "not found" in str(error) else type(error).__name__
        raise DatabaseError(f"Could not download {jar.file_name} ({cause}). {remedy}") from None
    if not jar.is_at(staged):
        raise DatabaseError(f"The download of {jar.file_name} is damaged. {remedy}")
    shutil.move(staged, folder / jar.file_name)
