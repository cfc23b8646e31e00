"""A document's mentions as each part of kosgraph shows them, and the exclusion of word forms."""

import pytest

from kosgraph import InputError

VOCABULARY = """uri,label_en,broader
urn:x:mines,Mines,urn:x:industry
urn:x:industry,Industry,
urn:x:stone,Stone,
urn:x:irrigation,Irrigation,
"""
DOCUMENTS = [
    {"id": "a", "title": "Old  mines", "text": " Anna Stone sells\n\nstone for irri-\ngation."},
    {"id": "b", "text": "Nothing to see."},
]


@pytest.fixture
def corpus(kg, name, save):
    kg.vocabulary(name).load(save("v.csv", VOCABULARY))
    kg.corpus(name).add(DOCUMENTS, lang="en", vocab=name)
    return kg.corpus(name)


def written(corpus, id_):
    return [one.words for one in corpus.show(id_).mentions]


def test_a_document_lists_its_mentions(corpus, cli):
    shown = corpus.show("a")
    assert [(one.concept, one.field, one.words) for one in shown.mentions] == [
        ("Mines", "title", "mines"),
        ("Stone", "text", "stone"),
        ("Irrigation", "text", "irri-\ngation"),
    ]
    assert all(getattr(shown, m.field)[m.start : m.end] == m.words for m in shown.mentions)
    assert cli.json("corpus", "show", corpus.name, "a") == shown.to_json()
    assert "urn:x:stone" in cli("corpus", "show", corpus.name, "a")


def test_a_mention_whose_edge_was_deleted_is_not_listed(kg, corpus):
    delete = "MATCH (:Concept {vocab: $name, uri: 'urn:x:stone'})-[e:MENTIONED_IN]->() DELETE e"
    kg.graph.execute(delete, name=corpus.name)
    assert written(corpus, "a") == ["mines", "irri-\ngation"]


def test_search_marks_the_same_mentions(corpus):
    hit = corpus.search("mines stone irrigation", lang="en")[0]
    text = hit.snippet.text
    marked = [(one.start, text[one.start : one.end]) for one in hit.snippet.marks if one.uri]
    assert marked == [(text.index("stone"), "stone"), (text.index("irri"), "irri- gation")]
    assert [hit.title[one.start : one.end] for one in hit.title_marks if one.uri] == ["mines"]


def test_one_form_of_a_label_is_excluded(kg, name, save, cli, tmp_path):
    vocabulary, corpus = kg.vocabulary(name), kg.corpus(name)
    vocabulary.load(save("v.csv", VOCABULARY))
    corpus.add(["a stone", "two stones"], lang="en", vocab=name)
    cli("vocab", "exclude", name, "stone", "--form", "Stones", "-o", tmp_path / "out.csv")
    assert [(one.text, one.form) for one in vocabulary.exclude()] == [("Stone", "Stones")]
    assert corpus.show().mentions == 1
    assert corpus.search("stones", lang="en").concepts == ()

    vocabulary.load(save("v.csv", VOCABULARY.replace("Stone", "Rock")))
    assert [(one.form, one.waiting) for one in vocabulary.exclude()] == [("Stones", True)]
    vocabulary.load(save("v.csv", VOCABULARY))
    assert corpus.show().mentions == 1

    assert not vocabulary.exclude("stone", form="stones", lang="en", undo=True)
    assert corpus.show().mentions == 2
    vocabulary.exclude(file=tmp_path / "out.csv")
    assert corpus.show().mentions == 1
    assert not vocabulary.exclude("stone", undo=True)


def test_a_form_must_belong_to_a_label(kg, corpus):
    with pytest.raises(InputError, match="'pebble' is no form of the label 'stone'"):
        kg.vocabulary(corpus.name).exclude("stone", form="pebble")
    with pytest.raises(InputError, match="Name the label"):
        kg.vocabulary(corpus.name).exclude(form="stones")


def test_indexing_renews_a_stale_stem(kg, corpus):
    term = "MATCH (t:Term {corpus: $name, text: 'sells'})"
    kg.graph.execute(f"{term} SET t.stem = 'old'", name=corpus.name)
    corpus.index()
    assert kg.graph.read(f"{term} RETURN t.stem", name=corpus.name)[0][0] == "sell"
