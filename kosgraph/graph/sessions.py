"""Close a driver session safely, even if Ctrl-C left half a message on its connection."""

import sys
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from neo4j import Session
from neo4j.exceptions import DriverError, Neo4jError


@contextmanager
def ending(session: Session, after_an_interrupt: Callable[[], None]) -> Iterator[None]:
    """Discard the connection after an interrupt. The driver would return it to its pool."""
    already_raised = sys.exception()

    def interrupt_behind(error: BaseException | None) -> BaseException | None:
        # The driver's clean-up may have raised another error while handling the interrupt.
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
            # The driver closes the connection only if the session ends with a cancellation.
            session.__exit__(CancelledError, interrupt, None)  # type: ignore[no-untyped-call]
            after_an_interrupt()
            raise interrupt from None
        raise
