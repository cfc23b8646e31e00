"""Subject suggestion on a small, model-written vocabulary and corpus."""

import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import kosgraph

BASE = "http://example.org/"
# Each concept's English and German label, and its parent.
CONCEPTS = {
    "metals": ("metals", "Metalle", None),
    "gold": ("gold", "Gold", "metals"),
    "copper": ("copper", "Kupfer", "metals"),
    "farming": ("farming", "Landwirtschaft", None),
    "wheat": ("wheat", "Weizen", "farming"),
    "harvest": ("harvests", "Ernte", "farming"),
    "drought": ("drought", "Dürre", None),
    "prices": ("prices", "Preise", None),
    "bread": ("bread", "Brot", None),
    **{f"filler{n:02}": (f"topic x{n}", f"Thema x{n}", "farming") for n in range(70)},
}
DOCUMENTS = {
    "d1": ("Bullion dealers expect a rally", "gold prices"),
    "d2": ("Bullion vaults are full", "gold"),
    "d3": ("Central banks buy bullion and gold coins", "gold"),
    "d4": ("A bullion robbery", ""),
    "d5": ("Wheat flour for the bakery", "wheat bread"),
    "d6": ("Wheat loaves from the village oven", "bread"),
    "d7": ("Wheat rolls for breakfast", "bread"),
    "d8": ("No rain since spring", "drought"),
    "d9": ("The smelter makes wire", "copper"),
    "d10": ("Wire costs more than ever", "copper prices"),
    "d11": ("Shillings and florins", "coins"),
}


def turtle():
    yield "@prefix s: <http://www.w3.org/2004/02/skos/core#> ."
    for key, (english, german, parent) in CONCEPTS.items():
        yield f'<{BASE}{key}> a s:Concept ; s:prefLabel "{english}"@en, "{german}"@de .'
        if parent:
            yield f"<{BASE}{key}> s:broader <{BASE}{parent}> ."
    yield f'<{BASE}gold> s:notation "669.21" .'
    yield f'<{BASE}coins> a s:Concept ; s:prefLabel "coins"@en .'
    yield f"<{BASE}coins> <http://www.w3.org/2002/07/owl#deprecated> true ."


def record(id_, text, subjects):
    return {"id": id_, "text": text, "subjects": [BASE + key for key in subjects.split()]}


def keys(suggestions):
    return [one.uri.removeprefix(BASE) for one in suggestions]


def score(suggestions, key):
    return next(one.score for one in suggestions if one.uri == BASE + key)


@pytest.fixture(scope="module")
def vocab(kg, tmp_path_factory):
    file = tmp_path_factory.mktemp("suggest") / "trade.ttl"
    file.write_text("\n".join(turtle()), encoding="utf-8")
    kg.vocabulary("suggest-trade").load(file)
    return "suggest-trade"


def taught(kg, vocab, name):
    kg.corpus(name).add([record(k, *v) for k, v in DOCUMENTS.items()], lang="en", vocab=vocab)
    return kg.suggester(vocab, name)


@pytest.fixture(scope="module")
def suggester(kg, vocab):
    return taught(kg, vocab, "suggest-news")


def test_labels_alone_work_at_once(kg, vocab):
    text = "A long drought ruined the harvest"
    found = kg.suggester(vocab).suggest(text)
    assert set(keys(found)[:2]) == {"drought", "harvest"}
    assert (len(found), found.lang, found.learned_from) == (10, "en", 0)
    assert 1 > found[0].score >= found[1].score > 0.3 > found[2].score >= found[9].score >= 0
    (match,) = next(one for one in found if one.label == "harvests").evidence.labels
    assert [text[start:end] for start, end in match.places] == ["harvest"]


def test_a_corpus_teaches_words_that_no_label_has(kg, vocab, suggester):
    assert keys(kg.suggester(vocab).suggest("bullion"))[0] != "gold"
    best = suggester.suggest("Bullion")[0]
    assert (best.label, best.notation) == ("gold", "669.21")
    assert [(one.term, one.shared, one.documents) for one in best.evidence.terms] == [
        ("bullion", 3, 4)
    ]
    assert {one.id: one.title for one in best.evidence.documents} == {
        id_: DOCUMENTS[id_][0] for id_ in ("d1", "d2", "d3")
    }


def test_a_rhyme_is_no_evidence(kg, name, save):
    kg.vocabulary(name).load(
        save("v.csv", "uri,label_en\nurn:x:1,Heating\nurn:x:2,Photosynthesis\n")
    )
    found = kg.suggester(name).suggest("photosynthetic wheat", lang="en")
    partial = {one.label: one.evidence.partial and one.evidence.partial.words for one in found}
    assert partial == {"Heating": None, "Photosynthesis": ("photosynthetic",)}


def test_every_count_is_true_in_the_graph(kg, suggester):
    counted = """
    MATCH (:Term {corpus: 'suggest-news', text: $term})-[:OCCURS_IN]->(d)
    RETURN count(d) AS documents,
           count(CASE WHEN EXISTS { (d)-[:ABOUT]->({uri: $uri}) } THEN 1 END) AS shared
    """
    found = suggester.suggest("Wires, bullion and wheat for bakeries")
    claims = [(one.uri, term) for one in found for term in one.evidence.terms]
    assert ("wires", "wire") in {(term.word, term.term) for _, term in claims}
    for uri, term in claims:
        rows = kg.cypher(counted, {"term": term.term, "uri": uri}).to_json()["rows"]
        assert rows == [{"documents": term.documents, "shared": term.shared}]


def test_another_language_gains_through_the_dictionary(kg, vocab, suggester):
    found = suggester.suggest("Weizen")
    assert found.lang == "de"
    assert {one.label for one in found[:2]} == {"Brot", "Weizen"}
    assert score(found, "bread") > 3 * score(kg.suggester(vocab).suggest("Weizen"), "bread")
    (term,) = next(one for one in found if one.label == "Brot").evidence.terms
    assert (term.word, term.term, term.shared) == ("weizen", "wheat", 3)


def test_labels_come_in_another_language(suggester):
    assert suggester.suggest("smelter wire", label_lang="de")[0].label == "Kupfer"


def test_a_language_without_labels_still_gets_answers(kg, vocab, suggester):
    for one in kg.suggester(vocab), suggester:
        assert keys(one.suggest("سعر gold", lang="ar"))[0] == "gold"


def test_a_corpus_may_mix_languages(kg, vocab, name):
    mixed = taught(kg, vocab, name)
    german = [record("g1", "Barren im Tresor", "gold"), record("g2", "Schwere Barren", "gold")]
    kg.corpus(name).add(german, lang="de")
    found = mixed.suggest_batch(["Barren", "the smelter", "Tresore"])
    assert [(one.lang, keys(one)[0]) for one in found[:2]] == [("de", "gold"), ("en", "copper")]
    assert keys(mixed.suggest("Tresore", lang="de"))[0] == "gold"


@pytest.mark.parametrize("text", ["bullion prices", "zzz", "1999"])
def test_lists_are_full_ordered_and_prefixes_of_each_other(suggester, text):
    everything = suggester.suggest(text, k=500, evidence=False)
    assert sorted(keys(everything)) == sorted(CONCEPTS)
    scores = [one.score for one in everything]
    assert scores == sorted(scores, reverse=True)
    for k in 1, 5, 60:
        assert suggester.suggest(text, k=k, evidence=False).results == everything[:k]


def test_a_deprecated_concept_is_never_suggested(suggester):
    assert "coins" not in keys(suggester.suggest("Shillings and florins, coins", k=500))


def test_branches_are_filtered_before_ranking(suggester):
    text = "bullion and wire"
    farming = suggester.suggest(text, under="farming", exclude=f"<{BASE}wheat>", k=60)
    assert len(farming) == 60
    assert all(key.startswith(("filler", "farming", "harvest")) for key in keys(farming))
    metals = suggester.suggest(text, under="metals")
    assert sorted(keys(metals)) == ["copper", "gold", "metals"]
    assert score(metals, "gold") == pytest.approx(score(suggester.suggest(text), "gold"), abs=1e-5)
    assert not {"gold", "copper"} & set(keys(suggester.suggest(text, exclude="metals")))


def test_a_threshold_or_an_empty_text_cuts_the_list(suggester):
    found = suggester.suggest("bullion")
    assert suggester.suggest("bullion", threshold=found[1].score).results == found[:2]
    assert [len(one) for one in suggester.suggest_batch(["", "gold", " ?! "])] == [0, 10, 0]
    assert len(suggester.suggest("")) == len(suggester.suggest_batch([])) == 0


def test_a_long_text_counts_where_and_how_often_a_label_occurs(kg, vocab):
    filler = "Nobody could say what would happen next, and the meeting went on. " * 20
    labels = kg.suggester(vocab)
    assert keys(labels.suggest(f"Wheat. {filler} Copper."))[:2] == ["wheat", "copper"]
    assert keys(labels.suggest(f"Copper. {filler} Wheat."))[:2] == ["copper", "wheat"]
    assert keys(labels.suggest(f"{filler} Copper. {'Wheat. ' * 5}"))[:2] == ["wheat", "copper"]


def test_batches_and_threads_agree_with_single_calls(suggester):
    texts = [text for text, _ in DOCUMENTS.values()] + ["Weizen und Kupfer"]
    with ThreadPoolExecutor(4) as pool:
        singles = [one.results for one in pool.map(suggester.suggest, texts)]
    assert [one.results for one in suggester.suggest_batch(texts * 25)] == singles * 25


def test_writes_show_at_once_and_the_cache_changes_nothing(kg, home, vocab, name):
    own, corpus = taught(kg, vocab, name), kg.corpus(name)
    texts = ["sourdough rises", "Weizen und Sauerteig"]
    before = own.suggest_batch(texts)
    corpus.add([record(f"n{n}", f"Sourdough, part {n}", "harvest") for n in range(3)], lang="en")
    after = own.suggest_batch(texts)
    assert keys(after[0])[0] == "harvest" != keys(before[0])[0]
    shutil.rmtree(home / "cache")
    for _ in "built anew", "read from the disk":
        with kosgraph.connect() as other:
            assert other.suggester(vocab, name).suggest_batch(texts) == after
    corpus.remove(["n0", "n1", "n2"])
    assert own.suggest_batch(texts) == before


def test_edits_by_hand_show_at_once(kg, vocab, name):
    own, names = taught(kg, vocab, name), {"corpus": name, "vocab": vocab, "uri": BASE + "gold"}

    def counts():
        (term,) = own.suggest("bullion")[0].evidence.terms
        return term.shared, term.documents

    robbery = "MATCH (d:Document {corpus: $corpus, id: 'd4'})"
    assert counts() == (3, 4)
    gold = "MATCH (c:Concept {vocab: $vocab, uri: $uri})"
    kg.cypher(f"{robbery} {gold} CREATE (d)-[:ABOUT]->(c)", names, write=True)
    assert counts() == (4, 4)
    kg.cypher(f"{robbery}<-[e:OCCURS_IN]-({{text: 'bullion'}}) DELETE e", names, write=True)
    assert counts() == (3, 3)


def test_subjects_wait_for_their_vocabulary(kg, cli, vocab, name):
    kg.corpus(name).add([record(k, *v) for k, v in DOCUMENTS.items()], lang="en")
    command = "suggest", "bullion", "--vocab", vocab, "--corpus", name
    assert f"corpus index {name} --vocab {vocab}" in cli.run(*command).stderr
    kg.corpus(name).index(vocab=vocab)
    assert cli.json(*command)["results"][0]["label"] == "gold"


ANNIF_FORMATS = {
    "a.tsv": {"a.tsv": f"Ingots\t<{BASE}gold> <{BASE}lost>\n"},
    "a.csv": {"a.csv": f"document_id,text,subject_uris\n1,Ingots,<{BASE}gold> <{BASE}lost>\n"},
    "a.jsonl": {
        "a.jsonl": json.dumps({"text": "Ingots", "subjects": [{"label": "gold"}, {"uri": "x:y"}]})
    },
    "tsv": {"tsv/1.txt": "Ingots", "tsv/1.tsv": f"<{BASE}gold>\tgold\n<{BASE}lost>\tlost\n"},
    "key": {"key/1.txt": "Ingots", "key/1.key": "gold\nlost\n"},
    "json": {
        "json/1.json": json.dumps(
            {"metadata": {"title": "Ingots"}, "subjects": [{"label": "Gold"}, {"label": "lost"}]}
        )
    },
}


@pytest.mark.parametrize("source", ANNIF_FORMATS)
def test_each_of_annifs_formats_teaches_and_tests(kg, vocab, name, tmp_path, source):
    for path, content in ANNIF_FORMATS[source].items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(content)
    assert kg.corpus(name).load(tmp_path / source, lang="en", vocab=vocab).unknown_subjects == 1
    result = kg.suggester(vocab, name).evaluate(tmp_path / source)
    assert (result.documents, result.unknown_subjects, result.precision_at_1) == (1, 1, 1)


def test_evaluation_names_what_it_leaves_out_and_what_does_worst(suggester):
    test = [
        record("1", "bullion", "gold"),
        record("2", "bullion", "filler69"),
        record("3", "bullion", "lost coins"),
    ]
    result = suggester.evaluate(test)
    assert (result.documents, result.without_subjects, result.unknown_subjects) == (2, 1, 1)
    assert result.precision_at_1 == result.ndcg_at_10 == 0.5
    assert (result.worst[0].label, result.worst[0].f1) == ("topic x69", 0)
    assert sum(band.suggestions for band in result.calibration) == 20


def test_held_out_documents_teach_nothing(kg, vocab, name):
    unique = [record(f"{n:02}", chr(0x4E00 + 7 * n), f"filler{n + 20}") for n in range(40)]
    kg.corpus(name).add(unique, lang="en", vocab=vocab)
    own = kg.suggester(vocab, name)
    result = own.evaluate(holdout=0.25)
    assert (result.documents, result.learned_from, result.precision_at_1) == (10, 30, 0)
    assert own.evaluate(unique).precision_at_1 == 1


def test_the_command_line(cli, vocab, suggester, tmp_path):
    where = "--vocab", vocab, "--corpus", suggester.corpus
    assert "3 of the 4 documents with bullion" in cli("suggest", "bullion", *where)
    found = cli.json("suggest", "bullion", *where, "-k", 2)
    assert set(found["results"][0]) == {"uri", "label", "notation", "score", "evidence"}
    (tmp_path / "one.txt").write_text("bullion", encoding="utf-16")
    assert cli.json("suggest", "--file", tmp_path / "one.txt", *where, "-k", 2) == found

    queries, table = tmp_path / "queries.jsonl", tmp_path / "out.csv"
    queries.write_text('{"_id": "a", "text": "bullion"}\n{"_id": "b", "text": "smelter"}\n')
    run = cli("suggest", "--queries", queries, *where, "-k", 1, "--trec", "--csv", table)
    assert [line.split()[:4] for line in run.splitlines()] == [
        ["a", "Q0", BASE + "gold", "1"],
        ["b", "Q0", BASE + "copper", "1"],
    ]
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert [(row["id"], row["label"]) for row in rows] == [("a", "gold"), ("b", "copper")]
    assert "b: smelter" in cli("suggest", "--queries", queries, *where)
    assert "F1@5" in cli("eval", "subjects", *where, "--holdout", 0.3, "--plot", tmp_path / "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["suggest", "gold", "--threshold", "nan"], "between 0 and 1"),
        (["suggest", "gold", "--under", "metels"], "Did you mean 'metals'"),
        (["suggest", "gold", "--under", "gold", "--exclude", "metals"], "leave no concept"),
        (["suggest", "gold", "--corpus", "nowhere"], "no corpus named"),
        (["suggest", "gold", "--lang", "english!"], "not a language tag"),
        (["suggest", "--file", "missing.txt"], "does not exist"),
        (["eval", "subjects"], "Give a test file"),
        (["eval", "subjects", "--holdout", "10"], "between 0 and 1"),
    ],
)
def test_bad_input_gets_one_line(cli, vocab, arguments, message):
    assert message in cli.error(*arguments, "--vocab", vocab)
