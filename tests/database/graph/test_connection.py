"""Retries, writers' locks and forks."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import kosgraph
from kosgraph import DatabaseError, deadline
from kosgraph.errors import TimeLimitError
from kosgraph.graph.locks import writer_threads
from kosgraph.graph.server import PrivateServer

LOCKS = """
SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.kosgraph_lock = $name
RETURN collect(transactionId)
"""


def test_a_writer_that_lost_its_lock_commits_nothing(kg, name):
    graph, create = kg.graph, "CREATE (:Scratch {name: $name})"
    with graph.lock("Corpus", name):
        kg.cypher("TERMINATE TRANSACTIONS $ids", {"ids": graph.read(LOCKS, name=name)[0][0]})
        with pytest.raises(DatabaseError, match=f"lock on the corpus {name}"):
            graph.execute(create, name=name)
        with writer_threads(1) as threads, pytest.raises(DatabaseError, match="lock on the corpus"):
            threads.submit(graph.execute, create, name=name).result()
    assert graph.read("MATCH (n:Scratch {name: $name}) RETURN n", name=name) == []


def test_a_request_stops_waiting_for_a_lock_at_its_time_limit(kg, name):
    def write():
        with deadline.applied(deadline.Deadline(0.2)):
            kg.corpus(name).add(["too late"], lang="en")

    with kg.graph.lock("Corpus", name), ThreadPoolExecutor(1) as pool:
        assert isinstance(pool.submit(write).exception(), TimeLimitError)
    assert not kg.corpus(name).exists()


@pytest.mark.slow
@pytest.mark.private
def test_a_lock_outlasts_the_servers_transaction_timeout(second_home, monkeypatch):
    configure = PrivateServer.configure

    def with_timeout(server):
        configure(server)
        with (server.folder / "conf/neo4j.conf").open("a") as settings:
            settings.write("db.transaction.timeout=5s\n")

    monkeypatch.setattr(PrivateServer, "configure", with_timeout)
    with kosgraph.connect(home=second_home) as kg, ThreadPoolExecutor(1) as pool:
        with kg.graph.lock("Corpus", "texts"):
            second = pool.submit(kg.corpus("texts").add, ["waits for its turn"], lang="en")
            time.sleep(12)
            assert not kg.corpus("texts").exists()
            kg.graph.execute("CREATE (:Scratch)")
        assert second.result().added == 1


FORKING = """
import multiprocessing, os, sys, threading
import kosgraph

kg = kosgraph.connect()
corpus = kg.corpus(sys.argv[1])
corpus.add(["gold and silver"], lang="en")

def work(number):
    corpus.add([f"gold {number}"], lang="en")
    return [corpus.measure("gold", "silver").shared for _ in range(20)]

with multiprocessing.get_context("fork").Pool(2) as pool:
    children = pool.map_async(work, range(4))
    assert work(4) == [1] * 20
    assert children.get(120) == [[1] * 20] * 4

# A child that exits normally finalises its objects, while the parent has a transaction open.
locked, release = threading.Event(), threading.Event()

def hold():
    with kg.graph.lock("Corpus", corpus.name):
        locked.set()
        release.wait()
        kg.graph.execute("RETURN 1")
        print("still locked")

(holder := threading.Thread(target=hold)).start()
locked.wait()
if not os.fork():
    kg.close()
    sys.exit()
os.wait()
release.set()
holder.join()
print(corpus.show().documents)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_children_and_their_parent_go_on_working(kg, name):
    printed = subprocess.check_output([sys.executable, "-c", FORKING, name], timeout=180)
    assert printed.splitlines() == [b"still locked", b"6"]
