"""Operations on arrays, against their plain definitions."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array

from kosgraph import arrays


@given(st.integers(0, 10_000), st.integers(0, 9), st.integers(1, 12), st.sampled_from([3, 10**6]))
def test_the_top_of_a_product_breaks_ties_by_column(seed, rows, k, block):
    random = np.random.default_rng(seed)
    left, right = (
        random.choice([0, 0, 0, 1, 2], shape).astype(np.float32) for shape in ((rows, 5), (5, 10))
    )
    expected = [
        (row, column, values[column])
        for row, values in enumerate(left @ right)
        for column in np.argsort(-values, kind="stable")[:k]
        if values[column]
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrays, "_CELLS_PER_BLOCK", block)
        found = arrays.top_of_product(csr_array(left), csr_array(right), k)
    assert list(zip(*found, strict=True)) == expected


def test_the_whole_product_is_never_in_memory():
    left = csr_array(np.ones((2000, 1), np.float32))
    right = csr_array(np.arange(1, 20_001, dtype=np.float32)[None])
    tracemalloc.start()
    _, columns, _ = arrays.top_of_product(left, right, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert columns.tolist() == [19_999, 19_998] * 2000
    assert peak < 32e6  # the product has 320 MB
