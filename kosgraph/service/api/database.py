"""The database server itself: start, stop, back up and restore it."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from kosgraph.blocks import Block
from kosgraph.errors import DatabaseError, InputError, listed, require_confirmation
from kosgraph.graph import backup
from kosgraph.graph.address import configured_address
from kosgraph.graph.connection import Graph
from kosgraph.graph.home import home_folder
from kosgraph.graph.server import PrivateServer
from kosgraph.records import Record
from kosgraph.service.api.connection import open_graph
from kosgraph.store.counts import node_count


class Status(Record):
    """The state of the database server.

    Attributes:
        private: Whether it is kosgraph's private server, rather than one that the settings name.
        pid: The process id of the private server.
        stops_when_idle: False after `start`, which keeps the server running.
        problem: Why a server that is not private does not answer.
    """

    running: bool
    private: bool
    uri: str | None = None
    pid: int | None = None
    stops_when_idle: bool | None = None
    home: str | None = None
    problem: str | None = None


class Credentials(Record):
    """The address and login for another Neo4j client."""

    uri: str
    username: str
    password: str


class Backup(Record):
    """A backup file and its size."""

    file: str
    bytes: int


class Restored(Record):
    """The report of a restored backup."""

    file: str

    def blocks(self) -> Iterable[Block]:
        yield f"Restored the graph from {self.file}."


class Database:
    """The database server that `connect()` would use.

    Args:
        home: The folder of the private server. Default: KOSGRAPH_HOME, or the user's data folder.

    Example:
        print(kosgraph.Database().status().running)
    """

    def __init__(self, home: str | PathLike[str] | None = None) -> None:
        self._home = home_folder(home)
        self._other = configured_address()

    def start(self) -> Status:
        """Start the private server, and keep it running until `stop` is called."""
        self._private("start").ensure(pin=True)
        Graph(self._home).close()
        return self.status()

    def stop(self) -> Status:
        """Stop the private server. A connected program starts it again when it needs it."""
        self._private("stop").stop()
        return self.status()

    def status(self) -> Status:
        """Report whether the server is running, without starting it."""
        if self._other:
            try:
                Graph(self._home, self._other).close()
            except DatabaseError as error:
                return Status(False, private=False, uri=self._other.uri, problem=str(error))
            return Status(True, private=False, uri=self._other.uri)
        server = PrivateServer(self._home)
        if (jvm := server.process()) is None:
            return Status(False, private=True, home=str(self._home))
        idles = not server.pinned.exists()
        return Status(True, True, server.address().uri, jvm.pid, idles, str(self._home))

    def url(self) -> Credentials:
        """Return the address and login for another Neo4j client. Starts the private server."""
        if not self._other:
            Graph(self._home).close()
        address = self._other or PrivateServer(self._home).address()
        return Credentials(address.uri, address.username, address.password)

    def backup(self, file: str | PathLike[str]) -> Backup:
        """Write the whole graph to a Neo4j dump. The server is stopped meanwhile.

        Args:
            file: The file to write. Only its owner can read it.
        """
        backup.back_up(self._private("back up"), Path(file))
        return Backup(str(file), Path(file).stat().st_size)

    def restore(self, file: str | PathLike[str], *, confirm: bool = False) -> Restored:
        """Replace the whole graph with a backup, which is upgraded if it has an earlier format.

        Args:
            file: A file that `backup` wrote.
            confirm: Required if the current graph is not empty.
        """
        server = self._private("restore")
        if not Path(file).is_file():
            raise InputError(f"{file} does not exist. Check the path.")
        if not confirm and server.store.exists() and (loss := self._contents()):
            require_confirmation(confirm, f"This replaces the whole graph: {loss}.")
        backup.restore(server, Path(file), open_graph)
        return Restored(str(file))

    def _contents(self) -> str:
        graph = Graph(self._home)
        try:
            names = [f"the {kind.lower()} {name}" for kind, name in sorted(graph.probe().entries)]
            nodes = node_count(graph)
        finally:
            graph.close()
        return listed([f"{nodes:,} nodes", *names], 10) if nodes else ""

    def _private(self, action: str) -> PrivateServer:
        if self._other:
            raise InputError(
                f"KOSGRAPH_NEO4J_URI selects {self._other.uri}, which kosgraph cannot {action}. "
                "Use that server's own tools, or unset the variable."
            )
        return PrivateServer(self._home)
