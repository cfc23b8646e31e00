"""Awkward words, ids and tables, and rankings and writes at their edges."""

import itertools

import pytest
import rdflib

from kosgraph import Document, InputError
from kosgraph.arrays import batches
from kosgraph.graph.connection import Graph
from kosgraph.indexing import mentions
from kosgraph.loaders.corpus import removal
from kosgraph.loaders.corpus import writing as loading
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.number_tables import read_rated_pairs, read_similarities, read_values
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.loaders.formats.space_tables import read_pairs, read_pins
from kosgraph.loaders.formats.vocabularies import read_vocabulary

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


def vocabulary_labels(path, encoding):
    facts = read_vocabulary([path], encoding=encoding).facts()
    return [value for _, kind, value, _ in facts if kind == "pref"]


def query_texts(path, encoding):
    return {id_: query.text for id_, query in read_queries(path, encoding).items()}


def similarities(path, encoding):
    words, values = read_similarities(path, encoding)
    return words, values.tolist()


TABLES = {
    "vocabulary": (vocabulary_labels, "uri,label_en\nurn:x:1,café\n", ["café"]),
    "documents": (
        lambda path, encoding: list(read_documents([path], encoding=encoding)),
        "id,text\nNA,café\n",
        [Document("café", "NA")],
    ),
    "queries": (query_texts, "id,text\nNA,café\n007,tea\n", {"NA": "café", "007": "tea"}),
    "judgements": (
        read_judgements,
        "query-id,corpus-id,score\nNA,café,1\n007,1e3,2\n",
        {"NA": {"café": 1}, "007": {"1e3": 2}},
    ),
    "pins": (
        lambda path, encoding: [row[1:] for row in read_pins(path, encoding)],
        "concept,exemplar\n007,café\n",
        [("007", "café")],
    ),
    "pairs": (read_pairs, "first,second\nNA,café\n", [("NA", "café")]),
    "values": (read_values, "term,value\ncafé,1.5\nNA,2\n", {"café": 1.5, "NA": 2}),
    "ratings": (read_rated_pairs, "one,other,score\ncafé,NA,1.5\n", [("café", "NA", 1.5)]),
    "similarities": (
        similarities,
        "word,tea,rye\ntea,1,0.5\nrye,0.5,1\n",
        (["tea", "rye"], [[1, 0.5], [0.5, 1]]),
    ),
}


def loud_header(table):
    header, _, rows = table.partition("\n")
    return f" {header.upper().replace(',', ' , ')} \n{rows}"


SAVED = {
    "utf-8": str.encode,
    "bom": lambda table: table.encode("utf-8-sig"),
    "utf-16-le": lambda table: f"\ufeff{table}".encode("utf-16-le"),
    "utf-16-be": lambda table: f"\ufeff{table}".encode("utf-16-be"),
    "semicolons": lambda table: table.replace(",", ";").encode(),
    "tabs": lambda table: table.replace(",", "\t").encode(),
    "crlf": lambda table: table.replace("\n", "\r\n").encode(),
    "loud-header": lambda table: loud_header(table).encode(),
    "empty-rows": lambda table: table.replace("\n", "\n\n,,\n").encode(),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_reads_the_same_however_it_is_saved(tmp_path, kind, form):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_bytes(SAVED[form](table))
    assert read(path, None) == expected


@pytest.mark.parametrize("kind", [kind for kind in TABLES if kind != "judgements"])
def test_a_title_above_the_header_is_passed_over(tmp_path, kind):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_text(f"Spring survey\n\n{table}", encoding="utf-8")
    assert read(path, None) == expected


@pytest.mark.parametrize("kind", [kind for kind in TABLES if not TABLES[kind][1].isascii()])
def test_a_table_in_another_encoding_is_read_only_when_that_is_named(tmp_path, kind):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_bytes(table.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: not UTF-8.*--encoding"):
        read(path, None)
    assert read(path, "cp1252") == expected


def test_three_german_documents_are_found_behind_five_english_ones(corpus):
    english = [Document("gold gold", f"en{n}", lang="en") for n in range(5)]
    german = [Document("Gold" + " und Zinn" * (n + 3), f"de{n}", lang="de") for n in range(4)]
    corpus.add(english + german)
    assert ids(corpus.search("gold", lang="en", k=5)) == ids(english)
    assert ids(corpus.search("gold", lang="en", k=3, doc_lang="de")) == ids(german[:3])


def test_a_search_by_angles_filters_first_and_breaks_ties_alike_for_every_k(kg, name, corpus):
    words = ["gold", "tin", "rye"]
    kg.vocabulary(name).load(concepts(words))
    kg.space(name).load_vectors(words, [[1, 0, 0], [0, 1, 0], [0, 0, 1]], lang="en")
    near = [{"id": id_, "text": "gold", "shelf": "near"} for id_ in "ecabd"]
    far = [{"id": id_, "text": "gold tin", "shelf": "far"} for id_ in "zxwy"]
    corpus.add(near + far, lang="en", vocab=name)
    corpus.index(space=name)
    five, three = (ids(corpus.search("gold", by="angles", lang="en", k=k)) for k in (5, 3))
    assert (five, three) == (list("abcde"), list("abc"))
    filtered = corpus.search("gold", by="angles", lang="en", k=3, where={"shelf": "far"})
    assert ids(filtered) == list("wxy")


def test_the_nearest_three_terms_begin_the_nearest_five_when_all_tie(corpus):
    corpus.add(["gold zinc tin lead iron copper nickel", "rye"], lang="en")
    three, five = (corpus.nearest("gold", k=k).results for k in (3, 5))
    assert (len(five), three) == (5, five[:3])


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
