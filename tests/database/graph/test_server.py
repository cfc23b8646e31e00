"""The private server's life, and the errors of any other."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest
from neo4j import GraphDatabase

import kosgraph
from kosgraph import DatabaseError
from kosgraph.graph.server import PrivateServer


def start(home, *arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "kosgraph", *arguments, "--json"],
        env={**os.environ, "KOSGRAPH_HOME": str(home), **environment},
        stdout=subprocess.PIPE,
    )


def answer(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return json.loads(output)


@pytest.mark.private
def test_the_life_of_a_server(second_home):
    database = kosgraph.Database(second_home)
    assert not database.status().running

    # A stale id that now belongs to another process, and a former port that is taken.
    (second_home / "neo4j").mkdir(parents=True)
    (second_home / "neo4j/pid").write_text(str(os.getpid()))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (second_home / "neo4j/port").write_text(str(taken.getsockname()[1]))
        racers = [start(second_home, "db", "url", KOSGRAPH_IDLE_MINUTES="0.06") for _ in range(2)]
        first, second = map(answer, racers)
    assert first == second

    with kosgraph.connect(home=second_home) as kg:
        jvm = psutil.Process(database.status().pid)
        listening = [one.laddr for one in jvm.net_connections() if one.status == "LISTEN"]
        assert [address.ip.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"]
        assert first["password"] not in " ".join(jvm.cmdline())
        assert (second_home / "neo4j/store/password").stat().st_mode & 0o077 == 0
        kg.corpus("kept").add(["still here"], lang="en")
        time.sleep(6)
        assert database.status().pid == jvm.pid, "a connected client keeps it up"
    jvm.wait(60)
    assert not database.status().running

    pinned = answer(start(second_home, "db", "start", KOSGRAPH_IDLE_MINUTES="0.01"))
    time.sleep(3)
    assert (database.status().pid, pinned["uri"]) == (pinned["pid"], first["uri"])

    with kosgraph.connect(home=second_home) as kg:
        psutil.Process(pinned["pid"]).kill()
        time.sleep(0.5)
        assert kg.corpus("kept").measure("still", "here").shared == 1, "a client revives it"
    assert not database.stop().running


@pytest.mark.private
def test_backup_and_restore(kg, second_home, tmp_path, cli, name):
    kg.corpus(name).add(["gold and silver"], lang="en")
    cli("db", "backup", tmp_path / "graph.dump")
    count = "MATCH (n) RETURN count(n) AS nodes, sum(COUNT { (n)-->() }) AS edges"

    database = kosgraph.Database(second_home)
    database.restore(tmp_path / "graph.dump")
    with kosgraph.connect(home=second_home) as copy:
        assert copy.cypher(count) == kg.cypher(count)
        assert copy.corpus(name).measure("gold", "silver").shared == 1
        assert copy.graph.probe().token != kg.graph.probe().token
        copy.corpus(name).drop(confirm=True)
        url = database.url()
        database.restore(tmp_path / "graph.dump", confirm=True)
        assert copy.corpus(name).exists()
        assert database.url() == url

    with pytest.raises(kosgraph.ConfirmationError, match="replaces the whole graph"):
        database.restore(tmp_path / "graph.dump")
    (tmp_path / "cut.dump").write_bytes((tmp_path / "graph.dump").read_bytes()[:5000])
    assert "damaged or not a backup" in cli.error("db", "restore", tmp_path / "cut.dump", "--yes")
    assert kg.corpus(name).exists()


@pytest.mark.private
@pytest.mark.slow
def test_backup_where_the_server_can_only_be_killed(second_home, tmp_path, monkeypatch):
    """As on Windows, where `terminate` kills and a symbolic link needs a privilege."""
    monkeypatch.setattr(psutil.Process, "terminate", psutil.Process.kill)
    monkeypatch.delattr(os, "symlink")
    database, file = kosgraph.Database(second_home), tmp_path / "graph.dump"
    with kosgraph.connect(home=second_home) as kg:
        kg.corpus("kept").add(["written just before the kill"], lang="en")
    database.backup(file)
    assert file.stat().st_mode & 0o077 == 0
    with kosgraph.connect(home=second_home) as kg:
        kg.corpus("kept").drop(confirm=True)
    database.restore(file, confirm=True)
    with kosgraph.connect(home=second_home) as kg:
        assert kg.corpus("kept").measure("written", "kill").shared == 1
        kg.corpus("kept").add(["what a dump would miss"], lang="en")

    server = PrivateServer(second_home)
    server.stop()
    with pytest.raises(DatabaseError, match="dump failed: Active logical log detected"):
        server.admin("database", "dump", "neo4j", f"--to-path={tmp_path}")


@pytest.mark.private
def test_a_failed_start_gives_its_cause(second_home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("kosgraph.graph.server._free_port", lambda _: taken.getsockname()[1])
        # Nothing answers on that port, so each attempt to connect must fail at once.
        threading.Thread(target=hang_up, args=[taken], daemon=True).start()
        with pytest.raises(DatabaseError, match=r"did not start .*Address already in use"):
            PrivateServer(second_home).ensure()


def hang_up(listener):
    with suppress(OSError):
        while True:
            listener.accept()[0].close()


@pytest.mark.private
def test_another_server_through_the_environment(kg, cli, monkeypatch):
    url = cli.json("db", "url")
    monkeypatch.setenv("KOSGRAPH_NEO4J_URI", url["uri"].replace("bolt", "neo4j"))
    monkeypatch.setenv("KOSGRAPH_NEO4J_PASSWORD", url["password"])
    assert cli.json("cypher", "RETURN 1 AS one")["rows"] == [{"one": 1}]
    assert cli.json("db", "status")["private"] is False
    assert "cannot stop" in cli.error("db", "stop")

    monkeypatch.setenv("KOSGRAPH_NEO4J_PASSWORD", "wrong-secret")
    refused = cli.error("corpus", "list")
    assert "KOSGRAPH_NEO4J_PASSWORD" in refused
    assert "wrong-secret" not in refused
    monkeypatch.setenv("KOSGRAPH_NEO4J_URI", "bolt://neo4j:wrong-secret@127.0.0.1")
    assert "wrong-secret" not in cli.error("corpus", "list")
    monkeypatch.setenv("KOSGRAPH_NEO4J_URI", "localhost")
    assert "not a Neo4j address" in cli.error("corpus", "list")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KOSGRAPH_NEO4J_URI", f"bolt://127.0.0.1:{unused.getsockname()[1]}")
        assert "does not answer" in cli.error("corpus", "list")


def test_a_later_format_is_refused_untouched(kg, cli):
    url = cli.json("db", "url")
    shift = "MATCH (k:Kosgraph) SET k.format = k.format + $step"
    state = "MATCH (k:Kosgraph) RETURN properties(k), COUNT { (n) }"
    with GraphDatabase.driver(url["uri"], auth=(url["username"], url["password"])) as driver:
        driver.execute_query(shift, step=1)
        try:
            before = driver.execute_query(state).records
            assert "Upgrade kosgraph" in cli.error("corpus", "list")
            assert driver.execute_query(state).records == before
        finally:
            driver.execute_query(shift, step=-1)
