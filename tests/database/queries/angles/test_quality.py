"""Spaces on public data, and a real model."""

import json
import shutil

import numpy as np
import pytest

import kosgraph
from kosgraph.queries.angles import models
from kosgraph.queries.search.signals.angles.space_selection import angle_signals
from kosgraph.store.snapshots import snapshot

pytestmark = pytest.mark.slow

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
THESAURI = ("stw-9.06.ttl.gz", "unesco-2024.nt.gz", "iptc-mediatopic-2022.ttl.gz")
STORY = (
    "The committee met on Monday morning. Gold prices rose sharply in London. It rained all day."
)


@pytest.fixture(scope="module")
def words(kg, data):
    spaces = {lang: kg.space(f"public-{lang}") for lang in ("en", "de")}
    for lang, space in spaces.items():
        space.load(data / "vectors" / f"{lang}-300.vec.gz", lang=lang)
    yield spaces["en"].name
    for space in spaces.values():
        space.drop(confirm=True)


@pytest.fixture(scope="module")
def model(kg):
    pytest.importorskip("sentence_transformers")
    space = kg.space("public-model")
    space.load_model(MODEL)
    yield space
    space.drop(confirm=True)


def ranker(kg, name, lang):
    catalog = kg.graph.probe()
    return angle_signals(kg.graph, catalog, snapshot(kg.graph, catalog, name), lang)[0]


def ndcg(kg, data, corpus, lang):
    ids = snapshot(kg.graph, kg.graph.probe(), corpus).ids
    answers = [ids.index(line.split()[2]) for line in (data / "xquad/qrels.txt").open()]
    questions = [json.loads(line)["text"] for line in (data / f"xquad/queries.{lang}.jsonl").open()]
    scores = ranker(kg, corpus, lang).scores(questions)
    ranks = (scores >= scores[range(len(answers)), answers][:, None]).sum(axis=1)
    return np.where(ranks <= 10, 1 / np.log2(ranks + 1), 0).mean()


def test_german_questions_find_english_paragraphs(kg, data, words, name):
    corpus = kg.corpus(name)
    corpus.load(data / "xquad/corpus.en.jsonl", lang="en", space=words)
    for number, file in enumerate(THESAURI):
        kg.vocabulary(f"{name}-{number}").load(data / "vocabularies" / file)
        corpus.index(vocab=f"{name}-{number}")
        assert ndcg(kg, data, name, "de") >= 0.56


def test_sentiment_in_word_vectors(kg, data, words):
    tweets = data / "sentiment/semeval-2013-test.jsonl"
    assert kg.axes.evaluate("sentiment", tweets, space=words).macro_f1 >= 0.75


def test_sentiment_in_the_model(kg, data, model):
    tweets = data / "sentiment/semeval-2013-test.jsonl"
    assert kg.axes.evaluate("sentiment", tweets, space=model.name).macro_f1 >= 0.81
    (found,) = kg.axes.score("sentiment", "Das Essen war wunderbar", space=model.name)
    assert (found.score > 0, found.words[0].word) == (True, "wunderbar")


def test_a_model_encodes_nothing_twice(kg, model, name, home, tmp_path, monkeypatch):
    (tmp_path / "v.csv").write_text("uri,label_en\nurn:gold,Gold\nurn:rivers,Rivers\nurn:law,Law\n")
    kg.vocabulary(name).load(tmp_path / "v.csv")
    documents = [{"id": "a", "text": STORY}, {"id": "b", "text": "The Nile flooded."}]
    kg.corpus(name).add(documents, lang="en", vocab=name, space=model.name)
    text, label = models.encode(MODEL, ["أسعار الذهب", "Gold"])
    expected = np.degrees(np.arccos(text @ label / np.linalg.norm(text) / np.linalg.norm(label)))
    closest = model.angles("أسعار الذهب", vocab=name)[0]
    assert (closest.label, closest.degrees) == ("Gold", pytest.approx(expected, abs=1e-2))

    encoded, encode = [], models.encode
    monkeypatch.setattr(
        models, "encode", lambda *given: (encoded.extend(given[1]), encode(*given))[1]
    )
    shutil.rmtree(home / "cache")
    with kosgraph.connect() as fresh:
        fresh.corpus(name).add([{**documents[0], "topic": "metals"}, {"id": "c", "text": "New."}])
        fresh.corpus(name).index()
        fresh.corpus(f"{name}-copy").add(documents, lang="en", space=model.name)
        assert fresh.space(model.name).document_angles(name, "b", vocab=name)[0].label == "Rivers"
        found = ranker(fresh, name, "es")
        assert found.scores(["precio del oro"]).argmax() == 0
        evidence = found.explain("precio del oro", 0)
        assert found.like(1).argmax() == 1
    assert encoded == ["New.", "precio del oro"]
    assert STORY[slice(*evidence.passage)] == "Gold prices rose sharply in London."
    assert evidence.concepts[0].label == "Gold"

    kg.corpus(name).add([{"id": "b", "text": "Bullion is dear, and so is the price of gold."}])
    kg.corpus(name).remove("a")
    assert ranker(kg, name, "es").scores(["precio del oro"])[0, 0] > 0.9
    kg.corpus(f"{name}-copy").drop(confirm=True)
    left = kg.cypher("MATCH (e:Encoding {space: $space}) RETURN e.digest", {"space": model.name})
    assert len(left.rows) == 2


def test_a_long_text_is_read_to_its_end(model):
    start = "The committee met on Monday morning to discuss the agenda. " * 15
    one, other = models.encode_whole(MODEL, [start + "Gold rose. " * 40, start + "It rains. " * 40])
    assert one @ other / np.linalg.norm(one) / np.linalg.norm(other) < 0.95


def test_a_folder_that_is_no_model(cli, model, tmp_path, name):
    assert "Cannot load the model" in cli.error("space", "load", name, "--model", tmp_path)
