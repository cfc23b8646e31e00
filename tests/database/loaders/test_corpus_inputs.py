"""Awkward words, ids and tables, and rankings and writes at their edges."""

import itertools

import pytest
import rdflib

from kosgraph import Document
from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.indexing import mentions
from kosgraph.loaders.corpus import removal, writing as loading

FOUND = {
    "économie": ("fr", "l'économie"),
    "gold": ("en", "gold's"),
    "entity": ("en", "physical_entity"),
    "AI": ("en", "new AI teams"),
    "istanbul": ("tr", "İstanbul"),
    "café": ("fr", "cafe\u0301"),
    "copper": ("en", "cop\ufeffper"),
    "كتاب": ("ar", "\u200fكِتَـــابٌ"),
    "احمد": ("ar", "أحمد"),
    "ข้าว": ("th", "ราคาข้าวสูงขึ้น"),
    "経済": ("ja", "日本の経済が成長する"),
}


@pytest.fixture
def corpus(kg, name):
    return kg.corpus(name)


@pytest.fixture(scope="module")
def odd_words(kg):
    corpus = kg.corpus("odd-words")
    corpus.add([Document(text, word, lang=lang) for word, (lang, text) in FOUND.items()])
    return corpus


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize("word", FOUND)
def test_a_plain_word_finds_the_document_that_writes_it_otherwise(odd_words, word):
    lang, text = FOUND[word]
    assert ids(odd_words.search(word, lang=lang, doc_lang=lang)) == [word]
    assert odd_words.document(word).text == text


def test_ids_that_look_like_numbers_missing_values_or_code_are_kept_as_written(corpus, tmp_path):
    written = ["007", "7", "NA", "null", "1e3", "1000", "UK", "uk", "AI", "I/O", "C++", "`a` 'b'"]
    (path := tmp_path / "ids.csv").write_text(
        "id,text\n" + "".join(f"{id_},word {at}\n" for at, id_ in enumerate(written))
    )
    assert corpus.load(path, lang="en").added == len(written)
    for at, id_ in enumerate(written):
        assert corpus.document(id_).text == f"word {at}"
    assert sorted(ids(corpus.search("word", k=20))) == sorted(written)


def concepts(labels):
    skos = rdflib.SKOS
    return rdflib.Graph().parse(
        data="".join(
            f'<urn:odd:{label}> a <{skos.Concept}>; <{skos.prefLabel}> "{label}"@en .'
            for label in labels
        )
    )


def edges_lost_in_each_write(kg, monkeypatch, pattern, name, operation):
    def count():
        return kg.graph.read(f"MATCH {pattern} RETURN count(e)", name=name)[0][0]

    counts, write = [count()], Graph.write

    def counted(graph, work):
        result = write(graph, work)
        counts.append(count())
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Graph, "write", counted)
        operation()
    return [before - after for before, after in itertools.pairwise(counts)]


def test_dropping_a_concept_deletes_its_edges_in_batches(kg, name, corpus, monkeypatch):
    monkeypatch.setattr(mentions, "_DOCUMENTS_A_READ", 10)
    kg.vocabulary(name).load(concepts(["gold"]))
    corpus.add([Document("gold", str(n)) for n in range(35)], lang="en", vocab=name)
    pattern = "(:Concept {vocab: $name})-[e:MENTIONED_IN]->()"
    lost = edges_lost_in_each_write(
        kg, monkeypatch, pattern, name, lambda: kg.vocabulary(name).drop(confirm=True)
    )
    assert sum(lost) == 35
    assert max(lost) <= 10


def test_dropping_a_corpus_deletes_its_edges_in_batches(kg, name, corpus, monkeypatch):
    monkeypatch.setattr(removal, "_EDGES_A_TRANSACTION", 10)
    corpus.add([Document("gold tin rye oats", str(n)) for n in range(9)], lang="en")
    pattern = "(:Term {corpus: $name})-[e:OCCURS_IN]->()"
    lost = edges_lost_in_each_write(
        kg, monkeypatch, pattern, name, lambda: corpus.drop(confirm=True)
    )
    assert sum(lost) == 36
    assert max(lost) <= 10


def test_a_corpus_load_that_is_cut_off_leaves_whole_documents_and_converges(
    kg, name, corpus, monkeypatch
):
    documents = [Document(f"gold tin word{n}", str(n)) for n in range(6)]
    write, calls = loading._write, itertools.count()

    def fail_in_the_second_batch(*arguments):
        write(*arguments)
        if next(calls) == 1:
            raise KeyboardInterrupt

    def terms_by_document():
        statement = """MATCH (d:Document {corpus: $name})
                       RETURN COUNT { (:Term)-[:OCCURS_IN]->(d) }"""
        return [count for (count,) in kg.graph.read(statement, name=name)]

    with monkeypatch.context() as patch:
        patch.setattr(loading, "transactions", lambda items, _: batches(items, 2))
        patch.setattr(loading, "_write", fail_in_the_second_batch)
        with pytest.raises(KeyboardInterrupt):
            corpus.add(documents, lang="en")
    assert terms_by_document() == [3, 3]
    report = corpus.add(documents, lang="en")
    assert (report.added, report.unchanged) == (4, 2)
    assert terms_by_document() == [3] * 6
