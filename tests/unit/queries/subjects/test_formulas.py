import numpy as np
import pytest

from kosgraph.queries.subjects import evaluation


def test_the_measures_are_annifs():
    hits = np.zeros((3, 10), bool)
    hits[0, [0, 2]] = hits[1, 1] = True
    given, wanted = np.array([10, 2, 0]), np.array([3, 1, 2])
    assert evaluation.f1(hits, given, wanted, 5) == pytest.approx((4 / 8 + 2 / 3 + 0) / 3)
    assert evaluation.precision(hits, given, 5) == pytest.approx((2 / 5 + 1 / 2 + 0) / 3)
    second = 1 / np.log2(3)
    assert evaluation.ndcg(hits, wanted, 10) == pytest.approx((1.5 / (1.5 + second) + second) / 3)
