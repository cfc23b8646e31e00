"""Back up and restore the private server's database. Both stop the server while they work."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kosgraph.errors import DatabaseError, InputError
from kosgraph.exports import replacing
from kosgraph.graph.connection import Graph
from kosgraph.graph.server import PrivateServer
from kosgraph.progress import log

_DUMP = "neo4j.dump"
_RENEW_TOKEN = "MATCH (k:Kosgraph) SET k.token = randomUUID()"


def back_up(server: PrivateServer, file: Path) -> None:
    with (
        replacing(file, private=True) as draft,
        server.locked(),
        TemporaryDirectory(dir=server.folder) as folder,
    ):
        server.ensure()  # a new home has no store until its first start
        with _stopped(server):
            log.info(f"Writing {file}")
            _dump(server, folder)
        shutil.copyfile(Path(folder, _DUMP), draft)


def _dump(server: PrivateServer, folder: str) -> None:
    arguments = "database", "dump", "neo4j", f"--to-path={folder}", "--overwrite-destination"
    try:
        server.admin(*arguments)
    except DatabaseError:
        # Neo4j cannot dump the store of a killed server, and on Windows every stop kills it.
        server.recover()
        server.admin(*arguments)


def restore(server: PrivateServer, file: Path, open_graph: Callable[[Path], Graph]) -> None:
    """Open the backup in a temporary home first, and then swap it with the current data."""
    with server.locked(), TemporaryDirectory(dir=server.home, prefix="restoring-") as scratch:
        trial = PrivateServer(Path(scratch))
        log.info(f"Unpacking {file}")
        _unpack(file, trial)
        trial.choose_password(like=server)  # clients keep working
        try:
            graph = open_graph(trial.home)  # upgrades an earlier format, and refuses a later one
            graph.execute(_RENEW_TOKEN)
            graph.close()
        finally:
            trial.stop()
        with _stopped(server):
            server.adopt(trial)
        shutil.rmtree(server.home / "cache", ignore_errors=True)


def _unpack(file: Path, trial: PrivateServer) -> None:
    with trial.locked():
        trial.configure()
        try:
            with file.open("rb") as dump:
                trial.admin("database", "load", "neo4j", "--from-stdin", stdin=dump)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
        except DatabaseError as error:
            raise InputError(
                f"{file} is damaged or not a backup ({error}). The graph is unchanged."
            ) from None


@contextmanager
def _stopped(server: PrivateServer) -> Iterator[None]:
    pinned = server.pinned.exists()
    server.stop()
    try:
        yield
    finally:
        if pinned:
            server.ensure(pin=True)
