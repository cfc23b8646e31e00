"""The one way to Neo4j: reads, counted writes, locks and the probe. Threads may share it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from kosgraph.errors import DatabaseError
from kosgraph.graph import probe, schema
from kosgraph.graph.address import Address
from kosgraph.graph.cache import Cache
from kosgraph.graph.catalog import Catalog, Kind
from kosgraph.graph.server import PrivateServer
from kosgraph.graph.sessions import ending
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import log
from kosgraph.workers import Workers

T = TypeVar("T")

_COUNT_COMMITS = "MATCH (k:Kosgraph) SET k.commits = k.commits + $commits"
_PROPERTY_KEYS = "CALL db.propertyKeys() YIELD propertyKey RETURN collect(propertyKey)"
_DECLARE_PROPERTIES = "UNWIND $keys AS key CALL db.createProperty(key)"
_LOCK = "MERGE (:KosgraphLock {kind: $kind, name: $name})"
_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
_CLASHES = (
    "DeadlockDetected",
    "Outdated",
    "EntityNotFound",
    "LockAcquisitionTimeout",
    "DatabaseUnavailable",
)
_ATTEMPTS = 9
_CONNECT_SECONDS = 10
_ADVICE_ON_A_FAILURE = (
    " Check its disk and memory, restart it (`kosgraph db stop`), and run the command again."
)


class Graph:
    def __init__(
        self, home: Path, address: Address | None = None, scheduler: str | None = None
    ) -> None:
        """Connect to `address`, or else to the home's private server, starting it if need be."""
        self.home = home
        self.cache = Cache(home / "cache")
        self.workers = Workers(scheduler)
        self._server = None if address else PrivateServer(home)
        self._probed: tuple[str, Catalog] | None = None
        self._bookmarks: neo4j.Bookmarks | None = None
        self._connect(address or PrivateServer(home).ensure())
        try:
            self.in_session(schema.prepare, writer=True)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.workers.close()
        self._driver.close()

    def probe(self) -> Catalog:
        """The catalog as of now. Each call of the API starts with one probe."""
        return self.in_session(self._probe, writer=True)

    def read(self, statement: str, /, **values: Any) -> list[neo4j.Record]:
        return self.in_session(lambda session: list(session.run(statement, values)))

    def read_together(self, work: Callable[[Transaction], T]) -> T:
        """Several reads in one transaction, within which Neo4j's node ids hold."""

        def run(session: neo4j.Session) -> T:
            return work(Transaction(session.begin_transaction()))

        return self.in_session(run)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Commit all of `work` or none of it. It runs again after a deadlock."""
        return self._commit(work, counted=1)

    def write_until_done(self, statement: str, /, **values: Any) -> Iterator[int]:
        """Repeat a statement that returns how much it did, a transaction each, until that is 0."""
        while done := self.write(lambda tx: tx.run(statement, **values)[0][0]):
            yield done

    def property_keys(self) -> set[str]:
        """Every name that a property has had in this database."""
        return set(self.read(_PROPERTY_KEYS)[0][0])

    def declare_properties(self, keys: Iterable[str]) -> None:
        """Call before writing properties that users name; `schema` says why."""
        if (wanted := set(keys)) and (new := wanted - self.property_keys()):
            # Counted beforehand: a count that runs ahead cannot hide an outside write for long.
            self._commit(lambda tx: None, counted=1 + len(new))
            self.write(lambda tx: tx.run(_DECLARE_PROPERTIES, keys=sorted(new)))

    @contextmanager
    def lock(self, kind: Kind, name: str) -> Iterator[Catalog]:
        """Take turns with other writers, on any machine. Yields the catalog once it is our turn.

        The lock is a transaction that is never committed, so it dies with its process.
        """
        self.probe()  # a dead connection shows here, where trying again is safe
        with self._explained(), self._session(writer=True) as session:
            while not _try_lock(session.begin_transaction(), kind, name):
                log.info(f"Waiting for another writer of the {kind.lower()} {name}")
            yield self.probe()

    def in_session(
        self, work: Callable[[neo4j.Session], T], *, writer: bool = False, notices: bool = False
    ) -> T:
        """Run work that is safe to repeat: after a clash with a writer, or a server's restart."""

        def attempt() -> T:
            with self._session(writer=writer, notices=notices) as session:
                return work(session)

        with self._explained():
            try:
                return _despite_clashes(attempt)
            except _LOST:
                if self._server and (address := self._server.ensure()) != self.address:
                    self._connect(address)
                return _despite_clashes(attempt)

    @contextmanager
    def writer_session(self) -> Iterator[neo4j.Session]:
        """For work that must not be repeated."""
        with self._explained(), self._session(writer=True) as session:
            yield session
            self._bookmarks = session.last_bookmarks()

    def _commit(self, work: Callable[[Transaction], T], counted: int) -> T:
        def attempt() -> T:
            with self._session(writer=True) as session:
                inner = session.begin_transaction()
                result = work(Transaction(inner))
                inner.run(_COUNT_COMMITS, commits=counted).consume()
                inner.commit()
                self._bookmarks = session.last_bookmarks()
            return result

        with self._explained():
            return _despite_clashes(attempt)

    def _probe(self, session: neo4j.Session) -> Catalog:
        bookmark, probed = probe.last_bookmark(session), self._probed
        if probed is None or probed[0] != bookmark:
            while (probed := probe.read_catalog(session, bookmark)) is None:
                schema.prepare(session)  # someone emptied the database
            self._probed, self._bookmarks = probed, session.last_bookmarks()
        return probed[1]

    def _connect(self, address: Address) -> None:
        self.address = address
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                connection_timeout=_CONNECT_SECONDS,
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise DatabaseError(
                f"{address.uri!r} is not a Neo4j address. Use one such as bolt://localhost:7687."
            ) from error

    @contextmanager
    def _session(self, *, writer: bool, notices: bool = False) -> Iterator[neo4j.Session]:
        """Its end rolls back whatever was not committed."""
        # A reader in a cluster first catches up with what the writer last told us.
        behind = self.address.routed and not writer
        session = self._driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if writer else neo4j.READ_ACCESS,
            bookmarks=self._bookmarks if behind else None,
            fetch_size=-1,
            notifications_min_severity="WARNING" if notices else "OFF",
        )
        with ending(session, after_an_interrupt=lambda: self._connect(self.address)):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(
                f"Neo4j at {uri} refused the user {self.address.username!r}. "
                "Check KOSGRAPH_NEO4J_USERNAME and KOSGRAPH_NEO4J_PASSWORD."
            ) from error
        except _LOST as error:
            where = "" if self._server else " Check that it runs, and KOSGRAPH_NEO4J_URI."
            raise DatabaseError(
                f"Neo4j at {uri} does not answer.{where} Running the command again is safe."
            ) from error
        except exceptions.Neo4jError as error:
            said = " ".join(str(error.message).split()).rstrip(".")
            advice = "" if isinstance(error, exceptions.ClientError) else _ADVICE_ON_A_FAILURE
            raise DatabaseError(f"Neo4j said: {said}.{advice}") from error
        except exceptions.DriverError as error:
            raise DatabaseError(f"The connection to Neo4j at {uri} failed: {error}") from error


def _despite_clashes(attempt: Callable[[], T]) -> T:
    """Try again after a deadlock, or after a writer deleted what was being read."""
    for number in range(1, _ATTEMPTS):
        try:
            return attempt()
        except exceptions.Neo4jError as error:
            if not str(error.code).endswith(_CLASHES):
                raise
            time.sleep(0.01 * 2**number)
    return attempt()


def _try_lock(inner: neo4j.Transaction, kind: Kind, name: str) -> bool:
    try:
        inner.run(_LOCK, kind=kind, name=name).consume()
    except exceptions.Neo4jError as error:
        if "LockAcquisitionTimeout" not in str(error.code):
            raise
        inner.close()
        return False
    return True
