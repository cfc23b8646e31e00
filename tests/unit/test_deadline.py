import time

import pytest

from kosgraph import deadline
from kosgraph.errors import CancelledError, TimeLimitError
from kosgraph.progress import task
from kosgraph.workers import Workers


def test_progress_and_workers_stop_at_a_deadline():
    request, done = deadline.Deadline(), []

    def work(_, item):
        done.append(item)
        request.cancel()

    with deadline.applied(request), pytest.raises(CancelledError):
        list(Workers().map(work, None, range(1000)))
    assert 0 < len(done) < 20
    late = deadline.Deadline(-1)
    with deadline.applied(late), task("Counting") as advance:
        with pytest.raises(TimeLimitError):
            advance(1)
        deadline.lift()
        advance(1)


def test_paused_work_does_not_count_against_the_limit():
    with deadline.applied(deadline.Deadline(0.5)):
        with deadline.paused():
            time.sleep(0.6)
            deadline.check()
        deadline.check()
        time.sleep(0.6)
        with pytest.raises(TimeLimitError):
            deadline.check()
