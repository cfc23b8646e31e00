"""Writers' locks, which work across machines.

A lock is a transaction that is never committed, so it ends with its process. The server may end it
earlier, so every commit first confirms the locks under which its work was done.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from kosgraph.errors import DatabaseError

_LOCK = "MERGE (:KosgraphLock {kind: $kind, name: $name})"
_LOCK_THE_COUNTER = "MATCH (k:Kosgraph) SET k.commits = k.commits"
_SECONDS_AN_ATTEMPT = 1
_NO_TIMEOUT = 0  # overrides the server's db.transaction.timeout
_STILL_TAKEN = ("LockAcquisitionTimeout", "TransactionTimedOut", "LockClientStopped")

_held: ContextVar[tuple["Lock", ...]] = ContextVar("locks", default=())


class Lock:
    def __init__(self, kind: str, name: str, transaction: neo4j.Transaction) -> None:
        self._subject = f"the {kind.lower()} {name}"
        self._transaction = transaction
        self._in_use = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make the commits of this thread, and of its `writer_threads`, depend on this lock."""
        token = _held.set((*_held.get(), self))
        try:
            yield
        finally:
            _held.reset(token)

    def confirm(self) -> None:
        try:
            with self._in_use:
                self._transaction.run("RETURN 1").consume()
        except (DriverError, Neo4jError) as error:
            raise DatabaseError(
                f"Neo4j ended this command's lock on {self._subject}, so it stopped writing. "
                "Run the command again to complete it."
            ) from error


def try_lock(session: neo4j.Session, kind: str, name: str) -> Lock | None:
    """Take the lock in this session, or return None if it is not free within a few seconds."""
    try:
        # A timeout would limit holding as well as waiting, so we wait in a separate transaction.
        with session.begin_transaction(timeout=_SECONDS_AN_ATTEMPT) as waiting:
            waiting.run(_LOCK, kind=kind, name=name).consume()
            waiting.rollback()
        holding = session.begin_transaction({"kosgraph_lock": name}, timeout=_NO_TIMEOUT)
        holding.run(_LOCK, kind=kind, name=name).consume()
    except Neo4jError as error:
        if not any(code in str(error.code) for code in _STILL_TAKEN):
            raise
        return None
    return Lock(kind, name, holding)


def confirm_locks() -> None:
    """Call just before a commit, while the transaction has the commit counter locked."""
    for lock in _held.get():
        lock.confirm()


def await_confirmed_commits(session: neo4j.Session) -> None:
    """Wait for a commit that the lock's last holder confirmed just before it lost the lock."""
    with session.begin_transaction() as transaction:
        transaction.run(_LOCK_THE_COUNTER).consume()
        transaction.rollback()


def writer_threads(count: int) -> ThreadPoolExecutor:
    """Threads that write under the calling thread's locks."""
    return ThreadPoolExecutor(count, initializer=_held.set, initargs=(_held.get(),))
