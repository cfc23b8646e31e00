"""A new ranking signal needs one new file, and its name in the list of signals."""

import pickle
import sys

import pytest

from kosgraph import InputError
from kosgraph.queries.search import searcher, signals
from kosgraph.workers import Workers

BREVITY = '''
"""Prefer short documents."""

from dataclasses import dataclass

import numpy as np

from kosgraph.queries.search.signals.base import Contribution, Explanation, QueryResult, Signal
from kosgraph.records import Record


class Length(Record):
    words: int

    def __str__(self):
        return f"only {self.words} words"


class BrevitySignal(Signal):
    name = "brevity"
    weight = 2.0

    def __init__(self, lengths):
        self._lengths = lengths

    def scores(self, queries):
        return [np.float32(1 / self._lengths) for _ in queries]

    def search(self, query):
        return QueryResult(self.scores([query.text])[0], self._explain)

    def _explain(self, hits):
        for hit, score in hits:
            evidence = [Length(int(self._lengths[hit.document]))]
            yield Explanation([Contribution(self.name, score, evidence)])


def open_signals(context, language):
    lengths = context.snapshot.terms.counts.sum(axis=0)
    return [BrevitySignal(lengths)] if language == "en" else []
'''
TEXTS = {"long": "gold gold gold gold", "short": "gold coins", "other": "rye oats wheat barley"}


@pytest.fixture
def brevity(tmp_path, monkeypatch):
    (tmp_path / "brevity.py").write_text(BREVITY)
    monkeypatch.setattr(signals, "__path__", [*signals.__path__, str(tmp_path)])
    monkeypatch.setattr(signals, "SIGNALS", [*signals.SIGNALS, "brevity"])
    yield
    sys.modules.pop(f"{signals.__name__}.brevity", None)


@pytest.fixture
def corpus(kg, name):
    kg.corpus(name).add([{"id": id_, "text": text} for id_, text in TEXTS.items()], lang="en")
    return kg.corpus(name)


def scores(hits):
    return [(hit.id, hit.score) for hit in hits]


def test_a_new_signal_changes_the_ranking_and_is_explained(corpus, request):
    by_words = dict(scores(corpus.search("gold", lang="en")))
    assert list(by_words) == ["long", "short"]
    request.getfixturevalue("brevity")

    hits, words = corpus.search("gold", lang="en"), by_words["short"] / by_words["long"]
    assert scores(hits) == [("short", pytest.approx(words + 2)), ("long", 2), ("other", 1)]
    evidence = hits.to_json()["results"][0]["evidence"]
    assert list(evidence) == ["words", "concepts", "angles", "shares", "brevity"]
    assert evidence["brevity"] == [{"words": 2}]
    expected = {"words": words / (words + 2), "brevity": 2 / (words + 2)}
    assert evidence["shares"] == pytest.approx(expected)
    assert "brevity 50%  only 4 words" in str(hits[1])
    assert [hit.id for hit in corpus.similar("long")] == ["short", "other"]


def test_a_new_signal_can_be_the_only_one(corpus, brevity):
    hits = corpus.search("gold", lang="en", by="brevity", k=2)
    assert scores(hits) == [("short", 0.5), ("long", 0.25)]
    assert hits[0].evidence.shares == {"brevity": 1}
    with pytest.raises(InputError, match="cannot be searched by brevity"):
        corpus.search("gold", lang="de", by="brevity")


def test_a_new_signal_has_a_share_beside_the_angles(demo, brevity):
    hits = demo.corpus("demo").search("gold prices", lang="en", doc_lang="en")
    shares = hits[0].evidence.shares
    assert shares.keys() == {"words", "concepts", "angles", "brevity"}
    assert min(shares.values()) > 0
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("by", [None, "words", "angles", "brevity"])
def test_batches_can_be_sent_to_workers_and_score_like_single_queries(
    demo, brevity, monkeypatch, by
):
    run_locally, sent = Workers.map, []

    def pickling_map(workers, function, shared, items):
        sent.append(pickle.loads(pickle.dumps((function, shared, list(items)))))
        return run_locally(workers, *sent[-1])

    corpus, texts = demo.corpus("demo"), ["gold prices", "wheat harvest", "malaria"]
    single = [scores(corpus.search(text, lang="en", by=by)) for text in texts]
    monkeypatch.setattr(Workers, "map", pickling_map)
    monkeypatch.setattr(searcher, "_QUERIES_PER_BATCH", 2)
    assert [scores(ranking) for ranking in corpus.search_batch(texts, lang="en", by=by)] == single
    assert all(single)
    assert [len(batches) for *_, batches in sent] == [2]
