import numpy as np
from hypothesis import given, strategies as st

from kosgraph.arrays import sparse
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.ontology.checks.links import _implied

SIZE = 9
LINKS = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=16)


@given(LINKS)
def test_ancestry_equals_the_transitive_closure(links):
    broader = sparse([a for a, _ in links], [b for _, b in links], (SIZE, SIZE))
    step = broader.toarray() > 0
    under = np.linalg.matrix_power(step | np.eye(SIZE, dtype=bool), SIZE)
    ancestry, concepts = Ancestry(broader), np.arange(SIZE)
    np.testing.assert_array_equal(ancestry.is_under(concepts[:, None], concepts), under)
    for concept in range(SIZE):
        assert sorted(ancestry.below(concept)) == np.flatnonzero(under[:, concept]).tolist()
    pairs = [(a, b) for a in range(SIZE) for b in range(SIZE)]
    assert _implied(set(links), pairs) == {pair for pair in pairs if (step @ under)[pair]}
