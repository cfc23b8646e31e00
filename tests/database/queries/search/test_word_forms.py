"""Search in one language: a word's other forms, typos, stop words, repeats and titles."""

import pytest

# The language, the query, how the text has it, and the reason in the evidence.
FORMS = [
    ("fr", "hopital", "hôpital", "accents"),
    ("fr", "oeuvre", "œuvres", "accents"),
    ("pt", "nacao", "nações", "accents"),
    ("pl", "lodz", "Łódź", "accents"),
    ("en", "naïve", "naive", "accents"),
    ("tr", "ırmak", "Irmak", "variant"),
    ("zh", "銀行", "银行", "variant"),
    ("ja", "ネズミ", "ねずみ", "variant"),
    ("hi", "जमीन", "ज़मीन", "variant"),
    ("vi", "khỏe", "khoẻ", "variant"),
    ("en", "NATO", "N.A.T.O.", "variant"),
    ("en", "goose", "geese", "lemma"),
    ("en", "geese", "goose", "lemma"),
    ("en", "barrel", "barrels", "stem"),
    ("ko", "병원", "병원에서", "stem"),
    ("he", "ספרייה", "בספרייה", "stem"),
    ("uk", "сім’я", "сімʼю", "stem"),
    ("kk", "мектеп", "мектептерде", "stem"),
    ("bn", "বিদ্যালয়", "বিদ্যালয়ের", "stem"),
    ("be", "бібліятэка", "бібліятэкі", "stem"),
    ("de", "Kupfer", "Kupferkabel", "compound"),
    ("de", "Vertrag", "Arbeitsverträgen", "compound"),
    ("sv", "skola", "skolbok", "compound"),
    ("en", "horse", "horsepower", "compound"),
    ("zh", "茶", "红茶", "compound"),
    ("en", "cooperation", "co-operation", "hyphenation"),
    ("en", "on-site", "onsite", "hyphenation"),
    ("en", "data base", "database", "hyphenation"),
    ("en", "KX-450", "KX450", "hyphenation"),
    ("en", "KX450", "KX-450", "hyphenation"),
    ("en", "plantation", "plan-\ntations", "hyphenation"),
    ("en", "Quran", "Qur’an", "hyphenation"),
    ("fa", "کتاب خانه", "کتاب‌خانه", "hyphenation"),
    ("fa", "کتاب‌خانه", "کتاب خانه", "stem"),
]


def corpus_of(kg, name, lang, **texts):
    kg.corpus(name).add([{"id": id_, "text": text} for id_, text in texts.items()], lang=lang)
    return kg.corpus(name)


def ids(hits):
    return [hit.id for hit in hits]


def marked(hit):
    return [hit.snippet.text[mark.start : mark.end] for mark in hit.snippet.marks]


@pytest.fixture(scope="module")
def forms(kg):
    """Each case has a document with the word as typed, whose id sorts after the other form's."""
    corpus = kg.corpus("search-forms")
    corpus.add(
        {"id": f"{kind} {case}", "lang": lang, "text": f"1 {text} 2", "case": case}
        for case, (lang, query, other, _) in enumerate(FORMS)
        for kind, text in (("other", other), ("typed", query))
    )
    return corpus


@pytest.mark.parametrize("case", range(len(FORMS)), ids=[form[1] for form in FORMS])
def test_another_form_is_found_below_the_word_as_typed(forms, case):
    lang, query, other, reason = FORMS[case]
    hits = forms.search(query, lang=lang, doc_lang=lang, where={"case": case}, exact=True)
    assert ids(hits) == [f"typed {case}", f"other {case}"]
    assert {match.reason for match in hits[1].evidence.words} == {reason}
    assert " ".join(marked(hits[1])) == " ".join(other.rstrip(".").split())


@pytest.mark.parametrize(
    ("lang", "query", "text"),
    [
        ("en", "wheat", "The heat broke."),
        ("en", "trial", "An industrial town."),
        ("en", "ship", "Our membership grew."),
        ("en", "34", "It takes 3-4 days."),
        ("en", "carpet", "A car and a pet."),
        ("de", "Tisch", "Das ist genetisch bedingt."),
        ("es", "comida", "Es como ayer."),
        ("vi", "má", "Nhưng mà mả."),
    ],
)
def test_another_word_is_not_found(kg, name, lang, query, text):
    hits = corpus_of(kg, name, lang, only=text).search(query, lang=lang)
    assert (hits.total, hits.unmatched, hits.corrections) == (0, (query.lower(),), ())


def test_set_measures_still_count_exact_terms(kg, name):
    corpus = corpus_of(kg, name, "en", a="An e-mail from a café.", b="An email from a cafe.")
    assert corpus.search("email cafe").total == 2
    measured = corpus.measure("email", "cafe")
    assert (measured.size_a, measured.size_b) == (1, 1)


def test_an_emoji_is_a_word(kg, name):
    corpus = corpus_of(kg, name, "en", a="Picked🍋today", b="Picked 🍊 today")
    assert ids(corpus.search("🍋")) == ["a"]


@pytest.fixture(scope="module")
def coast(kg):
    corpus = kg.corpus("search-coast")
    corpus.add(
        [
            {"id": "en", "lang": "en", "text": "A hurricane hit the harbour and pump KX 450."},
            {"id": "es", "lang": "es", "text": "El tornado llegó al puerto."},
            {"id": "a", "lang": "en", "text": "The tornado took the sand."},
            {"id": "b", "lang": "en", "text": "The band played in the sand."},
        ]
    )
    return corpus


def test_a_typo_is_corrected_and_listed(coast, cli):
    hits = coast.search("Huricane harbuor", lang="en")
    assert ids(hits) == ["en"]
    assert marked(hits[0]) == ["hurricane", "harbour"]
    assert {(one.word, one.reason) for one in hits[0].evidence.words} == {
        ("huricane", "typo"),
        ("harbuor", "typo"),
    }
    arguments = "search", "harbuor", "--corpus", coast.name, "--lang", "en"
    assert cli.json(*arguments)["corrections"] == [{"word": "harbuor", "to": "harbour"}]
    assert "Searched for 'harbour' instead of 'harbuor'." in cli(*arguments)
    exact = cli.json(*arguments, "--exact")
    assert (exact["total"], exact["corrections"], exact["unmatched"]) == (0, [], ["harbuor"])


def test_a_correction_reaches_other_languages(coast):
    assert sorted(ids(coast.search("tornaod", lang="en"))) == ["a", "es"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("xand", "sand"), ("kx450", "kx 450"), ("harbourpump", "harbour pump")]
)
def test_the_likeliest_correction_wins(coast, typed, meant):
    assert [one.to for one in coast.search(typed, lang="en").corrections] == [meant]


@pytest.mark.parametrize("word", ["land", "451", "bnd"])
def test_a_real_word_a_number_and_a_short_word_are_not_corrected(coast, word):
    assert not coast.search(word, lang="en", doc_lang="en")


def test_a_batch_corrects_as_single_queries_do(coast):
    texts = ["huricane sand sand", "the sand", "tornaod band", "the"]
    for text, ranking in zip(texts, coast.search_batch(texts, lang="en"), strict=True):
        alone = coast.search(text, lang="en")
        assert [(one.id, one.score) for one in ranking] == [(one.id, one.score) for one in alone]


def test_a_stop_word_makes_no_hit_unless_the_query_has_nothing_else(coast):
    hits = coast.search("what is in the harbour", lang="en", doc_lang="en")
    assert (ids(hits), hits.unmatched, marked(hits[0])) == (["en"], (), ["harbour"])
    assert coast.search("in the", lang="en", doc_lang="en").total == 3


def test_a_stop_word_in_capitals_is_an_acronym(kg, name):
    corpus = corpus_of(kg, name, "en", a="Home security.", b="IT security.")
    assert ids(corpus.search("IT security", lang="en")) == ["b", "a"]


def test_a_repeated_word_counts_again(kg, name):
    corpus = corpus_of(kg, name, "en", a="Tin rose.", b="Zinc rose.")
    assert ids(corpus.search("tin or zinc, mostly zinc", lang="en")) == ["b", "a"]


def test_a_word_in_the_title_counts_more(kg, name):
    corpus = kg.corpus(name)
    corpus.add([{"id": "a", "title": "Tin", "text": "Zinc rose."}], lang="en")
    assert corpus.search("zinc").total == 1
    corpus.add([{"id": "b", "title": "Zinc", "text": "Tin rose, a by-product."}], lang="en")
    assert ids(corpus.search("zinc")) == ["b", "a"]
    assert ids(corpus.search("byproduct")) == ["b"]
