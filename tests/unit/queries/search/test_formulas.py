"""Translation and ranking as pure functions."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array

from kosgraph.queries.search import bm25
from kosgraph.queries.search.fusion import fuse
from kosgraph.queries.search.signals.angles.model_signal import PassageScorer
from kosgraph.queries.search.signals.angles.word_vector_signal import CosineScorer
from kosgraph.queries.search.signals.words.word_signal import WordSignal
from kosgraph.queries.translation.lexicon import Lexicon, renumbering
from kosgraph.queries.translation.ngram_index import NgramIndex
from kosgraph.queries.translation.spelling import Spelling, romanised

word_lists = st.sets(st.text("abs", min_size=1, max_size=5), max_size=30).map(sorted)


def test_spelling_learns_a_regular_change_among_unrelated_pairs():
    english = ["shelter", "shrimp", "fashion", "marshal", "shadow", "bishop", "sheriff", "shampoo"]
    pairs = [(word.replace("sh", "x"), word) for word in english]
    noise = [("perro", "hound"), ("ciudad", "town"), ("lluvia", "rain")]
    sources = [source for source, _ in pairs + noise]
    first = np.zeros(1, int)

    def odds(model, target):
        return model.compare(["waxington"], [target], first, first).odds[0]

    learned, untrained = Spelling.learned(pairs + noise, sources), Spelling.learned([], sources)
    assert odds(learned, "washington") > 10 * odds(untrained, "washington")
    assert odds(learned, "washington") > 1000 * odds(learned, "wellington")


def test_romanising_keeps_one_entry_for_each_word():
    assert romanised(["москва", "", "größe", "42", "北京"]) == [
        "moskva",
        "",
        "grosse",
        "",
        "beijing",
    ]


@given(word_lists, word_lists)
def test_catching_up_equals_building_anew(before, after):
    lexicon, fresh = Lexicon.of(after, "en", Lexicon.of(before, "en")), Lexicon.of(after, "en")
    assert (lexicon.stems, list(lexicon.stem_of)) == (fresh.stems, list(fresh.stem_of))
    moved, added = renumbering(before, after)
    changed = NgramIndex.of(before, (2, 3)).changed(moved, added, [after[at] for at in added])
    anew = NgramIndex.of(after, (2, 3))
    for part in "indptr", "indices", "data":
        assert np.array_equal(getattr(changed.postings, part), getattr(anew.postings, part))


def test_a_word_is_its_own_nearest_neighbour():
    links = NgramIndex.of(["harvest", "harvester", "wheat"], (3, 4)).nearest(["harvest"], 5)
    cosines = dict(zip(links.end.tolist(), links.weight.tolist(), strict=True))
    assert cosines.keys() == {0, 1}
    assert cosines[1] < cosines[0] == pytest.approx(1)


def test_impacts_are_bm25():
    counts, lengths = csr_array(np.float32([[2, 0, 1]])), np.float32([10, 5, 15])
    weights = bm25.idf(bm25.frequencies(counts), 3)
    found = bm25.impacts(counts, weights, bm25.length_norms(lengths)).toarray()[0]
    idf = math.log(1 + 1.5 / 2.5)
    assert found == pytest.approx([idf * 4.4 / 3.2, 0, idf * 2.2 / 2.65], abs=1e-3)


@pytest.mark.parametrize("k", [1, 10, 300])
def test_skipping_common_words_changes_no_ranking(k):
    random = np.random.default_rng(k)
    shares = 0.8 / np.arange(1, 81)[:, None] ** 1.2
    levels = random.integers(1, 4, (80, 4000)) * np.ceil(-np.log(shares))  # many ties
    weights = csr_array(np.float32((random.random((80, 4000)) < shares) * levels))
    asked = csr_array(np.float32(random.random((200, 80)) < 0.05))
    for row, found in zip(
        (asked @ weights).toarray(), bm25.best_of_each(asked, weights, k), strict=True
    ):
        assert all(map(np.array_equal, found, bm25.best(row, k)))


def test_a_space_that_tells_nothing_apart_keeps_the_order_of_the_words():
    by_words = np.float32([3, 0, 6, 1])
    flat = np.float32([0.8, 0.8, 0.8, 0.8])
    words = object.__new__(WordSignal)  # fusion needs none of the scorers' data
    fused = fuse([words, PassageScorer(None, "en")], [by_words, flat], "gold", None)
    assert list(np.argsort(-fused.scores)) == [2, 0, 3, 1]
    assert fused.scores[1] == fused.floor
    without_vectors = np.full(4, -np.inf, np.float32)
    fused = fuse([words, CosineScorer(None, "en")], [by_words, without_vectors], "gold", None)
    assert not fused.parts[1].any()


def hits(scorers, scores, text="gold", allowed=None):
    fused = fuse(scorers, scores, text, allowed)
    return bm25.best(fused.scores, len(fused.scores), fused.floor)[0].tolist()


@pytest.mark.parametrize("size", [200, 20_000])
def test_a_space_reorders_the_matches_and_adds_only_what_stands_out(size):
    scorers = [object.__new__(WordSignal), CosineScorer(None, "en")]
    by_words = np.zeros(size, np.float32)
    noise = np.float32(np.random.default_rng(0).normal(0, 0.07, size))
    assert hits(scorers, [by_words, noise]) == hits(scorers[1:], [noise]) == []
    by_words[:2], noise[:3] = 5, (-0.1, 0.1, 0.7)
    assert hits(scorers, [by_words, noise]) == [1, 0, 2]
    assert hits(scorers, [by_words, noise], allowed=np.arange(size) != 1) == [0, 2]
    assert hits(scorers[1:], [noise]) == [2]


def test_a_longer_query_need_not_come_as_close():
    scorers = [object.__new__(WordSignal), CosineScorer(None, "en")]
    scores = np.zeros((2, 100), np.float32)
    scores[1, 7] = 0.3
    assert hits(scorers, scores, "what is the gold for") == []
    assert hits(scorers, scores, "gold mines closed") == [7]


def test_widely_spread_noise_makes_few_hits_however_large_the_corpus():
    noise = np.float32(np.random.default_rng(0).normal(0, 0.2, 50_000))
    assert 5 < len(hits([CosineScorer(None, "en")], [noise])) < 30
