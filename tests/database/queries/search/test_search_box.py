"""Operators, completion and passages."""

import pytest

from kosgraph import InputError

TEXTS = {
    "rises": ("en", "The tin price rises in the harbour."),
    "falls": ("en", "The price of tin falls."),
    "plural": ("en", "Tin prices and zinc."),
    "tinsel": ("en", "Tinsel for the theatre's café, by e-mail."),
    "cerca": ("es", "El precio del estaño sube en el puerto."),
    "lejos": ("es", "El estaño llegó ayer por la tarde, y nadie supo su precio."),
}
WORDS = "en\tes\ntin\testaño\nprice\tprecio\nharbour\tpuerto\n"


@pytest.fixture(scope="module")
def market(kg, tmp_path_factory):
    file = tmp_path_factory.mktemp("box") / "words.tsv"
    file.write_text(WORDS, encoding="utf-8")
    kg.dictionary("search-box").load(file)
    corpus = kg.corpus("search-box")
    corpus.add([{"id": id_, "lang": lang, "text": text} for id_, (lang, text) in TEXTS.items()])
    corpus.index(dictionary="search-box")
    return corpus


def found(corpus, text, lang="en", **options):
    return " ".join(sorted(hit.id for hit in corpus.search(text, lang=lang, **options)))


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ('"tin price"', "cerca plural rises"),
        ("“price of tin”", "cerca falls"),
        ('"tin price', "cerca plural rises"),
        ('"in the"', "rises"),
        ('tin -"tin price"', "falls lejos"),
        ("tin -harbour", "falls lejos plural"),
        ("tin +harbour", "cerca rises"),
        ("+zinc +harbour", ""),
        ("-tin", "tinsel"),
        ("+e-mail tin", "tinsel"),
        ("zinc - harbour", "cerca plural rises"),
        ("zinc-harbour", "cerca plural rises"),
        ("zinc -zinck", "plural"),
        ("tin +harbuor", "cerca rises"),
    ],
)
def test_operators_work_in_every_language(market, query, hits):
    assert found(market, query, operators=True) == hits


def test_a_query_is_plain_text_by_default(market):
    assert found(market, '"tin price" -zinc') == found(market, "tin price zinc")


def test_the_result_keeps_the_query_and_says_when_operators_leave_nothing(market):
    hits = market.search('"price zinc"', lang="en", operators=True, doc_lang="en")
    assert (hits.query, hits.total) == ('"price zinc"', 0)
    assert "operators" in hits.advice


def test_a_batch_reads_operators_too(market):
    queries = ["tin -harbour", '"tin price"', "-tin", "?"]
    run = market.search_batch(queries, lang="en", operators=True)
    for query, ranking in zip(queries[:3], run, strict=False):
        hits = market.search(query, lang="en", operators=True)
        assert [(one.id, one.score) for one in ranking] == [(one.id, one.score) for one in hits]
    assert not run[3]


@pytest.mark.parametrize(
    ("query", "lang", "hits"),
    [
        ("harb", "en", "cerca rises"),
        ("puer", "es", "cerca rises"),
        ("caf", "en", "tinsel"),
        ("estan", "es", "cerca falls lejos plural rises"),
        ("the", "en", "tinsel"),
        ("zinc th", "en", "plural tinsel"),
        ("zi ", "en", ""),
        ("zi harbour", "en", "cerca rises"),
    ],
)
def test_the_last_word_is_completed(market, query, lang, hits):
    assert found(market, query, lang, prefix=True) == hits


def test_a_whole_word_ranks_above_its_completions(market):
    last = market.search("tin", lang="en", doc_lang="en", prefix=True)[-1]
    assert (last.id, last.evidence.words[0].reason) == ("tinsel", "prefix")


def test_a_phrase_is_completed_while_it_is_typed(market):
    assert found(market, '"tin pri', operators=True, prefix=True, doc_lang="en") == "plural rises"


def test_a_document_has_no_operators(market):
    with pytest.raises(InputError, match="not to a document"):
        market.similar("rises", operators=True)


def filler(paragraphs):
    return ["Nothing much happened 😴 on that day. " * 12] * paragraphs


@pytest.fixture(scope="module")
def reports(kg, market):
    """Both reports have the same words, but only one has tin and its price in one paragraph."""
    tin, price, harbour = (
        f"{filler(1)[0]}Then  came the\n{word}." for word in ("tin", "price", "harbour")
    )
    texts = {
        "apart": [tin, *filler(4), price, *filler(4), harbour, *filler(1)],
        "together": [*filler(5), f"{tin} Then came the price.", *filler(5), harbour],
        "short": ["Tin."],
    }
    corpus = kg.corpus("search-reports")
    rows = [{"id": id_, "title": "Report", "text": "\r\n\r\n".join(p)} for id_, p in texts.items()]
    corpus.add(rows, lang="en")
    corpus.index(dictionary="search-box")
    return corpus


@pytest.mark.parametrize(("query", "lang"), [("tin price", "en"), ("precio del estaño", "es")])
def test_a_long_document_ranks_by_its_best_passage(reports, query, lang):
    hits = reports.search(query, lang=lang)
    assert [hit.id for hit in hits][:2] == ["together", "apart"]
    assert hits[0].snippet.text.endswith("Then came the tin. Then came the price.…")
    assert hits[0].passages == ()
    for k in 1, 3:
        ranking = reports.search_batch([query], lang=lang, k=k)[0]
        assert [(one.id, one.score) for one in ranking] == [(h.id, h.score) for h in hits[:k]]


@pytest.mark.parametrize(
    ("query", "lang"), [("tin price harbour", "en"), ("precio estaño puerto", "es")]
)
def test_passages_come_best_first_with_their_offsets(reports, query, lang):
    hit = reports.search(query, lang=lang, passages=5)[0]
    text = reports.document(hit.id).text
    assert [text[one.start : one.end] for one in hit.passages] == [p.text for p in hit.passages]
    assert [one.text.split()[-1] for one in hit.passages] == ["price.", "harbour."]
    assert hit.passages[0].score == pytest.approx(hit.score)
    assert hit.passages[0].score > hit.passages[1].score > 0


def test_a_hit_by_its_title_has_its_first_passage(reports):
    assert {hit.passages[0].start for hit in reports.search("report", passages=2)} == {0}


def test_the_command_has_these_options(cli, reports):
    options = "--corpus", reports.name, "--lang", "en", "--operators", "--prefix", "--passages", 1
    (hit, _) = cli.json("search", "+harbour tin pri", *options)["results"]
    assert set(hit["passages"][0]) == {"start", "end", "text", "score"}
    assert "Then came the tin. Then came the price." in cli("search", "tin pri", *options)
