"""The formulas of Kausch and of Otsuka, on the papers' values and on generated vectors."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kosgraph.queries.angles.comparison import agreement, summarise
from kosgraph.queries.angles.geometry import (
    calibrate_spaces,
    calibration,
    degrees,
    nearest,
    on_grid,
    unit,
)
from kosgraph.queries.angles.key_index import KeyIndex
from kosgraph.queries.qualities.direction import direction
from kosgraph.queries.qualities.evaluation import Confusion
from kosgraph.text.passages import sentences, windows

# Kausch's Table 1: an article's mean angle in English minus that in Arabic.
TABLE_1 = [
    6.214369792, 8.902158687, -3.05991257, 6.06601974, 6.101634875, 3.375648818, 1.537106561,
    3.837840794, -6.08495878, 22.01524386, 0.23913082, 9.303928509, -0.58807958, -2.11604202,
    14.26797266, -5.56306966, 8.004979869, -2.88444509, 1.102277847, 4.494729057, 0.755303445,
    6.656590883, 7.716768376, 3.31832679, 1.104749211, -0.76116405, 0.976662377, -2.91380938,
    2.583410747, 8.876932784, 7.54298593, 4.384513787, -1.84065524, 1.701910863, 0.850052484,
]  # fmt: skip

generators = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.integers(2, 9)


def rotation(random, dimensions):
    return np.linalg.qr(random.normal(size=(dimensions, dimensions)))[0]


def test_table_1():
    found = summarise(np.array(TABLE_1))
    assert found.mean == pytest.approx(3.317689, abs=1e-6)
    figures = found.deviation, found.largest, found.smallest
    assert figures == pytest.approx((5.558, 22.015, 0.239), abs=5e-4)
    assert (found.positive, found.negative) == (26, 9)  # the paper's text says 25 and 10


def test_degrees_and_the_zero_vector():
    found = degrees(np.array([[2.0, 0], [0, 0]]), np.array([[5.0, 0], [1, 1], [0, 3], [-1, 0]]))
    np.testing.assert_allclose(found[0], [0, 45, 90, 180])
    assert np.isnan(found[1]).all()


@given(generators, sizes)
def test_angles_are_a_metric_that_ignores_length_and_rotation(random, dimensions):
    points = random.normal(size=(6, dimensions))
    angles = degrees(points, points)
    assert (angles[:, None] <= angles[:, :, None] + angles[None] + 1e-5).all()
    moved = points * random.uniform(0.1, 9, (6, 1)) @ rotation(random, dimensions)
    np.testing.assert_allclose(degrees(moved, moved), angles.T, atol=1e-5)


@given(generators, sizes, st.integers(1, 40))
def test_nearest_is_the_start_of_all_angles_in_order(random, dimensions, k):
    exemplars = unit(random.normal(size=(15, dimensions))).astype(np.float32).repeat(2, axis=0)
    items = random.normal(size=(4, dimensions))
    every = degrees(items, exemplars[::2]).repeat(2, axis=1)
    for (rows, found), own in zip(nearest(items, exemplars, k), every, strict=True):
        assert rows.tolist() == np.argsort(own, kind="stable")[:k].tolist()
        np.testing.assert_allclose(found, own[rows], atol=1e-6)


@given(generators, sizes)
def test_calibration_is_the_same_in_a_rotated_space(random, dimensions):
    exemplars, turn = unit(random.normal(size=(12, dimensions))), rotation(random, dimensions)
    item = random.normal(size=dimensions)
    np.testing.assert_allclose(
        calibration(exemplars @ turn) @ (item @ turn), calibration(exemplars) @ item, atol=1e-9
    )
    np.testing.assert_allclose(agreement(exemplars, exemplars @ turn), 1)


@given(generators, sizes, sizes, st.integers(2, 30))
def test_calibrated_spaces_give_the_products_of_all_coordinates(random, ours, theirs, classes):
    asked, own = (unit(random.normal(size=(classes, size))) for size in (ours, theirs))
    query, document = random.normal(size=ours), random.normal(size=theirs)
    across, coordinates = calibrate_spaces(asked, own), calibration(own) @ document
    placed = document @ across.documents
    assert len(placed) <= theirs
    assert query @ across.queries @ placed == pytest.approx(
        calibration(asked) @ query @ coordinates
    )
    assert np.linalg.norm(placed) == pytest.approx(np.linalg.norm(coordinates))


@given(generators)
def test_products_on_the_grid_are_exact(random):
    points = on_grid(random.normal(size=(20, 300)))
    np.testing.assert_array_equal(points @ points.T, points.astype("f8") @ points.astype("f8").T)


def test_the_confusion_matrix_of_the_paper():
    best = Confusion(1331, 311, 142, 248)
    assert (best.accuracy, best.macro_f1) == pytest.approx((0.777, 0.689), abs=5e-4)
    assert Confusion(1331 + 142, 311 + 248, 0, 0).accuracy == pytest.approx(0.725, abs=5e-4)
    assert Confusion(3, 0, 0, 0).macro_f1 == 1


@given(generators, st.integers(2, 5))
def test_the_normal_is_the_cofactor_expansion_of_the_other_singular_vectors(random, dimensions):
    positive, negative = random.normal(size=(2, 4, dimensions))
    found = direction(positive + 3, negative)
    basis = np.linalg.svd(np.vstack([positive + 3, negative]) - found.centre)[2]
    others = np.delete(basis, np.abs(basis @ found.normal).argmax(), axis=0)
    cofactors = [(-1) ** j * np.linalg.det(np.delete(others, j, 1)) for j in range(dimensions)]
    assert abs(cofactors @ found.normal) == pytest.approx(1)


@given(generators, sizes)
def test_alpha_is_the_highest_of_the_directions_that_are_not_null(random, pairs):
    positive, negative = random.normal(size=(2, pairs, 30))
    centred = np.vstack([positive, negative]) - (positive + negative).mean(axis=0) / 2
    signs = np.sign(centred @ np.linalg.svd(centred)[2][: 2 * pairs - 1].T)
    alphas = np.abs(signs[:pairs].sum(axis=0) - signs[pairs:].sum(axis=0)) / (2 * pairs)
    found = direction(positive, negative)
    assert found.alpha == alphas.max()
    own = np.sign(found.poles[:pairs]).sum() - np.sign(found.poles[pairs:]).sum()
    assert own / (2 * pairs) == found.alpha
    assert found.poles.sum() == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(direction(negative, positive).normal, -found.normal, atol=1e-7)
    np.testing.assert_allclose(direction(positive + 5, negative + 5).poles, found.poles, atol=1e-7)


def test_the_widest_direction_need_not_be_the_best():
    found = direction(np.array([[9.0, 1], [-9, 1]]), np.array([[9.0, -1], [-9, -1]]))
    assert (found.normal.round(9).tolist(), found.alpha) == ([0, 1], 1)


def test_a_tie_goes_to_the_larger_singular_value():
    positive = np.array([[5.0, 0.1], [0.1, 1]])
    assert direction(positive, -positive).normal[0] > 0.99


def test_equal_poles_have_no_direction():
    assert direction(np.ones((2, 3)), np.ones((2, 3))) is None


def test_a_word_finds_its_commonest_plain_spelling():
    lexicon = KeyIndex.of(["#gold", "Gold", "gold", "New_York", "ENTITY/Soviet_Union", "Straße"])
    asked = ["gold", "GOLD", "#gold", "new york", "ENTITY/soviet union", "STRASSE", "soviet union"]
    assert [lexicon.find(word) for word in asked] == [2, 1, 0, 3, 4, 5, None]


def test_sentences_span_wrapped_lines_and_abbreviations():
    text = "A TITLE THAT STANDS ON ITS LINE\nDr. Lee saw the\nRiver Nile rise.  It fell again."
    assert [text[a:b] for a, b in sentences(text, 500)] == [
        "A TITLE THAT STANDS ON ITS LINE",
        "Dr. Lee saw the\nRiver Nile rise.",
        "It fell again.",
    ]


@given(st.text("ab Z.\n。经😀", max_size=400), st.integers(40, 200))
def test_passages_hold_every_character_once(text, limit):
    spans = sentences(text, limit)
    for pieces in (spans, windows(text, spans, limit)):
        assert "".join("".join(text[a:b] for a, b in pieces).split()) == "".join(text.split())
