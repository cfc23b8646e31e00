"""Ctrl-C in a program that goes on, as in a notebook."""

import random
import signal

import pytest

import kosgraph

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(600, method="thread"),  # leaves the timer to the test
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal"),
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
]


def test_ctrl_c_within_the_driver_stays_ctrl_c_and_the_connection_goes_on():
    draw, usual = random.Random(0), signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with kosgraph.connect() as kg:
            for number in range(300):
                with pytest.raises(KeyboardInterrupt):
                    # Pressed again later: the first may fall into a destructor, or into a wait.
                    signal.setitimer(signal.ITIMER_REAL, draw.uniform(0.001, 0.02), 1)
                    while True:
                        kg.cypher("RETURN range(0, 3000) AS numbers")
                        kg.graph.write(lambda tx: tx.run("RETURN $n", n=list(range(3000))))
                signal.setitimer(signal.ITIMER_REAL, 0)
                assert kg.cypher("RETURN $n AS n", {"n": number}).rows == ({"n": number},)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
