from hypothesis import given, strategies as st

from kosgraph.queries.sets import ranges

SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=6)


def as_ranges(spans):
    row = ranges.matrix([0] * len(spans), [a for a, _ in spans], [b for _, b in spans], (1, 30))
    return ranges.bounds(row.indices, row.indices + row.data)


@given(SPANS, SPANS)
def test_ranges_behave_as_sets(first, second):
    a, b = ({n for span in spans for n in range(*span)} for spans in (first, second))
    one, other = as_ranges(first), as_ranges(second)
    for operator, expected in {"&": a & b, "|": a | b, "-": a - b}.items():
        found = ranges.combined(operator, one, other)
        assert ranges.members(found[::2], found[1::2]).tolist() == sorted(expected)
    assert ranges.counts_within(one, other[::2], other[1::2]).sum() == len(a & b)
