"""Passages, and the index of what only the texts say."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kosgraph.graph.cache.encoding import take_apart
from kosgraph.store.text_index import TextIndex
from kosgraph.text.passages import passages

PIECES = ["Tin fell again. ", "co-op ", "\n\n", "\r\n", "锡价下跌。", "x" * 700, "zinc " * 90, " "]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(texts)
def test_passages_are_short_and_cover_the_text_once(text):
    found = [text[start:end] for start, end in passages(text)]
    assert all(0 < len(one) <= 1000 and one == one.strip() for one in found)
    assert "".join("".join(found).split()) == "".join(text.split())


def test_a_paragraph_is_a_passage_with_its_heading():
    first, second = "Tin fell again. " * 20, "Zinc rose again. " * 20
    text = f"Tin\n\n{first}\r\n\r\nZinc\n\n{second}"
    found = [text[start:end] for start, end in passages(text)]
    assert found == [f"Tin\n\n{first.strip()}", f"Zinc\n\n{second.strip()}"]


@given(st.lists(st.tuples(st.sampled_from(["kept", "removed", "added"]), texts), max_size=6))
def test_a_patched_index_equals_a_fresh_one(documents):
    def index(*kinds):
        chosen = [text for kind, text in documents if kind in kinds]
        rows = [(at, text[:20], text) for at, text in enumerate(chosen)]
        return TextIndex.of(reversed(rows), len(rows))

    keep = np.array([kind == "kept" for kind, _ in documents if kind != "added"], bool)
    is_new = np.array([kind == "added" for kind, _ in documents if kind != "removed"], bool)
    kept_at, new_at = np.flatnonzero(~is_new), np.flatnonzero(is_new)
    patched = index("kept", "removed").merged(keep, kept_at, index("added"), new_at)
    fresh = take_apart(index("kept", "added"))
    assert all(np.array_equal(part, fresh[name]) for name, part in take_apart(patched).items())


@pytest.mark.timeout(60)
@pytest.mark.parametrize("repeated", ["\n\n", "a-", "- ", "'"])
def test_a_monotonous_text_is_indexed(repeated):
    index = TextIndex.of([(0, "", f"tin {repeated * 200_000}")], 1)
    assert "tin" in index.passages.words.names
    assert all(len(name) <= 256 for name in index.hyphenated.names)
