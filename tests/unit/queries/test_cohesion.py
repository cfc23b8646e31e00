import numpy as np
import pytest
from hypothesis import given, strategies as st

from kosgraph import InputError, SimilarityMatrix
from kosgraph.loaders.formats.number_tables import read_rated_pairs, read_values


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
