"""Tags that mean the same meet each other on documents, labels, spaces and requests."""

import pytest
from fastapi.testclient import TestClient

from kosgraph.service.api.vocabulary_files import check_vocabulary
from kosgraph.service.http.app import create_app

TURTLE = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/tags/> .
:fish a skos:Concept ; skos:prefLabel "fish"@en, "fisk"@nb, "isda"@tl, "Fisch"@deu .
:boat a skos:Concept ; skos:prefLabel "boat"@en, "båt"@nb, "bangka"@fil, "Boot"@de .
"""
DOCUMENTS = [
    {"id": "detected", "text": "Det er ikke mye fisk å få i fjorden nå, sier de som bor på øya."},
    {"id": "nb", "lang": "nb", "text": "Fisk til middag."},
    {"id": "tl", "lang": "tl", "text": "Sariwa ang isda."},
    {"id": "de", "lang": "ger", "text": "Der Fisch ist frisch."},
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tags") / "tags.ttl"
    path.write_text(TURTLE, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def corpus(kg, file):
    kg.vocabulary("tags").load(file)
    for document in DOCUMENTS:
        kg.corpus("tags").add([document], vocab="tags")
    yield kg.corpus("tags")
    kg.corpus("tags").drop(confirm=True)
    kg.vocabulary("tags").drop(confirm=True)


def test_labels_are_mentioned_under_any_of_the_tags(corpus):
    assert corpus.search("fish", lang="en", concept="fish").total == len(DOCUMENTS)


@pytest.mark.parametrize("tag", ["no", "nb", "nob"])
def test_requests_may_use_any_of_the_tags(kg, corpus, tag):
    hits = corpus.search("fisk", lang=tag, doc_lang=tag)
    assert (hits.lang, {hit.id for hit in hits}) == ("no", {"detected", "nb"})
    shown = kg.vocabulary("tags").show("fish", lang=tag)
    assert (shown.label, shown.lang) == ("fisk", "nb")
    client = TestClient(create_app(kg), base_url="http://localhost")
    answer = client.post(
        f"/v1/projects/tags-{tag}/suggest", data={"text": "fisk", "language": "nb"}
    )
    assert answer.json()["results"][0]["label"] == "fisk"
    asked = {"text": DOCUMENTS[0]["text"], "languages": [tag, "en"]}
    shares = client.post("/v1/detect-language", json=asked).json()["results"]
    assert shares[0] == {"language": tag, "score": 1}


def test_a_space_serves_its_language_under_another_tag(kg, corpus, name):
    space = kg.space(name)
    space.load_vectors(["fisk", "torsk", "fjorden"], [[1, 0], [1, 0.1], [0, 1]], lang="nb")
    corpus.index(space=name)
    assert corpus.search("torsk", lang="no", by="angles")[0].id == "nb"
    space.load_vectors(["fisk", "torsk"], [[1, 0], [1, 0.1]], lang="no")  # needs no confirmation
    space.drop(confirm=True)


def test_checks_see_no_gap_between_tags_that_mean_the_same(file):
    assert "ilc" not in {finding.check for finding in check_vocabulary(file).findings}
