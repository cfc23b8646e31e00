"""Windows give the answers of runs that were cut out one by one, in far less memory."""

import random
import tracemalloc

import numpy as np
import pytest

from kosgraph import NotFoundError
from kosgraph.queries.sets import documents

WORDS = ["tin", "tins", "zinc", "lead", "ore", "ores", "mine", *(f"w{n}" for n in range(40))]
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:tin> a skos:Concept; skos:prefLabel "tin"@en .
<urn:x:ore> a skos:Concept; skos:prefLabel "ore"@en; skos:altLabel "zinc"@en .
<urn:x:pit> a skos:Concept; skos:prefLabel "pit"@en .
"""


@pytest.mark.parametrize("weights", [None, "weight"])
@pytest.mark.parametrize("size", [1, 4, 25])
def test_windows_equal_a_corpus_of_their_runs(kg, name, tmp_path, size, weights):
    (tmp_path / "ores.ttl").write_text(VOCABULARY)
    kg.vocabulary(name).load(tmp_path / "ores.ttl")
    draw, texts, runs = random.Random(size), [], []
    for number in range(60):
        words = draw.choices(draw.sample(WORDS, 6), k=draw.randint(1, 40))
        words += ["rare", "tin"] * (number % 20 == 0)
        fields = {"weight": [3, 0.5, 0][number % 3], "subjects": ["urn:x:pit"] * (number % 7 == 0)}
        texts.append({"id": number, "text": " ".join(words), **fields})
        runs += [
            {"id": f"{number}-{at}", "text": " ".join(words[at : at + size]), **fields}
            for at in range(max(len(words) - size + 1, 1))
        ]
    kg.corpus(name).add(texts, lang="en", vocab=name)
    kg.corpus(f"{name}-runs").add(runs, lang="en", vocab=name)

    def answers(corpus, **options):
        sets = ["tin", "zinc | lead", "ore - tins", f"{name}:ore", f"{name}:pit | mine"]
        for a, b in (("rare", "rare"), ("rare", "tin"), sets[1:3], sets[3:]):
            found = corpus.measure(a, b, **options)
            yield "measure", [found.size_a, found.size_b, found.shared]
        yield "matrix", corpus.matrix(sets, by="q", **options).values
        yield (
            "cohesion",
            corpus.cohesion(["rare", "w1", "w2 - w3"], by="profile", **options).similarities,
        )
        for vocab in (None, name):
            found = corpus.project("tin", "zinc", vocab=vocab, **options)
            yield found.universe, found.values
            for by in ("jaccard", "q", "profile"):
                found = corpus.nearest("lead | mine", by=by, vocab=vocab, **options)
                yield [one.term for one in found], [(one.score, one.shared) for one in found]

    ours = answers(kg.corpus(name), window=size, weights=weights)
    for found, expected in zip(
        ours, answers(kg.corpus(f"{name}-runs"), weights=weights), strict=True
    ):
        assert found[0] == expected[0]
        np.testing.assert_allclose(found[1], expected[1], rtol=1e-5)


@pytest.fixture(scope="module")
def long_texts(kg):
    draw = random.Random(0)
    words = [f"w{n}" for n in range(500)]
    texts = [" ".join(draw.choices(words, k=400)) + " of the" for _ in range(300)]
    texts[7] += " tin and zinc"
    kg.corpus("long-texts").add([{"text": text} for text in texts], lang="en")
    kg.corpus("long-texts").nearest("tin")
    return kg.corpus("long-texts")


def peak_memory(question):
    tracemalloc.start()
    try:
        question()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_the_window(long_texts):
    def questions(size):
        long_texts.nearest("w1", window=size)
        long_texts.project("w1", "w2", window=size)
        long_texts.cohesion([f"w{n}" for n in range(50)], window=size)

    small, large = (peak_memory(lambda size=size: questions(size)) for size in (2, 100))
    assert large < 1.2 * small
    assert peak_memory(lambda: long_texts.measure("tin", "zinc", window=50)) < small / 20


def test_a_word_that_occurs_nowhere_is_named(long_texts):
    with pytest.raises(NotFoundError, match=r"'zink' was not found in the windows .* 'zinc'"):
        long_texts.measure("zink", "tinn", window=5)


def test_a_repeated_phrase_is_read_once(long_texts, monkeypatch):
    read, words_of = [], documents.words_of
    monkeypatch.setattr(documents, "words_of", lambda text: (read.append(1), words_of(text))[1])
    assert long_texts.measure("of the | Of  THE | (of the & tin)", "of the").shared == 300
    assert len(read) == 300
