"""The connection to Neo4j: reads, counted writes, locks and the probe. It is thread-safe."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from kosgraph import deadline
from kosgraph.errors import DatabaseError
from kosgraph.graph import forks, locks, probe, schema
from kosgraph.graph.address import Address
from kosgraph.graph.cache import Cache
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.probe import OutsideWrites, Probe
from kosgraph.graph.retries import with_retries
from kosgraph.graph.server import PrivateServer
from kosgraph.graph.sessions import ending
from kosgraph.graph.transaction import Transaction
from kosgraph.progress import log
from kosgraph.workers import Workers

T = TypeVar("T")

_PROPERTY_KEYS = "CALL db.propertyKeys() YIELD propertyKey RETURN collect(propertyKey)"
_DECLARE_PROPERTY = "CALL db.createProperty($key)"
_LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired)
_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_MESSAGES = 30
_ADVICE_ON_A_FAILURE = (
    " Check its disk and memory, restart it (`kosgraph db stop`), and run the command again."
)


class Graph:
    def __init__(
        self,
        home: Path,
        address: Address | None = None,
        scheduler: str | None = None,
        outside_writes: OutsideWrites = "any",
    ) -> None:
        """Connect to `address`, or else to the home's private server, starting it if needed."""
        self.home = home
        self.cache = Cache(home / "cache")
        self.workers = Workers(scheduler)
        self._scheduler = scheduler
        self._outside_writes = outside_writes
        self._server = None if address else PrivateServer(home)
        self._probed: Probe | None = None
        self._bookmarks: neo4j.Bookmarks | None = None
        self._connect(address or PrivateServer(home).ensure())
        try:
            self.needs_upgrade = self.in_session(schema.prepare, writer=True)
        except BaseException:
            self.close()
            raise
        forks.notified.add(self)

    def close(self) -> None:
        forks.notified.discard(self)
        self.workers.close()
        self._driver.close()

    def after_fork(self) -> None:
        forks.never_finalise((self._driver, self.workers))
        self.cache.after_fork()
        self.workers = Workers(self._scheduler)
        self._server = self._server and PrivateServer(self.home)
        self._connect(self.address)

    def probe(self) -> Catalog:
        """Return the current catalog. Every API call starts with one probe."""
        catalog = self._probe().catalog
        self.cache.observe(catalog)
        return catalog

    def read(self, statement: str, /, **values: Any) -> list[neo4j.Record]:
        return self.in_session(lambda session: list(session.run(statement, values)))

    def read_together(self, work: Callable[[Transaction], T]) -> T:
        """Run several reads in one transaction, within which Neo4j's node ids are stable."""

        def run(session: neo4j.Session) -> T:
            return work(Transaction(session.begin_transaction()))

        return self.in_session(run)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, and retry after a temporary error such as a deadlock."""

        def attempt() -> T:
            with self._session(writer=True) as session:
                inner = session.begin_transaction()
                result = work(transaction := Transaction(inner))
                inner.run(probe.COUNT_COMMIT, transaction.growth._asdict()).consume()
                locks.confirm_locks()
                inner.commit()
                self._bookmarks = session.last_bookmarks()
            return result

        with self._explained():
            return with_retries(attempt, self._reconnect, writes=True)

    def execute(self, statement: str, /, **values: Any) -> list[neo4j.Record]:
        """Write with a single statement."""
        return self.write(lambda tx: tx.run(statement, **values))

    def write_until_done(self, statement: str, /, **values: Any) -> Iterator[int]:
        """Repeat a statement that returns a count, one transaction each, until the count is 0."""
        while done := self.execute(statement, **values)[0][0]:
            yield done

    def announce_edit(self) -> None:
        """Start a new epoch in every process that takes outside writes to be unrelated."""
        self.execute(probe.ANNOUNCE_EDIT)

    def property_keys(self) -> set[str]:
        """Return every property name that this database has ever used."""
        return set(self.read(_PROPERTY_KEYS)[0][0])

    def declare_properties(self, keys: Iterable[str]) -> None:
        """Register user-defined property names before writing them, so that caches stay valid.

        Neo4j registers a new name in a separate transaction, which looks like an outside write. If
        that is the only uncounted transaction between two probes, it is known to be harmless.
        """
        wanted = set(keys)
        for key in sorted(wanted and wanted - self.property_keys()):
            before = self._probe()
            if key not in self.property_keys():
                self.execute(_DECLARE_PROPERTY, key=key)
                if before.uncounted is not None and self._probe().uncounted == before.uncounted + 1:
                    self.execute(probe.CONTINUE_EPOCH, at=before.uncounted + 1, epoch=before.epoch)

    @contextmanager
    def lock(self, kind: str, name: str, *, writes: bool = True) -> Iterator[Catalog]:
        """Hold the write lock of one entry, across machines. Yields the catalog once it is held.

        A holder that `writes` is no longer stopped by its request's deadline.
        """
        next_message = time.monotonic()
        with ExitStack() as sessions:

            def attempt() -> locks.Lock | None:
                sessions.close()
                deadline.check()
                session = sessions.enter_context(self._session(writer=True))
                return locks.try_lock(session, kind, name)

            with self._explained():
                while not (lock := with_retries(attempt, self._reconnect, writes=False)):
                    if time.monotonic() > next_message:
                        log.info(f"Waiting for another writer of the {kind.lower()} {name}")
                        next_message = time.monotonic() + _SECONDS_BETWEEN_MESSAGES
            self.in_session(locks.await_confirmed_commits, writer=True)
            if writes:
                deadline.lift()
            with lock.held():
                yield self.probe()

    def in_session(
        self, work: Callable[[neo4j.Session], T], *, writer: bool = False, notices: bool = False
    ) -> T:
        """Run work that is safe to retry after a conflict with a writer or a server restart."""

        def attempt() -> T:
            with self._session(writer=writer, notices=notices) as session:
                return work(session)

        deadline.check()
        with self._explained():
            return with_retries(attempt, self._reconnect, writes=False)

    @contextmanager
    def writer_session(self) -> Iterator[neo4j.Session]:
        """Open a write session whose work is never retried."""
        with self._explained(), self._session(writer=True) as session:
            yield session
            self._bookmarks = session.last_bookmarks()

    def _probe(self) -> Probe:
        def run(session: neo4j.Session) -> Probe:
            bookmark, probed = probe.last_bookmark(session), self._probed
            if probed is None or probed.bookmark != bookmark:
                while not (probed := probe.read_catalog(session, bookmark, self._outside_writes)):
                    schema.prepare(session)  # someone emptied the database
                self._probed, self._bookmarks = probed, session.last_bookmarks()
            return probed

        return self.in_session(run, writer=True)

    def _reconnect(self) -> None:
        if self._server and (address := self._server.ensure()) != self.address:
            self._connect(address)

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
        """Open a session that rolls back any uncommitted work when it ends."""
        # In a cluster, a reader first waits for the last commit that we have seen.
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
            raise DatabaseError(f"Neo4j reported an error: {said}.{advice}") from error
        except exceptions.DriverError as error:
            raise DatabaseError(f"The connection to Neo4j at {uri} failed: {error}") from error
