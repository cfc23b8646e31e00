"""A query's language, chosen by what a small model-written corpus and its sources know."""

import pytest

from kosgraph.queries.multilingual import language_chooser

TEXTS = {
    "en": "The harbour was closed for three days after the storm, said Ingrid Okafor.",
    "de": "Der Hafen war nach dem Sturm drei Tage lang für Schiffe geschlossen.",
    "es": "El puerto estuvo cerrado tres días después de la tormenta.",
    "vi": "Bến cảng đóng cửa ba ngày sau cơn bão.",
}
LABELS = "uri,label_en,label_fr,label_ar\nurn:x:a,bread,pain,خبز\nurn:x:b,boats,bateaux,قوارب\n"


@pytest.fixture(scope="module")
def corpora(kg, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chooser")
    (folder / "labels.csv").write_text(LABELS, encoding="utf-8")
    (folder / "words.tsv").write_text("tasha\tharbour\nhadari\tstorm\n", encoding="utf-8")
    kg.vocabulary("chooser").load(folder / "labels.csv")
    kg.dictionary("chooser").load(folder / "words.tsv", langs="ha,en")
    found = {name: kg.corpus(f"chooser-{name}") for name in ("mixed", "english")}
    documents = [{"text": text, "lang": lang} for lang, text in TEXTS.items()]
    found["mixed"].add(documents, vocab="chooser")
    found["english"].add(documents[:1], vocab="chooser")
    found["english"].index(dictionary="chooser")
    yield found
    for one in (*found.values(), kg.vocabulary("chooser"), kg.dictionary("chooser")):
        one.drop(confirm=True)


@pytest.mark.parametrize(
    ("corpus", "query", "lang"),
    [
        ("mixed", "harbour", "en"),
        ("mixed", "Fahrrad", "de"),
        ("mixed", "cuchara", "es"),
        ("mixed", "despues", "es"),
        ("mixed", "ben cang dong cua", "vi"),
        ("mixed", "Wer ist Ingrid Okafor?", "de"),
        ("english", "bateaux", "fr"),
        ("english", "hadari", "ha"),
        ("english", "bicycle", "en"),
        ("english", "1987 🙂", "en"),
    ],
)
def test_known_words_need_no_detector(corpora, monkeypatch, corpus, query, lang):
    monkeypatch.delattr(language_chooser, "language_scores")
    assert corpora[corpus].search(query).lang == lang


@pytest.mark.parametrize(
    ("corpus", "query", "lang"),
    [
        ("mixed", "tormneta", "es"),
        ("mixed", "hrabour", "en"),
        ("mixed", "Hotel", "de"),
        ("english", "سفينة", "ar"),
        ("english", "pain", "en"),
        ("english", "clsoed harbuor", "en"),
        ("english", "من هي Ingrid Okafor؟", "ar"),
    ],
)
def test_typos_names_and_words_of_two_languages(corpora, corpus, query, lang):
    assert corpora[corpus].search(query).lang == lang


@pytest.mark.parametrize(
    ("query", "lang"),
    [("항구", "ko"), ("چرا بندر بسته شد؟", "fa"), ("Warum war der Hafen geschlossen?", "de")],
)
def test_a_language_that_nothing_serves_is_still_named(corpora, query, lang):
    assert corpora["english"].search(query).lang == lang


def test_a_new_document_teaches_its_language(kg, name):
    corpus = kg.corpus(name)
    corpus.add([TEXTS["en"]], lang="en")
    assert corpus.search("tasha").lang == "en"
    corpus.add(["tasha"], lang="ha")
    assert corpus.search("tasha").lang == "ha"
