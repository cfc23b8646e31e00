import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kosgraph import InputError, SimilarityMatrix
from kosgraph.loaders.formats.number_tables import read_rated_pairs, read_values

MATRIX = ",cat,dog,car\ncat,1,0.9,0.2\ndog,0.9,1,0.4\ncar,0.2,0.4,1\n"


@pytest.fixture(scope="module")
def farm(kg):
    kg.corpus("farm").add(["hen egg", "hen egg cow", "cow milk", "hen", "tax"], lang="en")
    return kg.corpus("farm")


@pytest.mark.parametrize(
    "content",
    [
        MATRIX,
        "Similarities\n\n" + MATRIX.replace(",", ";").replace(".", ",") + ";;;\n",
        "word\tcar\tcat\tdog\ncat\t0.2\t1\t0.9\ndog\t0.4\t0.9\t1\ncar\t1\t0.2\t0.4\n",
    ],
)
def test_the_papers_values_from_a_matrix_file(cli, tmp_path, content):
    (tmp_path / "matrix.csv").write_text(content)
    found = cli.json("cohesion", "cat", "dog", "car", "--matrix", tmp_path / "matrix.csv")
    assert [found["ssa"], found["ssv"], found["deviation"]] == pytest.approx(
        [0.5, 0.086667, 0.294392], abs=1e-6
    )
    assert found["least_fitting"] == "car"


@given(st.lists(st.integers(0, 5), min_size=2, max_size=8), st.integers(0, 99))
def test_bounds_and_order(chosen, seed):
    upper = np.triu(np.random.default_rng(seed).random((6, 6)), 1)
    matrix = SimilarityMatrix(list("abcdef"), upper + upper.T + np.eye(6))
    words = ["abcdef"[at] for at in chosen]
    found, backwards = matrix.cohesion(words), matrix.cohesion(words[::-1])
    assert 0 <= found.ssa <= 1
    assert 0 <= found.ssv <= found.ssa * (1 - found.ssa) + 1e-12
    assert (backwards.ssa, backwards.ssv) == pytest.approx((found.ssa, found.ssv))
    assert matrix.cohesion([words[0]] * 2).ssa == 1


def test_from_a_corpus(farm, cli):
    found = cli.json("cohesion", "hen", "egg", "tax", "--corpus", "farm")
    assert found["similarities"] == [[1, 0.8, 0], [0.8, 1, 0], [0, 0, 1]]
    assert (found["ssa"], found["least_fitting"]) == (pytest.approx(0.8 / 3), "tax")
    assert farm.cohesion(["hen", "egg"], by="jaccard").ssa == 2 / 3
    assert farm.cohesion(["hen", "hen"]).ssa == 1


def test_many_and_random_lists(farm, cli, tmp_path):
    (tmp_path / "lists.csv").write_text("hen,egg,\ncow,milk,tax\n")
    found = cli.json("cohesion", "--lists", tmp_path / "lists.csv", "--corpus", "farm")
    assert [one["words"] for one in found["results"]] == [["hen", "egg"], ["cow", "milk", "tax"]]
    draw = ("cohesion", "--random", 16, "--size", 3, "--corpus", "farm", "--seed")
    first = cli.json(*draw, 1, "--plot", tmp_path / "bars.png")
    assert len(first["results"]) == 16
    assert first == cli.json(*draw, 1) != cli.json(*draw, 2)
    assert (tmp_path / "bars.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_is_named(farm, cli):
    assert "'hen' is alone" in cli.error("cohesion", "hen", "--corpus", "farm")
    assert "'eggs' occurs nowhere" in cli.error("cohesion", "hen", "eggs", "--corpus", "farm")
    for values, rule in [
        ([[1, 0.1], [0.2, 1]], "same both ways"),
        ([[1, 2], [2, 1]], "from 0 to 1"),
        ([[1, 0], [0, 0.5]], "must be 1"),
    ]:
        with pytest.raises(InputError, match=rule):
            SimilarityMatrix(["a", "b"], values)


@pytest.mark.parametrize(
    "content",
    [
        "gold,1.5\ntin can,-2\n",
        "Values for 2024\nTerm;Value;\r\ngold;1,5;\r\n;;\r\ntin can;-2;\r\n",
        'term,value\ngold,"1,5"\n"tin can",-2\n',
        "note,Value,Term\nchecked,1.5,gold\n,-2,tin can\n",
        "sep=\t\ngold\t 1.5 \ntin can\t−2\n",
    ],
)
def test_values_as_people_save_them(tmp_path, content):
    (tmp_path / "values.csv").write_text(content, encoding="utf-16")
    assert read_values(tmp_path / "values.csv") == {"gold": 1.5, "tin can": -2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('gold,"1,234"\ntin,2\n', "line 1: cannot be sure"),
        ("gold;1.234\ntin;2\n", "line 1: cannot be sure"),
        ("gold,1\ntin,n/a\n", "line 2: cannot be sure"),
        ("gold,1\ntin,\n", "line 2: expected 2 filled"),
        ("term,value\ngold,\ntin,1\niron,2\n", "line 2: expected 2 filled"),
        ("term,value\ngold,n/a\ntin,1\niron,2\n", "line 2: cannot be sure"),
        ("gold,n/a\ntin,1\niron,2\n", "line 1: cannot be sure"),
        ("gold,\ntin,1\niron,2\n", "line 1: expected 2 filled"),
        ("gold,1\ngold,2\n", "second value"),
        ("gold,1\ntin,2\nTotal,3\n", "line 3: this is the sum"),
    ],
)
def test_doubtful_values_are_refused(tmp_path, content, message):
    (tmp_path / "values.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_values(tmp_path / "values.csv")


def test_rated_pairs_with_spaces_between(tmp_path):
    (tmp_path / "pairs.txt").write_text("# a comment\nsun moon 5.5\ncat dog 7\n")
    assert read_rated_pairs(tmp_path / "pairs.txt") == [("sun", "moon", 5.5), ("cat", "dog", 7)]
