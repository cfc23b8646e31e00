"""The paper's values, and its properties on generated sets."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays

from kosgraph import DistanceMatrix
from kosgraph.arrays import sparse
from kosgraph.errors import InputError
from kosgraph.queries.sets import formulas
from kosgraph.queries.sets.expressions import Concept, Term
from kosgraph.queries.sets.extension import compatibility, katetov, mcshane_whitney, slopes
from kosgraph.queries.sets.family import _shared_atoms
from kosgraph.queries.sets.syntax import parse, parse_list
from kosgraph.queries.sets.vectors import q_of_weights, weighted_sets

sets = st.frozensets(st.integers(0, 9), min_size=1)
weights = st.lists(st.floats(0.1, 10), min_size=10, max_size=10)
points = st.integers(2, 12).flatmap(lambda n: arrays(float, (n, 3), elements=st.floats(-9, 9)))
SINGLETONS = 2 - 2 * np.eye(3)


def measuring(weight):
    def mu(atoms):
        return sum(weight[atom] for atom in atoms)

    return mu, lambda formula, a, b: formula(mu(a), mu(b), mu(a & b))


@given(sets, sets, weights)
def test_quasi_metrics_and_the_index(a, b, weight):
    mu, of = measuring(weight)
    left = of(formulas.q_left, a, b)
    assert left == pytest.approx(mu(a - b), abs=1e-9)
    assert left == pytest.approx(mu(a) * (1 - of(formulas.index_a, a, b)), abs=1e-9)
    assert left == pytest.approx(of(formulas.q_right, b, a))
    assert of(formulas.q, a, b) == pytest.approx(mu(a ^ b), abs=1e-9)


@pytest.mark.parametrize("name", ["q_left", "q_right", "q", "q_max", "steinhaus"])
@given(sets, sets, sets, weights)
def test_triangle_inequality(name, a, b, c, weight):
    _, of = measuring(weight)
    distance = formulas.FORMULAS[name]
    assert of(distance, a, c) <= of(distance, a, b) + of(distance, b, c) + 1e-9


@given(sets, sets, sets, weights)
def test_theorem_1(a, b, c, weight):
    mu, of = measuring(weight)
    gap = abs(of(formulas.index_a, a, c) - of(formulas.index_a, a, b))
    assert gap <= of(formulas.q, b, c) / mu(a) + 1e-9


@pytest.mark.parametrize(
    ("index_a", "index_b", "size_b", "q"),
    [
        pytest.param(0.233, 0.476, 4.110, 8.167, id="silver"),
        pytest.param(0.03, 0.362, 0.573, 7.970, id="medal"),
        pytest.param(0.64, 0.204, 25.270, 22.937, id="blue"),
        pytest.param(0.01, 0.149, 0.542, 8.223, id="reserves"),
        pytest.param(0.046, 0.185, 1.460, 8.669, id="coin"),
        pytest.param(0.027, 0.27, 0.771, 8.191, id="rubber"),
        pytest.param(0.021, 0.088, 0.379, 8.021, id="diamonds"),
        pytest.param(0.032, 0.136, 1.820, 9.162, id="tin"),
        pytest.param(0.02, 0.21, 0.288, 7.911, id="timber"),
    ],
)
def test_table_1(index_a, index_b, size_b, q):
    # The counts are estimates, so each side implies an overlap of its own.
    gold = 7.840
    left = formulas.q_left(gold, size_b, gold * index_a)
    assert left + formulas.q_right(gold, size_b, size_b * index_b) == pytest.approx(q, abs=5e-4)


@pytest.mark.parametrize(
    ("values", "lip", "kat", "com"),
    [((1, 2, 3), 1, 2 / 3, 2), ((0, 1, 2), 1, 2, 2), ((3, 0, 1), 1.5, 2, 3)],
)
def test_features_of_three_singletons(values, lip, kat, com):
    values = np.array(values, float)
    assert slopes(values, SINGLETONS).max() == lip
    assert katetov(values, SINGLETONS) == kat
    assert compatibility(values, SINGLETONS) == com


@given(st.lists(sets, min_size=3, max_size=7, unique=True), st.data())
def test_compatibility_and_extension(family, data):
    known = len(family) - 1
    numbers = st.lists(st.integers(-50, 50), min_size=known, max_size=known, unique=True)
    values = np.array(data.draw(numbers), float)
    q = np.array([[len(a ^ b) for b in family] for a in family], float)
    lip = slopes(values, q[:known, :known]).max()
    assert compatibility(values, q[:known, :known]) >= 1 - 1e-9
    extended = np.mean(mcshane_whitney(values, lip, q[:, :known]), axis=0)
    assert extended[:known] == pytest.approx(values)
    assert slopes(extended, q).max() == pytest.approx(lip)


@pytest.mark.parametrize(
    ("distances", "expected"),
    [
        ([[0, 1, 2], [1, 0, 1], [2, 1, 0]], np.diag([1, 0, 1])),
        ([[0, 1, 2], [1, 0, 3], [2, 3, 0]], np.diag([0, 1, 2])),
        (
            [[0, 1, 2, 2], [1, 0, 3, 2], [2, 3, 0, 2], [2, 2, 2, 0]],
            np.array([[2, 1, 0, -1], [1, 4, -1, 0], [0, -1, 6, 1], [-1, 0, 1, 4]]) / 4,
        ),
    ],
)
def test_theorem_2_examples(distances, expected):
    found = DistanceMatrix("abcd"[: len(distances)], distances).weighted_sets()
    assert found.weights == pytest.approx(expected)
    assert found.q().values == pytest.approx(np.array(distances))


def test_theorem_2_from_a_file(cli, save):
    table = save("example.csv", ",a,b,c,d\na,0,1,2,2\nb,1,0,3,2\nc,2,3,0,2\nd,2,2,2,0\n")
    found = cli.json("embed", "sets", "--matrix", table)
    assert found["weights"][0] == pytest.approx([1 / 2, 1 / 4, 0, -1 / 4])
    assert cli.run("embed", "sets", "a", "b", "--matrix", table).exit_code == 2


@pytest.mark.parametrize(
    ("distances", "message"),
    [
        ([[0, 1], [2, 0]], "'a' and 'b' must be the same both ways"),
        ([[0, -1], [-1, 0]], "must be a number of 0 or more"),
        ([[0, np.inf], [np.inf, 0]], "must be a number of 0 or more"),
        ([[0, 1], [1, 1]], "'b' and 'b' must be 0"),
        ([[0, 1], [1]], "one row and one column for each word"),
    ],
)
def test_what_is_not_a_distance_matrix(distances, message):
    with pytest.raises(InputError, match=message):
        DistanceMatrix(["a", "b"], distances)


@given(points)
def test_theorem_2_there_and_back(vectors):
    n = len(vectors)
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    found = weighted_sets(list(map(str, range(n))), vectors, "euclidean")
    atoms = [{(min(i, j), max(i, j)) for j in range(n)} for i in range(n)]
    by_definition = [[sum(found.weights[atom] for atom in a ^ b) for b in atoms] for a in atoms]
    assert np.array(by_definition) == pytest.approx(distances, abs=1e-9)
    kuratowski = q_of_weights(found.weights)
    assert np.abs(kuratowski[:, None] - kuratowski).max(2) == pytest.approx(distances, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "e-mail",
        "R&D",
        "AT&T",
        "C++",
        "I/O",
        "10:30",
        "gold's",
        "below",
        "a `b` $c",
        "Mercury (planet)",
    ],
)
def test_plain_words_need_no_escaping(text):
    assert parse(text) == Term(text)


def test_syntax():
    assert parse('"a & ""b"""') == Term('a & "b"')
    assert parse("gold&silver") == Term("gold") & "silver"
    assert parse("gold -silver") == Term("gold") - "silver"
    assert parse("gold - v:Mercury (planet)") == "gold" - Concept("v:Mercury (planet)")
    assert parse('subject(below(v:"A & B"))') == Concept("v:A & B", below=True, by="subject")
    assert parse_list('a b, "c, d",1,000') == [Term("a b"), Term("c, d"), Term("1,000")]
    with pytest.raises(InputError, match="limits"):
        parse("(" * 5000)


@given(
    st.recursive(
        st.sampled_from([Term("gold"), Term("tin can"), Concept("v:Iron ore", below=True)]),
        lambda parts: st.builds(
            lambda a, b, how: getattr(a, how)(b),
            parts,
            parts,
            st.sampled_from(["__and__", "__or__", "__sub__"]),
        ),
        max_leaves=8,
    )
)
def test_a_set_reads_back_from_its_text(expression):
    assert parse(str(expression)) == expression


def test_large_and_small_sets_share_what_a_plain_product_says():
    density = np.array([0.5, 0.002, 0.9, 0.01, 0, 0.1])[:, None]
    members = np.random.default_rng(0).random((6, 1000)) < density
    shared = _shared_atoms(sparse(*members.nonzero(), members.shape))
    assert (shared == members.astype(int) @ members.T).all()
