"""An answer reflects every write before it, and the cache never changes one."""

import json
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import kosgraph
from kosgraph import Document
from kosgraph.store import snapshots
from kosgraph.store.neighbourhoods import read_documents

DELETE_AN_EDGE = """
MATCH (:Term {corpus: $corpus, text: 'gold'})-[e:OCCURS_IN]->(:Document {id: $id}) DELETE e
"""


@pytest.fixture
def corpus(kg, name):
    kg.corpus(name).add([Document("gold silver", id_) for id_ in "abc"], lang="en")
    return kg.corpus(name)


def test_a_hand_edit_changes_the_very_next_answer(kg, corpus):
    assert corpus.nearest("gold")[0].shared == 3
    kg.cypher(DELETE_AN_EDGE, {"corpus": corpus.name, "id": "a"}, write=True)
    assert corpus.measure("gold", "silver").shared == 2
    assert corpus.measure("gold silver", "silver").shared == 2
    assert corpus.nearest("gold")[0].shared == 2

    kg.cypher(DELETE_AN_EDGE, {"corpus": corpus.name, "id": "b"}, write=True)
    kg.corpus(f"{corpus.name}-other").add(["our own write hides nothing"], lang="en")
    command = [
        sys.executable,
        "-m",
        "kosgraph",
        "nearest",
        "gold",
        "--corpus",
        corpus.name,
        "--json",
    ]
    assert json.loads(subprocess.check_output(command))["results"][0]["shared"] == 1


def test_a_filter_follows_writes_by_reading_only_the_changed_documents(kg, name, monkeypatch):
    corpus, tags = kg.corpus(name), {"a": ["old"], "b": ["old", "new"], "c": None, "d": ["new"]}
    corpus.add([{"id": id_, "text": "gold", "tag": tag} for id_, tag in tags.items()], lang="en")

    def tagged(tag):
        return [hit.id for hit in corpus.search("gold", where={"tag": tag})]

    assert (tagged("old"), tagged("new"), tagged("other")) == (["a", "b"], ["b", "d"], [])
    corpus.add([{"id": "a", "text": "gold", "tag": "new"}, {"id": "bb", "text": "gold"}], lang="en")
    corpus.remove("b")
    asked, read = [], kg.graph.read

    def spy(statement, **values):
        asked.extend(values["ids"] if "key" in values else ())
        return read(statement, **values)

    monkeypatch.setattr(kg.graph, "read", spy)
    assert (tagged("old"), tagged("new")) == ([], ["a", "d"])
    assert asked == ["a", "bb"]


def test_our_own_writes_never_cause_a_full_read(kg, corpus, monkeypatch):
    corpus.show()
    asked = []

    def spy(graph, catalog, name, ids, earlier):
        asked.append(ids)
        return read_documents(graph, catalog, name, ids, earlier)

    monkeypatch.setattr(snapshots, "read_documents", spy)
    with kosgraph.connect() as other:
        fresh_field = {"text": "elsewhere", f"{corpus.name}a": 1, f"{corpus.name}b": 2}
        other.corpus(f"{corpus.name}-other").add([fresh_field], lang="en")
        assert corpus.measure("gold", "silver").shared == 3
        other.corpus(corpus.name).add([Document("gold", "d")], lang="en")
    assert corpus.measure("gold", "silver").size_a == 4
    assert asked == [{"d"}]


def test_no_race_for_a_new_field_hides_an_outside_write(kg, corpus):
    others = [kg.corpus(f"{corpus.name}-{side}") for side in "ab"]
    corpus.add([Document("gold silver", str(number)) for number in range(8)], lang="en")
    delete = "MATCH (d:Document {corpus: $corpus, id: $id}) DETACH DELETE d"
    for number in range(8):
        assert corpus.measure("gold", "silver").shared == corpus.show().documents == 11 - number
        document = {"text": "elsewhere", f"{corpus.name}_{number}": 1}
        with ThreadPoolExecutor(3) as pool:
            writes = [pool.submit(other.add, [document], lang="en") for other in others]
            if number % 2 == 0:  # otherwise the outside write joins the race
                wait(writes)
            kg.cypher(delete, {"corpus": corpus.name, "id": str(number)}, write=True)
        assert [write.result().added for write in writes] == [1, 1]
    assert corpus.measure("gold", "silver").shared == 3


def test_an_outside_write_during_a_catch_up_is_not_hidden(kg, corpus, monkeypatch):
    def read_then_write(*arguments):
        monkeypatch.undo()
        found = read_documents(*arguments)
        corpus.add([Document("gold again", "d")], lang="en")  # which has to be read once more
        kg.cypher(DELETE_AN_EDGE, {"corpus": corpus.name, "id": "a"}, write=True)
        return found

    corpus.show()
    corpus.add([Document("gold", "d")], lang="en")
    monkeypatch.setattr(snapshots, "read_documents", read_then_write)
    corpus.show()
    assert corpus.nearest("silver")[0].shared == 2


def test_catching_up_equals_reading_anew(kg, corpus):
    draw, graph = random.Random(0), kg.graph
    for _ in range(15):
        present = snapshots.snapshot(graph, graph.probe(), corpus.name).ids
        corpus.remove(draw.sample(present, draw.randint(0, len(present))))
        corpus.add(
            Document(" ".join(draw.choices(["a", "b", "c", "straße", "e"], k=3)), id_, lang=lang)
            for id_, lang in zip(
                draw.sample("abcdefgh", draw.randint(0, 3)), ["en", "fil", "de"], strict=False
            )
        )
        catalog = graph.probe()
        patched = snapshots.snapshot(graph, catalog, corpus.name)
        assert patched.fingerprint == read_documents(graph, catalog, corpus.name).fingerprint


@pytest.mark.parametrize("harm", ["delete", "cut", "flip"])
def test_a_damaged_cache_changes_no_answer(home, corpus, harm):
    shutil.rmtree(home / "cache", ignore_errors=True)
    expected = corpus.nearest("gold")
    (file,) = (home / "cache").rglob("*.npz")
    whole = file.read_bytes()
    damaged = {"cut": whole[: len(whole) // 2], "flip": whole.replace(b"silver", b"sliver")}
    file.unlink() if harm == "delete" else file.write_bytes(damaged[harm])
    with kosgraph.connect() as other:
        assert other.corpus(corpus.name).nearest("gold") == expected


def test_questions_during_a_load_see_whole_documents(kg, corpus):
    corpus.show()
    documents = [Document(f"gold silver w{n} " + "filler " * 40, str(n)) for n in range(8000)]
    with ThreadPoolExecutor(1) as pool:
        load, sizes = pool.submit(corpus.add, documents, lang="en"), []
        while not load.done():
            found = corpus.measure("gold", "silver", examples=0)
            assert found.q == 0
            sizes.append(found.shared)
    assert load.result().documents == corpus.measure("gold", "silver").shared == 8003
    assert sizes == sorted(sizes)
