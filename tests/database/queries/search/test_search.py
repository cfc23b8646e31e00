"""Search through the real graph, on a small model-written vocabulary and corpus."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kosgraph
from kosgraph import InputError, NotFoundError

BASE = "http://example.org/search/"
CONCEPTS = {
    "metals": (None, "metals", "معادن", "Metalle", "金属"),
    "gold": ("metals", "gold", "ذهب", "Gold", "黄金"),
    "copper": ("metals", "copper", "نحاس", "Kupfer", "铜"),
    "prices": (None, "prices", "أسعار", "Preise", "价格"),
    "wheat": (None, "wheat", "قمح", "Weizen", "小麦"),
    "harvest": (None, "harvest", "حصاد", "Ernte", "收成"),
    "drought": (None, "drought", "جفاف", "Dürre", "干旱"),
}
DOCUMENTS = [
    ("gold", "en", "Bullion climbs", "The price of gold rose again in London.", "markets"),
    ("coins", "en", "", "A museum shows gold coins from Kathmandu.", "culture"),
    ("copper", "en", "Mines reopen", "Copper output grew by 1200 tonnes.", "markets"),
    ("wheat", "en", "Dry summer", "Drought cut the wheat harvest in Kansas.", "farming"),
    ("code", "en", "", "In the UK, AI teams write C++ for fast I/O.", "computing"),
    ("weizen", "de", "", "Die Weizenernte litt unter der Dürre.", "farming"),
    ("kupfer", "de", "", "Kupfer wurde teurer, und die Preise für Gold fielen.", "markets"),
    ("jin", "zh", "", "今年黄金价格上涨。", "markets"),
    ("hindi", "hi", "", "हिन्दी भारत की एक भाषा है।", "culture"),
]


@pytest.fixture(scope="module")
def vocab(kg, tmp_path_factory):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for key, (parent, *labels) in CONCEPTS.items():
        tagged = zip(labels, ("en", "ar", "de", "zh"), strict=True)
        named = ", ".join(f'"{label}"@{lang}' for label, lang in tagged)
        above = f"; skos:broader <{BASE}{parent}>" if parent else ""
        lines.append(f"<{BASE}{key}> a skos:Concept; skos:prefLabel {named}{above} .")
    lines.append(f'<{BASE}wheat> skos:altLabel "triticum"@en .')
    file = tmp_path_factory.mktemp("search") / "words.ttl"
    file.write_text("\n".join(lines), encoding="utf-8")
    kg.vocabulary("search-words").load(file)
    return "search-words"


def filled(corpus, **options):
    fields = "id", "lang", "title", "text", "topic"
    corpus.add([dict(zip(fields, row, strict=True)) for row in DOCUMENTS], **options)
    return corpus


@pytest.fixture(scope="module")
def news(kg, vocab):
    return filled(kg.corpus("search-news"), vocab=vocab)


def ids(hits):
    return [hit.id for hit in hits]


def marked(snippet, uri=None):
    return [snippet.text[mark.start : mark.end] for mark in snippet.marks if mark.uri == uri]


def test_an_arabic_question_finds_english_and_shows_the_link(news):
    hit = news.search("أسعار الذهب", lang="ar", doc_lang="en")[0]
    assert (hit.id, hit.title, hit.lang, hit.rank) == ("gold", "Bullion climbs", "en", 1)
    links = {(one.word, one.term, one.reason, one.concept.uri) for one in hit.evidence.words}
    assert links == {
        ("أسعار", "price", "label", f"{BASE}prices"),
        ("الذهب", "gold", "label", f"{BASE}gold"),
    }
    shared = {(one.label, one.document_label) for one in hit.evidence.concepts}
    assert shared == {("ذهب", "gold"), ("أسعار", "prices")}
    assert marked(hit.snippet) == ["price", "gold"]
    assert marked(hit.snippet, f"{BASE}gold") == ["gold"]


def test_the_evidence_adds_up_to_the_score(news):
    for hit in news.search("Gold Preise Kupfer", lang="de"):
        parts = [*hit.evidence.words, *hit.evidence.concepts]
        assert sum(part.score for part in parts) == pytest.approx(hit.score)
        assert sum(hit.evidence.shares.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("query", "lang"), [("gold prices", "en"), ("黄金价格", "zh"), ("أسعار الذهب", "ar")]
)
def test_every_direction_in_a_mixed_corpus(news, query, lang):
    hits = news.search(query, k=3)
    assert hits.lang == lang
    assert set(ids(hits)) == {"gold", "kupfer", "jin"}


def test_compounds_match_in_the_query_and_in_the_document(news):
    assert ids(news.search("Kupferpreise", lang="de", doc_lang="en"))[0] in ("copper", "gold")
    (match,) = news.search("wheat", lang="en", doc_lang="de")[0].evidence.words
    assert match.term == "weizenernte"


def test_a_synonym_finds_a_document_through_its_concept(news):
    (hit,) = news.search("triticum", lang="en", doc_lang="en")
    assert hit.evidence.shares == {"concepts": 1}
    assert marked(hit.snippet, f"{BASE}wheat") == ["wheat"]


def test_names_cross_scripts_with_no_vocabulary(kg, name):
    corpus = filled(kg.corpus(name))
    for query, lang in ("Катманду", "ru"), ("كاتماندو", "ar"), ("Κατμαντού", None):
        hit = corpus.search(query, lang=lang)[0]
        assert (hit.id, hit.evidence.words[0].reason) == ("coins", "spelling")


def test_numbers_match_only_exactly(news):
    assert ids(news.search("١٢٠٠", lang="ar")) == ["copper"]
    assert not news.search("1201", lang="ar")


@pytest.mark.parametrize(
    ("query", "lang", "found"),
    [
        ("أَسْعَار الـذَّهَب\u200f", "ar", "gold"),
        ("Du\u0308rre", "de", "weizen"),
        ("हिन्दी", "hi", "hindi"),
        ("黄金", "zh", "jin"),
        ("C++", "en", "code"),
        ("I/O", "en", "code"),
        ("UK", "en", "code"),
        ("museum's", "en", "coins"),
        ("museum`}) DETACH DELETE n // '\"", "en", "coins"),
        ("museum " + "x" * 20_000, "de", "coins"),
    ],
    ids=range(10),
)
def test_text_as_people_write_it(news, query, lang, found):
    document_language = news.document(found).lang
    assert ids(news.search(query, lang=lang, doc_lang=document_language))[0] == found


def test_an_unknown_word_is_named_with_near_spellings(news):
    hits = news.search("musuem", lang="en", doc_lang="en", exact=True)
    assert (hits.total, hits.unmatched) == (0, ("musuem",))
    assert "Did you mean 'museum'?" in str(hits)


def test_filters_apply_before_ranking(news):
    assert ids(news.search("gold", lang="en", k=1, doc_lang="de")) == ["kupfer"]
    assert ids(news.search("gold", lang="en", k=1, where={"topic": "culture"})) == ["coins"]
    under = news.search("grew drought", lang="en", doc_lang="en", concept="search-words:metals")
    assert (ids(under), under.total) == (["copper"], 1)


def test_counts_by_concept_are_what_the_filter_leaves(news):
    counts = news.search("gold copper", lang="en", by_concept=3).by_concept
    assert len(counts) == 3
    for count in counts:
        assert news.search("gold copper", lang="en", concept=count.uri).total == count.hits


def test_pages_are_parts_of_one_ranking_and_ties_go_by_id(kg, name):
    corpus = kg.corpus(name)
    corpus.add([{"id": id_, "text": "same words"} for id_ in "ecabd"], lang="en")
    assert ids(corpus.search("words", k=5)) == list("abcde")
    assert ids(corpus.search("words", k=3)) == list("abc")
    second = corpus.search("words", k=2, offset=2)
    assert (ids(second), second.total, second[0].rank) == (["c", "d"], 5, 3)
    assert ids(corpus.search_batch(["words"], k=2)[0]) == ["a", "b"]
    assert not corpus.search("words", offset=9)


def test_more_like_this_crosses_languages(news):
    hits = news.similar("wheat")
    assert ids(hits)[0] == "weizen"
    assert "wheat" not in ids(hits)


def test_the_snippet_is_the_best_window_of_a_long_text(kg, name):
    filler = "Nothing much happened on that day. " * 40
    text = f"Tin fell. {filler}\n\nThen tin and zinc   both rallied. {filler}"
    kg.corpus(name).add([{"title": "Zinc", "text": text}], lang="en")
    (hit,) = kg.corpus(name).search("tin zinc")
    assert hit.snippet.text.startswith("…Then tin and zinc both")
    assert marked(hit.snippet) == ["tin", "zinc"]
    assert [(mark.start, mark.end) for mark in hit.title_marks] == [(0, 4)]


def test_the_next_search_shows_every_write_whatever_the_cache_holds(kg, vocab, name, home):
    corpus = filled(kg.corpus(name), vocab=vocab)

    def found():
        return corpus.search("جفاف تمبكتو", lang="ar", doc_lang="en")

    assert ids(found())[0] == "wheat"
    corpus.add([{"id": "a", "text": "Drought reached Timbuktu."}], lang="en")
    assert ids(found())[:2] == ["a", "wheat"]
    corpus.add([{"id": "wheat", "text": "Rain at last."}], lang="en")
    corpus.remove("copper")
    caught_up = found()
    assert ids(caught_up)[0] == "a"
    assert "wheat" not in ids(caught_up)
    shutil.rmtree(home / "cache")
    with kosgraph.connect() as fresh:
        assert fresh.corpus(name).search("جفاف تمبكتو", lang="ar", doc_lang="en") == caught_up
    cut = "MATCH (:Term {corpus: $name, text: 'timbuktu'})-[edge:OCCURS_IN]->() DELETE edge"
    kg.cypher(cut, {"name": name}, write=True)
    assert [match.term for match in found()[0].evidence.words] == ["drought"]
    corpus.remove([row[0] for row in DOCUMENTS if row[0] != "copper"] + ["a"])
    assert not corpus.search("gold")
    assert not corpus.search_batch(["gold"])[0]


def test_a_batch_and_threads_answer_as_single_queries_do(news):
    texts = ["أسعار الذهب", "Weizen und Dürre", "gold in the museum", "黄金", "nothingness"]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(news.search, texts))
    run, whole = news.search_batch([*texts, "?"]), news.search_batch(texts, evidence=True)
    for hits, ranking, explained in zip(alone, run, whole, strict=False):
        assert [(one.id, one.score) for one in ranking] == [(one.id, one.score) for one in hits]
        assert explained.results == hits.results
    assert not run[-1]


def test_a_space_of_random_vectors_does_no_harm(kg, vocab, name):
    known = sorted({word for row in DOCUMENTS for word in row[3].lower().strip(".").split()})
    vectors = np.random.default_rng(0).normal(size=(len(known), 16))
    kg.space(name).load_vectors(known, vectors, lang="en")
    corpus = filled(kg.corpus(name), vocab=vocab, space=name)
    for query in "gold price", "wheat in Kansas", "museum coins":
        by_words, both = corpus.search(query, by="words", k=1), corpus.search(query, k=1)
        assert (ids(both), both.total) == (ids(by_words), by_words.total)
        assert sum(both[0].evidence.shares.values()) == pytest.approx(1)
        assert [both[0].score] == [hit.score for hit in corpus.search_batch([query], k=1)[0]]
    hit = corpus.search("drought cut the wheat harvest", by="angles", lang="en")[0]
    assert (hit.id, hit.evidence.shares) == ("wheat", {"angles": 1})
    assert corpus.similar("gold")
    with pytest.raises(InputError, match="No space supports queries in 'fi'"):
        corpus.search("kulta", by="angles", lang="fi")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"text": " ?! "}, InputError, "no words"),
        ({"text": "gold", "by": "angles"}, InputError, "No space indexes"),
        ({"text": "gold", "by": "luck"}, InputError, "by words or by angles"),
        ({"text": "gold", "lang": "not a tag"}, InputError, "language tag"),
        ({"text": "gold", "offset": -1}, InputError, "0 or more"),
        ({"text": "gold", "concept": "golf"}, NotFoundError, "Did you mean"),
    ],
)
def test_bad_input_is_named(news, options, error, message):
    with pytest.raises(error, match=message):
        news.search(**options)


def test_the_command_prints_hits_and_json(cli, news):
    arguments = "search", "أسعار الذهب", "--corpus", news.name, "--doc-lang", "en"
    shown = cli(*arguments)
    assert "read as ar" in shown
    assert "الذهب → gold (search-words: gold)" in shown
    first = cli.json(*arguments)["results"][0]
    assert first["id"] == "gold"
    assert first["evidence"]["concepts"][0]["uri"].startswith(BASE)
    assert cli.json("search", "--like", "wheat", "--corpus", news.name)["results"]
    refused = cli.run("search", "--like", "wheat", "--corpus", news.name, "--lang", "de")
    assert (refused.exit_code, "--doc-lang" in refused.output) == (2, True)
    assert cli.run("search", "gold", "--like", "1", "--corpus", news.name).exit_code == 2


@pytest.fixture
def queries(tmp_path):
    rows = [{"_id": "q1", "text": "نحاس"}, {"_id": "q2", "text": "zzz"}, {"_id": "x", "text": "a"}]
    file = tmp_path / "queries.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    return file


def test_a_trec_run(cli, news, queries):
    options = "--queries", queries, "--trec", "--lang", "ar", "--doc-lang", "en", "-k", 1
    first = cli("search", "--corpus", news.name, *options).splitlines()[0]
    assert first.split()[:4] == ["q1", "Q0", "copper", "1"]


@pytest.mark.parametrize(
    "qrels",
    [
        "q1 0 copper 1\nq1 0 kupfer 1\nq2 0 gold 1\n",
        "\ufeffquery-id\tcorpus-id\tscore\r\nq1\tcopper\t1\r\nq1\tkupfer\t1\r\n\r\nq2\tgold\t1",
        '"q1","copper",1\n"q1","kupfer",1\n"q2","gold",1\n',
    ],
)
def test_evaluation_counts_a_query_without_hits(cli, news, queries, tmp_path, qrels):
    (tmp_path / "qrels").write_text(qrels, encoding="utf-8", newline="")
    options = "--queries", queries, "--qrels", tmp_path / "qrels", "--measure", "P@1"
    report = cli.json("eval", "search", "--corpus", news.name, "--lang", "ar", *options)
    assert report["results"] == [{"measure": "P@1", "score": 0.5, "bm25": 0}]
    assert (report["queries"], report["unjudged"]) == (2, 1)


def test_evaluation_names_bad_input(news, queries, tmp_path):
    with pytest.raises(InputError, match="No query has a judgement"):
        news.evaluate_search(queries, {"other": {"gold": 1}})
    with pytest.raises(InputError, match="cannot compute 'Best@3'"):
        news.evaluate_search(queries, {"q1": {"gold": 1}}, measure="Best@3")
    (tmp_path / "qrels").write_text("q1 0 gold 1\nq2 gold\n")
    with pytest.raises(InputError, match="line 2"):
        news.evaluate_search(queries, tmp_path / "qrels")


@pytest.mark.parametrize("nonsense", ["zzzzzz", "qqxqqx", "jjjjjjjjjjjj"])
def test_nonsense_finds_nothing(demo, nonsense):
    assert demo.corpus("demo").search(nonsense, by="words").total == 0


CLIMATE = """
@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<urn:heat> a s:Concept; s:prefLabel "heat"@en, "calor"@es; s:exactMatch <urn:elsewhere> .
<urn:rain> a s:Concept; s:prefLabel "rainfall"@en, "lluvia"@es; s:narrower <urn:heat> .
"""


def test_a_guess_has_its_own_reason_and_a_rhyme_does_not_match(kg, name, save):
    kg.vocabulary(name).load(save("v.ttl", CLIMATE))
    corpus = kg.corpus(name)
    corpus.add(["mucho calor", "poca lluvia"], lang="es", vocab=name)

    def reasons(query):
        return [
            match.reason for hit in corpus.search(query, lang="en") for match in hit.evidence.words
        ]

    assert (reasons("heat"), reasons("heatwave"), reasons("wheat")) == (
        ["label"],
        ["lookalike"],
        [],
    )


def test_the_advice_names_a_filter_that_leaves_no_hits(demo):
    hits = demo.corpus("demo").search("gold", where={"topic": "Metals"})
    assert (hits.total, hits.unmatched) == (0, ())
    assert hits.advice.startswith("The filters leave 0 of")
