"""Kill the loader or Neo4j in mid-work: nothing acknowledged is lost, and a rerun converges."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest

import kosgraph
from kosgraph.store.thesauri import thesaurus
from kosgraph.text.words import words

pytestmark = [pytest.mark.slow, pytest.mark.private, pytest.mark.timeout(1800)]

MOMENTS = 20
# Runs one command, in small transactions so that there are many moments to die between.
LOADER = """
import signal
import kosgraph.service.api.corpus, kosgraph.indexing.changes.vocabulary
from kosgraph.loaders import batching
from kosgraph.loaders.corpus import removal
from kosgraph.loaders.vocabulary import writing
from kosgraph.service.cli import main
batching._DOCUMENTS_A_TRANSACTION = 60
removal._EDGES_A_TRANSACTION = 600
writing._FACTS_A_TRANSACTION = 400
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
print("ready", flush=True)
main()
"""
DOCUMENTS = """
MATCH (d:Document {corpus: 'texts'})
RETURN d.text AS text, [(t)-[e:OCCURS_IN]->(d) | [t.text, coalesce(e.count, 1)]] AS terms
"""


def write_vocabulary(path, numbers, version):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for n in numbers:
        label = f"w{n}" if n % 3 else f"w{n + version * 500}"
        lines.append(f'<urn:c:{n}> a skos:Concept; skos:prefLabel "{label}"@en .')
        lines.append(f"<urn:c:{n}> skos:broader <urn:c:{100 + n % (5 + version)}> ." * (n > 110))
    path.write_text("\n".join(lines))


class Trial:
    def __init__(self, kg, home, folder):
        self.kg, self.home, self.folder, draw = kg, home, folder, random.Random(0)
        write_vocabulary(folder / "old.ttl", range(0, 400), 0)
        write_vocabulary(folder / "new.ttl", range(50, 500), 1)
        texts = (" ".join(f"w{draw.randrange(1000)}" for _ in range(8)) for _ in range(600))
        records = (
            {"id": n, "text": t, "subjects": [f"urn:c:{n % 400}"]} for n, t in enumerate(texts)
        )
        (folder / "texts.jsonl").write_text("\n".join(map(json.dumps, records)))
        self.commands = {
            "load": ["corpus", "load", "texts", "texts.jsonl", "--lang", "en", "--vocab", "terms"],
            "update": ["vocab", "load", "terms", "new.ttl"],
            "drop": ["corpus", "drop", "texts", "--yes"],
            "drop-vocabulary": ["vocab", "drop", "terms", "--yes"],
        }

    def set_up(self, operation):
        kg = self.kg
        for handle in (kg.corpus("texts"), kg.corpus("receipt"), kg.vocabulary("terms")):
            if handle.exists():
                handle.drop(confirm=True)
        kg.vocabulary("terms").load(self.folder / "old.ttl")
        if operation != "load":
            kg.corpus("texts").load(self.folder / "texts.jsonl", lang="en", vocab="terms")
        kg.corpus("receipt").add(["acknowledged"], lang="en")

    def start(self, operation):
        loader = subprocess.Popen(
            [sys.executable, "-c", LOADER, *self.commands[operation]],
            cwd=self.folder,
            env={**os.environ, "KOSGRAPH_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert loader.stdout.readline() == "ready\n"
        return loader

    def finish(self, operation):
        _, errors = (loader := self.start(operation)).communicate()
        assert loader.returncode == 0 or ("drop" in operation and "There is no" in errors), errors

    def vocabulary(self):
        catalog = self.kg.graph.probe()
        found = catalog.find("Vocabulary", "terms")
        return found and thesaurus(self.kg.graph, catalog, "terms").fingerprint

    def assert_whole_documents(self):
        for row in self.kg.cypher(DOCUMENTS).rows:
            assert dict(row["terms"]) == Counter(words(row["text"]))


@pytest.fixture
def trial(second_home, tmp_path):
    with kosgraph.connect(home=second_home) as kg:
        yield Trial(kg, second_home, tmp_path)


@pytest.mark.parametrize(
    ("operation", "victim", "moments"),
    [
        *((op, who, MOMENTS) for op in ("load", "update", "drop") for who in ("loader", "neo4j")),
        ("drop-vocabulary", "loader", 5),
        ("load", "ctrl-c", 5),
    ],
)
def test_death_at_seeded_moments(trial, plain_graph, operation, victim, moments):
    for _ in range(2):  # the first run warms the server up
        trial.set_up(operation)
        before, loader = trial.vocabulary(), trial.start(operation)
        started = time.monotonic()
        assert loader.wait() == 0, loader.stderr.read()
        duration = time.monotonic() - started
    expected, after = plain_graph(trial.kg), trial.vocabulary()

    draw, cut_off = random.Random(f"{operation} {victim}"), 0
    for _ in range(moments):
        trial.set_up(operation)
        jvm = psutil.Process(kosgraph.Database(trial.home).status().pid)
        loader = trial.start(operation)
        time.sleep(draw.uniform(0, duration))
        if victim == "neo4j":
            jvm.kill()
        else:
            loader.send_signal(signal.SIGKILL if victim == "loader" else signal.SIGINT)
        _, errors = loader.communicate()
        cut_off += loader.returncode != 0
        assert "Traceback" not in errors

        assert trial.kg.corpus("receipt").measure("acknowledged", "acknowledged").shared == 1
        assert trial.vocabulary() in (before, after)
        trial.assert_whole_documents()
        trial.finish(operation)
        assert plain_graph(trial.kg) == expected
    assert cut_off, "no run was cut off, so nothing was tried"


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_disk_that_takes_no_more(trial, plain_graph):
    trial.set_up("load")
    trial.finish("load")
    expected = plain_graph(trial.kg)
    trial.set_up("load")

    # Writes fail as on a full disk once no file of the server may grow by more than a little.
    database = kosgraph.Database(trial.home)
    logs = (trial.home / "neo4j/store/transactions/neo4j").glob("neostore.transaction.db.*")
    room = max(log.stat().st_size for log in logs) + 200_000
    psutil.Process(database.status().pid).rlimit(resource.RLIMIT_FSIZE, (room, room))
    _, errors = (loader := trial.start("load")).communicate()
    assert loader.returncode == 1
    assert "Traceback" not in errors
    assert "disk" in errors.splitlines()[-1]

    database.stop()
    trial.assert_whole_documents()
    assert [one.unfinished for one in trial.kg.corpora()] == [False, True]
    trial.finish("load")
    assert plain_graph(trial.kg) == expected
