"""Search and suggestion through a small model-written dictionary and glossary."""

import pytest

TEXTS = {
    "dog": "The dog slept by the door.",
    "king": "The king opened a bank in Kathmandu.",
    "shore": "Reeds grow along the shore.",
    "red": "A red balloon rose over Kathmandu.",
    "coil": "Tesla built a coil.",
}
GLOSSARY = "uri,label_en,label_de,label_fr\nurn:x:1,shore,Ufer,rive\nurn:x:2,dog,,chien\n"
WORDS = "de\ten\nHund\tdog\nKönig\tking\nUfer\tbank\nSchlaf\tsleep\nHai\tshark\n"


@pytest.fixture(scope="module")
def corpus(kg, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("dictionaries"), "search-everyday"
    (folder / "glossary.csv").write_text(GLOSSARY, encoding="utf-8")
    (folder / "de.tsv").write_text(WORDS, encoding="utf-8")
    (folder / "zh.tsv").write_text("zh\ten\n特斯拉\tTesla\n拉\tdoor\n", encoding="utf-8")
    kg.vocabulary(name).load(folder / "glossary.csv")
    kg.dictionary(name).load(folder / "de.tsv", folder / "zh.tsv")
    corpus = kg.corpus(name)
    corpus.add([{"id": id_, "text": text} for id_, text in TEXTS.items()], lang="en", vocab=name)
    corpus.index(dictionary=name)
    return corpus


def ids(hits):
    return [hit.id for hit in hits]


def test_the_evidence_names_the_dictionary_and_the_entry(corpus):
    (hit,) = corpus.search("Könige", lang="de")
    (match,) = hit.evidence.words
    assert (match.reason, match.dictionary, match.concept) == ("dictionary", corpus.name, None)
    assert str(match) == f"könige → king ({corpus.name}: König = king)"


def test_the_vocabulary_outranks_the_dictionary(corpus):
    first, second = (hit.evidence.words[0] for hit in corpus.search("Ufer", lang="de"))
    assert [(one.term, one.reason) for one in (first, second)] == [
        ("shore", "label"),
        ("bank", "dictionary"),
    ]
    assert first.weight > second.weight


def test_a_dictionary_leads_into_a_vocabulary(kg, corpus, name):
    french = kg.corpus(name)
    french.add(["Le chien dort.", "La rive est calme."], lang="fr", vocab=corpus.name)
    assert not french.search("Hund", lang="de")
    french.index(dictionary=corpus.name)
    (hit,) = french.search("Hund", lang="de")
    assert (hit.evidence.words[0].term, hit.evidence.words[0].entry) == ("chien", "Hund = dog")


def test_a_name_that_word_breaking_cuts_up_is_translated_whole(corpus):
    hits = corpus.search("特斯拉", lang="zh")
    assert (ids(hits), hits.unmatched) == (["coil"], ())
    assert hits[0].evidence.words[0].word == "特斯拉"


def test_a_word_with_no_translation_is_unmatched_and_brings_advice(corpus):
    hits = corpus.search("rey", lang="es")
    assert (hits.total, hits.unmatched) == (0, ("rey",))
    assert "dict-freedict-spa-eng" in hits.advice
    assert not corpus.search_batch(["rey"], lang="es")[0]
    assert not corpus.search("Kathmandu", lang="es").advice


def test_a_replaced_dictionary_serves_the_next_search_and_suggestion(kg, corpus, name, save):
    own = kg.corpus(name)
    rows = [{"id": "a", "text": "Reeds and mud", "subjects": ["urn:x:1"]}]
    rows += [{"id": "b", "text": "Leash and kennel", "subjects": ["urn:x:2"]}]
    own.add(rows, lang="en", vocab=corpus.name)
    for meaning, id_, uri in ("reeds", "a", "urn:x:1"), ("kennel", "b", "urn:x:2"):
        kg.dictionary(name).load(save("words.tsv", f"it\ten\ncanneto\t{meaning}\n"))
        own.index(dictionary=name)
        assert ids(own.search("canneto", lang="it")) == [id_]
        best = kg.suggester(corpus.name, name).suggest("canneto", lang="it")[0]
        assert (best.uri, best.evidence.terms[0].term) == (uri, meaning)
