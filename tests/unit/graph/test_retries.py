import pytest
from neo4j import exceptions

from kosgraph.graph import retries


def from_server(code):
    return exceptions.Neo4jError._hydrate_neo4j(code=code, message="refused")


def attempts_after(*errors, writes=True):
    """How many attempts and reconnections it takes to get past these errors."""
    waiting, attempts, reconnections = list(errors), [], []

    def attempt():
        attempts.append(1)
        if waiting:
            raise waiting.pop(0)

    retries.with_retries(attempt, lambda: reconnections.append(1), writes=writes)
    return len(attempts), len(reconnections)


@pytest.mark.parametrize(
    "error",
    [
        from_server("Neo.ClientError.Cluster.NotALeader"),
        from_server("Neo.ClientError.General.ForbiddenOnReadOnlyDatabase"),
        from_server("Neo.ClientError.Security.AuthorizationExpired"),
        from_server("Neo.TransientError.Transaction.DeadlockDetected"),
        from_server("Neo.ClientError.Statement.EntityNotFound"),
        exceptions.SessionExpired("the leader has gone"),
    ],
    ids=repr,
)
def test_what_the_driver_would_retry_is_retried(error):
    assert attempts_after(error, error, error) == (4, 0)


def test_retries_end(monkeypatch):
    monkeypatch.setattr(retries, "RETRY_SECONDS", 0.05)
    with pytest.raises(exceptions.SessionExpired):
        attempts_after(*[exceptions.SessionExpired("no leader")] * 100)
    with pytest.raises(exceptions.CypherSyntaxError):
        attempts_after(from_server("Neo.ClientError.Statement.SyntaxError"))
    silence = exceptions.ServiceUnavailable("no answer")
    assert attempts_after(silence) == (2, 1)
    with pytest.raises(exceptions.ServiceUnavailable):
        attempts_after(silence, silence)


def test_a_write_that_may_have_committed_is_not_repeated():
    unknown = exceptions.IncompleteCommit("no reply to the commit")
    assert attempts_after(unknown, writes=False) == (2, 1)
    with pytest.raises(exceptions.IncompleteCommit):
        attempts_after(unknown)
