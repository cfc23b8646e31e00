"""Decide which of Neo4j's errors are worth another attempt, and make those attempts."""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from neo4j.exceptions import DriverError, IncompleteCommit, Neo4jError, ServiceUnavailable

from kosgraph import deadline

T = TypeVar("T")

# The driver's own transaction functions wait this long, which covers a cluster's election.
RETRY_SECONDS = 30.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 2.0
# Another writer deleted a node that this transaction was reading.
_DELETED_MEANWHILE = "Neo.ClientError.Statement.EntityNotFound"


def with_retries(attempt: Callable[[], T], reconnect: Callable[[], None], *, writes: bool) -> T:
    """Repeat `attempt` after every error that the driver calls retryable.

    A server that does not answer gets `reconnect` and one more attempt, so that a wrong address
    fails quickly. Work that `writes` is not repeated if it may have been committed.
    """
    pause, give_up_at, reconnected = _FIRST_PAUSE, None, False
    while True:
        try:
            return attempt()
        except ServiceUnavailable as error:
            if reconnected or (writes and isinstance(error, IncompleteCommit)):
                raise
            reconnect()
            reconnected = True
        except (Neo4jError, DriverError) as error:
            give_up_at = give_up_at or time.monotonic() + RETRY_SECONDS
            retryable = error.is_retryable() or getattr(error, "code", "") == _DELETED_MEANWHILE
            if not retryable or time.monotonic() > give_up_at:
                raise
            deadline.check()
            time.sleep(pause * random.uniform(0.8, 1.2))
            pause = min(2 * pause, _LONGEST_PAUSE)
