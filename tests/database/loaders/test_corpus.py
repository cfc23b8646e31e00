import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kosgraph import ConfirmationError, Document, InputError, NotFoundError
from kosgraph.loaders import batching

GRAIN = "http://example.org/grain"
CROPS = f"""
<{GRAIN}> a <http://www.w3.org/2004/02/skos/core#Concept>;
    <http://www.w3.org/2004/02/skos/core#prefLabel> "wheat"@en, "قمح"@ar .
"""


@pytest.fixture
def corpus(kg, name):
    return kg.corpus(name)


@pytest.fixture
def crops(kg, name, tmp_path):
    (tmp_path / "crops.ttl").write_text(CROPS)
    kg.vocabulary(name).load(tmp_path / "crops.ttl")
    return name


def edges(kg, corpus, type_="OCCURS_IN"):
    query = f"""MATCH (s)-[e:{type_}]-(d:Document {{corpus: $corpus}})
                RETURN coalesce(s.text, s.uri) AS name, d.id AS id, e.count AS count"""
    return {tuple(row.values()) for row in kg.cypher(query, {"corpus": corpus.name}).rows}


def terms(kg, corpus):
    query = "MATCH (t:Term {corpus: $corpus}) RETURN t.text AS text, t.lang AS lang, t.stem AS stem"
    return {tuple(row.values()) for row in kg.cypher(query, {"corpus": corpus.name}).rows}


def test_the_graph_of_a_load(kg, corpus, crops):
    documents = [
        {"id": "a", "title": "Wheat", "text": "the wheat prices", "corpus": "not ours"},
        {"id": "b", "text": "القَمح", "lang": "ar", "subjects": [GRAIN]},
    ]
    report = corpus.add(documents, lang="en", vocab=crops)
    assert (report.documents, report.added, report.languages) == (2, 2, {"en": 1, "ar": 1})
    assert edges(kg, corpus) == {
        ("wheat", "a", 2),
        ("the", "a", None),
        ("prices", "a", None),
        ("القمح", "b", None),
    }
    assert {("prices", "en", "price"), ("القمح", "ar", "قمح")} < terms(kg, corpus)
    assert edges(kg, corpus, "MENTIONED_IN") == {(GRAIN, "a", 2), (GRAIN, "b", None)}
    assert edges(kg, corpus, "ABOUT") == {(GRAIN, "b", None)}
    assert corpus.document("a").meta == {"corpus": "not ours"}


def test_replacing_skipping_and_removing(kg, corpus):
    first = [Document("old words", "a"), Document("kept words", "b")]
    corpus.add(first, lang="en")
    report = corpus.add([Document("new words", "a"), first[1]], lang="en")
    assert (report.added, report.replaced, report.unchanged) == (0, 1, 1)
    assert {text for text, _, _ in terms(kg, corpus)} == {"new", "kept", "words"}
    with pytest.raises(NotFoundError, match="'z'"):
        corpus.remove(["a", "z"])
    assert corpus.remove("a").documents == 1
    assert {text for text, _, _ in terms(kg, corpus)} == {"kept", "words"}


def test_a_repeated_load_notices_every_change(kg, corpus, crops, home, tmp_path):
    (file := tmp_path / "texts.csv").write_text("id,text\na,wheat\nb,rye\nb,oats\nc,\n")
    corpus.load(file, lang="en")
    before = kg.graph.probe()
    remembered = corpus.load(file, lang="en")
    assert kg.graph.probe() == before
    shutil.rmtree(home / "cache")
    assert corpus.load(file, lang="en") == remembered
    assert (remembered.unchanged, remembered.repeated_ids, remembered.without_text) == (2, 1, 1)

    corpus.remove("a")
    assert corpus.load(file, lang="en").added == 1
    kg.cypher("MATCH (d:Document {corpus: $c}) DETACH DELETE d", {"c": corpus.name}, write=True)
    assert corpus.load(file, lang="en").added == 2
    assert corpus.load(file, lang="en", vocab=crops).reindexed == 1
    file.write_text(file.read_text().replace("oats", "corn"))
    assert corpus.load(file, lang="en", vocab=crops).replaced == 1


def test_sync_removes_and_asks_before_removing_most(corpus):
    corpus.add(["one", "two", "three"], lang="en")
    assert corpus.add(["one", "two"], lang="en", sync=True).removed == 1
    with pytest.raises(ConfirmationError, match="2 of the 2"):
        corpus.add(["four"], lang="en", sync=True)
    assert corpus.show().documents == 2


def test_what_is_left_out_is_counted(corpus):
    documents = [Document("x", "a"), Document("y", "a", subjects=("lost",)), Document(" ", "b")]
    report = corpus.add(documents, lang="en")
    assert (report.documents, report.without_text, report.repeated_ids) == (1, 1, 1)
    assert (report.unknown_subjects, report.unknown_examples) == (1, ("lost",))
    assert corpus.document("a").text == "y"
    assert "repeated ids" in str(report)


def test_languages_are_detected(corpus):
    texts = [
        "The harvest was poor this year because the rains came late.",
        "The price of bread has risen in every town of the region.",
        "La cosecha fue mala este año porque las lluvias llegaron tarde.",
        "كان الحصاد ضعيفا هذا العام بسبب تأخر الأمطار",
        "1987",
    ]
    assert corpus.add(texts).languages == {"en": 3, "es": 1, "ar": 1}


def test_awkward_text_stays_text(corpus, cli):
    id_ = "x'}) DETACH DELETE d // `$corpus` \""
    corpus.add([{"id": id_, "text": "\x1b[2J[bold]gold " + "z" * 20_000, "a`b": 1}], lang="en")
    assert corpus.measure("gold", "z" * 20_000, where={"a`b": 1}).examples[0].id == id_
    shown = cli("corpus", "show", corpus.name, id_)
    assert "[bold]gold" in shown
    assert "\x1b" not in shown
    corpus.add([{"id": "h", "text": "<script>x</script>"}], lang="en")
    assert "<script>" not in corpus.document("h")._repr_html_()


def test_a_bad_file_changes_nothing(kg, corpus, cli, tmp_path):
    file = tmp_path / "late.jsonl"
    file.write_text('{"text": "fine"}\n' * 9000 + "broken\n")
    before = kg.graph.probe()
    assert "line 9001" in cli.error("corpus", "load", corpus.name, file)
    assert "does not exist" in cli.error("corpus", "load", corpus.name, tmp_path / "no.csv")
    assert "no vocabulary named" in cli.error("corpus", "load", corpus.name, file, "--vocab", "no")
    with pytest.raises(InputError, match="surrogate"):
        corpus.add(["\ud83d"], lang="en")
    assert kg.graph.probe() == before


def test_subjects_wait_for_their_vocabulary_and_outlive_it(kg, corpus, crops, tmp_path):
    (tmp_path / "titles.tsv").write_text(f"Bread\t<{GRAIN}> <http://example.org/other>\n")
    assert corpus.load(tmp_path / "titles.tsv", lang="en").unknown_subjects == 2
    assert corpus.index(vocab=crops).unknown_subjects == 1
    linked = edges(kg, corpus, "ABOUT")
    assert [uri for uri, _, _ in linked] == [GRAIN]
    kg.vocabulary(crops).drop(confirm=True)
    assert corpus.show().vocabularies == ()
    kg.vocabulary(crops).load(tmp_path / "crops.ttl")
    corpus.index(vocab=crops)
    assert edges(kg, corpus, "ABOUT") == linked


def test_a_corpus_remembers_its_vocabulary(kg, corpus, crops):
    corpus.add([Document("wheat", "a")], lang="en")
    corpus.add([Document("wheat too", "b")], lang="en", vocab=crops)
    corpus.add([Document("more wheat", "c")], lang="en")
    assert {id_ for _, id_, _ in edges(kg, corpus, "MENTIONED_IN")} == {"a", "b", "c"}


def test_index_follows_a_text_edited_by_hand(kg, corpus, crops):
    original = [Document("rye bread", "a"), Document("bread", "b")]
    corpus.add(original, lang="en", vocab=crops)
    edit = "MATCH (d:Document {corpus: $c, id: 'a'}) SET d.text = 'wheat bread'"
    kg.cypher(edit, {"c": corpus.name}, write=True)
    assert corpus.index().reindexed == 1
    assert {text for text, _, _ in terms(kg, corpus)} == {"wheat", "bread"}
    assert edges(kg, corpus, "MENTIONED_IN") == {(GRAIN, "a", None)}
    assert corpus.index().reindexed == 0
    assert corpus.add(original, lang="en").unchanged == 2
    assert corpus.document("a").text == "wheat bread"


def test_index_takes_in_a_document_created_by_hand(kg, corpus):
    corpus.add(["rye bread"], lang="en")
    create = "CREATE (:Document {corpus: $c, id: 'mine', lang: 'en', text: 'wheat'})"
    kg.cypher(create, {"c": corpus.name}, write=True)
    assert corpus.show().documents == corpus.index().documents == 2
    assert corpus.search("wheat")[0].id == "mine"
    assert corpus.remove("mine").documents == 1


def test_the_report_says_what_is_not_searched_or_only_guessed(corpus, cli, tmp_path):
    (tmp_path / "a.csv").write_text("Id,Title,Abstract\n7,Agua,On wells\n")
    first, again = (corpus.load(tmp_path / "a.csv") for _ in range(2))
    assert (first.only_titles, first.guessed_languages) == (1, 1)
    assert first.metadata == again.metadata == ("abstract",)
    assert corpus.document(7).title == "Agua"
    assert "Dropped the corpus" in cli("corpus", "drop", corpus.name, "--yes")


def test_python_is_told_of_no_command_line_option(corpus):
    for documents in [{"id": "a", "body": "wheat"}], [{"id": "a", "text": ""}]:
        with pytest.raises(InputError, match="a field named `text`"):
            corpus.add(documents)


def test_batches_that_overlap_in_time_give_the_graph_of_one_batch(kg, name, monkeypatch):
    def texts(version):
        return [Document(f"w{n % 7} w{n + version} Straße", str(n)) for n in range(40 + version)]

    def loaded(corpus):
        corpus.add(texts(0), lang="de")
        corpus.add(texts(25)[::-1], lang="de")
        return terms(kg, corpus), edges(kg, corpus, "OCCURS_IN")

    whole = loaded(kg.corpus(f"{name}-whole"))
    monkeypatch.setattr(batching, "_DOCUMENTS_A_TRANSACTION", 3)
    assert loaded(kg.corpus(name)) == whole


def test_export_reads_back(kg, corpus, crops, cli, tmp_path):
    document = Document("نص", "007", "T", "ar", (GRAIN, "x"), {"text": "clash", "n": 2})
    corpus.add([document], vocab=crops)
    cli("corpus", "export", corpus.name, "-o", tmp_path / "out.jsonl.gz")
    copy = kg.corpus(f"{corpus.name}-copy")
    copy.load(tmp_path / "out.jsonl.gz")
    assert copy.document("007") == document


def test_drop_asks_and_leaves_nothing(kg, corpus, cli):
    corpus.add(["one two", "two three"], lang="en")
    assert corpus.name in [one["name"] for one in cli.json("corpus", "list")["results"]]
    assert "its 2 documents. Add --yes" in cli.error("corpus", "drop", corpus.name)
    cli("corpus", "drop", corpus.name, "--yes")
    left = "MATCH (n) WHERE n.corpus = $c OR n.name = $c RETURN n"
    assert kg.cypher(left, {"c": corpus.name}).rows == ()
    assert "no corpus named" in cli.error("nearest", "two", "--corpus", corpus.name)


def test_other_peoples_nodes_are_not_taken_over(kg, corpus):
    kg.cypher("CREATE (:Document {corpus: $c, id: 'theirs'})", {"c": corpus.name}, write=True)
    with pytest.raises(InputError, match="other Document or Term nodes"):
        corpus.add(["mine"], lang="en")


def test_two_loads_at_once_take_turns(kg, corpus, tmp_path):
    lines = (json.dumps({"id": n, "text": f"word{n % 50} shared"}) for n in range(6000))
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    with ThreadPoolExecutor(2) as pool:
        loads = [pool.submit(corpus.load, tmp_path / "many.jsonl", lang="en") for _ in range(2)]
    assert sorted(load.result().added for load in loads) == [0, 6000]
    assert corpus.show().memberships == 12_000


def test_cypher_is_read_only_unless_told(cli, name):
    create = "CREATE (n:Scratch {name: $name, size: $size}) RETURN n"
    parameters = ("-p", f"name={name}", "-p", "size:=7")
    assert "--write" in cli.error("cypher", create, *parameters)
    assert cli.json("cypher", create, *parameters, "--write")["rows"] == [
        {"n": {"name": name, "size": 7}}
    ]
    assert "Invalid input" in cli.error("cypher", "MATCH (")
