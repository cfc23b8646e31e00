"""Embeddings that were computed elsewhere: loading them, keeping them and searching by them."""

import csv
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import kosgraph
from kosgraph import ConfirmationError, InputError

ROWS = [
    {"id": "gold", "text": "Gold prices rose.", "year": 2020, "vec": [4.0, 0.0, 0.0]},
    {"id": "twin", "text": "Gold prices rose.", "year": 2021, "vec": [0.0, 0.0, -0.1]},
    {"id": "wheat", "text": "The wheat harvest failed.", "year": 2021, "vec": [0.0, 0.3, 0.0]},
    {"id": "rye", "text": "Rye grows in poor soil.", "year": 2022, "vec": [0.1, 2.0, 0.5]},
]
VECTORS = {row["id"]: row["vec"] for row in ROWS}


@pytest.fixture
def corpus(kg, name):
    made = kg.corpus(name)
    yield made
    if kg.graph.probe().find("Corpus", name):
        made.drop(confirm=True)
    if kg.graph.probe().find("Space", name):
        kg.space(name).drop(confirm=True)


@pytest.fixture
def loaded(corpus):
    corpus.add(ROWS, lang="en", space=corpus.name, embedding="vec")
    return corpus


def ids(hits):
    return [hit.id for hit in hits]


def exported(corpus, folder):
    corpus.export(folder / "out.jsonl")
    rows = map(json.loads, (folder / "out.jsonl").read_text("utf-8").splitlines())
    return {row["id"]: row.get("vec") for row in rows}


def test_a_vector_alone_ranks_by_the_cosine(loaded):
    query = np.array([1, 5, 1.0])
    hits = loaded.search(vector=query)
    assert ids(hits) == ["rye", "wheat", "gold", "twin"]
    for hit in hits:
        vector = np.array(VECTORS[hit.id])
        assert hit.score == pytest.approx(
            query @ vector / np.linalg.norm([query, vector], axis=1).prod()
        )
    assert hits[0].metadata == {"year": 2022}
    assert hits[0].evidence.angles[0].space == loaded.name
    assert ids(loaded.search(vector=query * 1e30, where={"year": 2021})) == ["wheat", "twin"]


def test_text_and_vector_rank_together_and_text_alone_by_words(loaded):
    assert ids(loaded.search("gold", vector=[0, 0, -1]))[:2] == ["twin", "gold"]
    both = loaded.search("gold", vector=[0.1, 2, 0.5])
    assert {"gold", "rye"} <= set(ids(both))
    assert ids(loaded.search("wheat")) == ids(loaded.search_batch(["wheat"])[0]) == ["wheat"]
    assert loaded.search("wheat")[0].evidence.shares == {"words": 1}
    assert ids(loaded.search("wheat", vector=[1, 0, 0], by="words")) == ["wheat"]
    assert ids(loaded.search("-rye", vector=[0, 1, 1], operators=True, k=1)) == ["wheat"]
    (hit,) = loaded.search(vector=[0, 1, 0], k=1, passages=2)
    assert [one.text for one in hit.passages] == ["The wheat harvest failed."]
    assert ids(loaded.similar("wheat")) == ["rye"]
    assert ids(loaded.similar("wheat", by="angles"))[0] == "rye"


def test_a_direction_that_all_vectors_share_changes_neither_the_hits_nor_the_weight(corpus):
    random = np.random.default_rng(0)
    own = random.normal(size=(200, 256)) / 16
    query, found = own[7] + random.normal(size=256) / 30, []
    for common in (0, 3 / 16):
        rows = [
            {"id": str(n), "text": f"note {n}", "vec": 9 * (v + common)} for n, v in enumerate(own)
        ]
        corpus.add(rows, lang="en", space=corpus.name, embedding="vec")
        found.append(corpus.search("42", vector=query + common))
    assert corpus.search(vector=query + common, k=200)[-1].score > 0.8
    assert ids(found[0]) == ids(found[1]) == ["7", "42"]
    assert found[1][0].score == pytest.approx(found[0][0].score, rel=0.15)


def test_every_form_of_input_gives_the_same_vectors(loaded, save, tmp_path, cli):
    frame = pd.DataFrame([row | {"vec": np.array(row["vec"], np.float32)} for row in ROWS])
    nested = [
        kosgraph.Document(r["text"], r["id"], meta={"year": r["year"], "Vec": r["vec"]})
        for r in ROWS
    ]
    for source in (frame, pl.DataFrame(ROWS), nested):
        assert loaded.add(source, lang="en").unchanged == 4
    for written in (json.dumps, lambda vector: str(np.array(vector))):
        with (tmp_path / "rows.csv").open("w", newline="") as file:
            rows = [(row["id"], row["text"], written(row["vec"])) for row in ROWS]
            csv.writer(file).writerows([("id", "text", "Vec"), *rows])
        options = "--space", loaded.name, "--embedding", "Vec"
        assert cli.json("corpus", "load", loaded.name, file.name, *options)["metadata"] == []
        assert exported(loaded, tmp_path) == VECTORS


@pytest.mark.parametrize(
    ("vector", "message"),
    [
        ([1, 2], "has 2 numbers, but .* has 3"),
        ([1, float("nan"), 2], "NaN, null or infinity as number 2"),
        ([1, None, 1e300], "NaN"),
        ([0, 0, 0], "all zeros"),
        ("[1, ..., 3]", "must be a list"),
        ([[1, 2, 3], [4]], "must be a list"),
        (None, "no vector"),
        ("[]", "no vector"),
    ],
)
def test_a_bad_vector_is_named_and_nothing_is_made(kg, corpus, vector, message):
    before = kg.graph.probe().entries
    rows = [*ROWS, {"id": "faulty", "text": "Rain", "vec": vector}]
    with pytest.raises(InputError, match=message) as raised:
        corpus.add(rows, space=corpus.name, embedding="vec")
    assert "'faulty'" in str(raised.value)
    assert kg.graph.probe().entries == before


def test_vectors_outlast_whatever_keeps_the_text(demo, loaded, tmp_path):
    loaded.index(vocab="demo", space="demo-en")
    loaded.index()
    bare = [{"id": row["id"], "text": row["text"], "seen": True} for row in ROWS]
    assert loaded.add(bare, lang="en").replaced == 4
    loaded.update("rye", {"seen": None})
    with pytest.raises(InputError, match=r"no vector for the document 'rye'.*changed text"):
        loaded.add([ROWS[0] | {"vec": [1, 1, 1]}, {"id": "rye", "text": "Barley"}])
    with pytest.raises(InputError, match="is the vector"):
        loaded.update("rye", {"vec": [1, 1, 1]})
    assert exported(loaded, tmp_path) == VECTORS
    assert not loaded.show().unfinished
    assert ids(loaded.search(vector=[0, 1, 0], k=1)) == ["wheat"]
    assert len(loaded.search("gold", vector=[1, 0, 0])[0].evidence.angles) == 2


def test_a_changed_vector_alone_is_a_change(loaded, save):
    assert ids(loaded.search(vector=[-1, 0, 0], k=1)) != ["rye"]
    rows = [*ROWS[:3], ROWS[3] | {"vec": [-1, 0, 0]}]
    change = loaded.load(save("rows.jsonl", "\n".join(map(json.dumps, rows))), lang="en")
    assert (change.replaced, change.unchanged) == (1, 3)
    assert ids(loaded.search(vector=[-1, 0, 0], k=1)) == ["rye"]
    loaded.remove("rye")
    assert "rye" not in ids(loaded.search(vector=[-1, 0, 0]))


def test_an_export_restores_what_dropping_the_space_deleted(kg, loaded, tmp_path):
    loaded.add({"id": "rye", "text": "Rye", "vec": np.float32([1 / 3, 1e-9, -7])})
    vectors = exported(loaded, tmp_path)
    with pytest.raises(ConfirmationError, match="cannot compute again"):
        kg.space(loaded.name).drop()
    kg.space(loaded.name).drop(confirm=True)
    with pytest.raises(InputError, match="has no embeddings"):
        loaded.search(vector=[1, 0, 0])
    assert loaded.add(ROWS[:1], space=loaded.name, embedding="vec").without_vector == 3
    assert ids(loaded.search(vector=[0, 1, 0])) == ["gold"]
    assert ids(loaded.similar("wheat", by="angles")) == []
    loaded.load(tmp_path / "out.jsonl")
    assert exported(loaded, tmp_path) == vectors


def test_cypher_can_read_them_as_properties(kg, loaded, tmp_path):
    def copies():
        query = "MATCH (d:Document {corpus: $corpus}) RETURN d.id AS id, d[$key] AS vector"
        rows = kg.cypher(query, {"corpus": loaded.name, "key": f"vector_{loaded.name}"}).rows
        return {row["id"]: row["vector"] for row in rows if row["vector"]}

    loaded.index(vectors=loaded.name)
    assert copies()["gold"] == [1, 0, 0]
    loaded.add([ROWS[0] | {"vec": [0, -3, 0]}, {"id": "twin", "text": ROWS[1]["text"]}], lang="en")
    assert (copies()["gold"], copies()["twin"]) == ([0, -1, 0], [0, 0, -1])
    loaded.index(without_vectors=loaded.name)
    assert copies() == {}
    assert exported(loaded, tmp_path) == VECTORS | {"gold": [0, -3, 0]}
    loaded.index(vectors=loaded.name)
    kg.space(loaded.name).drop(confirm=True)
    assert copies() == {}


def test_what_cannot_be_done_is_explained(demo, loaded):
    space, other = demo.space(loaded.name), demo.corpus("demo")
    poles = {"positive": ["gold", "silver"], "negative": ["rain", "flood"]}
    refused = [
        ("computed elsewhere", lambda: space.angles("gold", vocab="demo")),
        ("computed elsewhere", lambda: space.exemplars("demo")),
        ("computed elsewhere", lambda: demo.axes.create("unmade", space=space.name, **poles)),
        ("drop it first", lambda: space.load_vectors(["a"], [[1, 0, 0]], lang="en", confirm=True)),
        ("--embedding FIELD", lambda: other.index(space=space.name)),
        ("computes its own", lambda: other.add(ROWS, space="demo-en", embedding="vec")),
        ("needs one --space", lambda: other.add(ROWS, embedding="vec")),
        ("another model", lambda: loaded.add(ROWS, space="second", embedding="vec")),
        ("has 2 numbers", lambda: loaded.search("gold", vector=[1, 0])),
        ("NaN", lambda: loaded.search(vector=[1, 0, np.nan])),
        ("needs a vector", lambda: loaded.search("gold", by="angles")),
        ("needs a text", lambda: loaded.search(vector=[1, 0, 0], by="words")),
    ]
    for message, call in refused:
        with pytest.raises(InputError, match=message):
            call()
    assert space.show().supplied
