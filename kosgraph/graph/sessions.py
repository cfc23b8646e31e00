"""End a driver's session, also when Ctrl-C has left half a message on its connection."""

import sys
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from neo4j import Session
from neo4j.exceptions import DriverError, Neo4jError


@contextmanager
def ending(session: Session, after_an_interrupt: Callable[[], None]) -> Iterator[None]:
    """The driver would read on after an interrupt, and then hand the connection out again."""
    already_raised = sys.exception()

    def interrupt_behind(error: BaseException | None) -> BaseException | None:
        # The driver's own clean-up may have failed on top of it.
        while isinstance(error, Exception) and error is not already_raised:
            error = error.__context__
        return None if error is already_raised else error

    try:
        try:
            yield
        finally:
            if not interrupt_behind(sys.exception()):
                with suppress(DriverError, Neo4jError):
                    session.close()
    except BaseException as error:
        if interrupt := interrupt_behind(error):
            # As a cancellation, which is the one ending that cuts the connection.
            session.__exit__(CancelledError, interrupt, None)  # type: ignore[no-untyped-call]
            after_an_interrupt()
            raise interrupt from None
        raise
