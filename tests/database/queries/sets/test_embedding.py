import numpy as np
import pytest

WORDS = ["gold", "silver", "copper", "wheat"]


@pytest.fixture
def vectors(kg, name):
    values = np.random.default_rng(0).normal(size=(4, 6)).astype(np.float32)
    kg.space(name).load_vectors(WORDS, values, lang="en")
    return values


def test_vectors_to_sets(kg, cli, name, vectors, tmp_path):
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    assert kg.weighted_sets(WORDS, space=name).q().values == pytest.approx(distances, abs=1e-5)
    (tmp_path / "words.txt").write_text("copper\r\n\r\nwheat\r\n")
    found = cli.json(
        "embed", "sets", *WORDS[:2], "--words", tmp_path / "words.txt", "--space", name
    )
    assert (found["words"], found["error"]) == (WORDS, pytest.approx(0, abs=1e-9))
    assert "tin" in cli.error("embed", "sets", "gold", "tin", "--space", name)


def test_sets_to_vectors(demo, cli):
    rows = np.array(cli.json("embed", "vectors", *WORDS, "--corpus", "demo")["values"])
    assert np.abs(rows[0] - rows[3]).max() == demo.corpus("demo").measure("gold", "wheat").q


def test_q_beside_vector_distances(demo, cli, name, vectors, tmp_path):
    options = ("--corpus", "demo", "--space", name, "--plot", tmp_path / "table.svg")
    found = cli.json("embed", "compare", *WORDS, *options)
    q = [demo.corpus("demo").measure("gold", word).q for word in WORDS[1:]]
    euclidean = np.linalg.norm(vectors[1:] - vectors[0], axis=1)
    assert found["distances"]["q"] == q
    assert found["distances"][f"{name} euclidean"] == pytest.approx(euclidean, rel=1e-5)
    assert [np.mean(one) for one in found["scaled"].values()] == pytest.approx([np.mean(q)] * 3)


def test_a_corpus_as_a_space(demo, cli, name):
    cli("embed", "space", name, "--corpus", "demo", "--lang", "en", "--dimensions", 20)
    closest = demo.space(name).angles("doctors and patients", vocab="demo", k=1)[0]
    assert closest.label in ("hospitals", "vaccines", "disease")
    demo.axes.create(name, space=name, positive="gold,silver", negative="wheat,maize")
    scores = [one.score for one in demo.axes.score(name, ["bullion", "grain"])]
    assert scores[0] > 0 > scores[1]
    assert "--yes" in cli.error("embed", "space", name, "--corpus", "demo")
