import unicodedata

import py3langid
import pytest
from hypothesis import given, strategies as st

from kosgraph import InputError
from kosgraph.text.language_model import language_model
from kosgraph.text.languages import detect_each, language_shares, language_tag, preference
from kosgraph.text.words import spellings, tokens, words

SCRIPTS = st.text("ab Z.,'-_1+#é\u0301İßأكَـ\u200f\ufeffﷺ中国经济ภาษาहि्½\n", max_size=30)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("كِتَابٌ", "كتاب"),
        ("أحمد", "احمد"),
        ("كتـــاب", "كتاب"),
        ("\u200fكتاب\u200e", "كتاب"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("go\ufeffld", "gold"),
        ("שָׁלוֹם", "שלום"),
        ("हिन्दी", "हिन्दी"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("İstanbul", "istanbul"),
        ("ＧＯＬＤ", "gold"),
        ("١٩٨٧", "1987"),
        ("C++", "c++"),
        ("U.S.", "u.s"),
    ],
)
def test_one_term(written, plain):
    assert words(written) == [plain]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("l'économie", "économie"),
        ("gold’s", "gold"),
        ("physical_entity", "entity"),
        ("中国经济增长", "经济"),
        ("เศรษฐกิจของประเทศไทย", "เศรษฐกิจ"),
        ("日本の経済が成長する", "経済"),
    ],
)
def test_words_within_words(text, word):
    assert word in words(text)


def test_a_readable_form_is_kept():
    assert spellings("أَحمد und die Straße") == {"احمد": "أحمد", "strasse": "straße"}


@given(st.one_of(SCRIPTS, st.text()))
def test_tokens_are_the_words_and_a_term_names_itself(text):
    found = words(text)
    assert [token.word for token in tokens(text)] == found
    assert all(words(word) for word in found)


def test_language_tags():
    assert [language_tag(tag) for tag in ("en_us", "DE", "ger", "zh-hans")] == [
        "en-US",
        "de",
        "de",
        "zh-Hans",
    ]
    with pytest.raises(InputError, match="'English' is not a language tag"):
        language_tag("English")
    tags = ["de", "", "en-GB", "nl-BE"]
    assert sorted(tags, key=lambda tag: preference(tag, "nl")) == ["nl-BE", "en-GB", "", "de"]


def test_detection():
    texts = ["Die Ernte fiel in diesem Jahr wegen der Dürre\x03 sehr schlecht aus.", "1987"]
    assert detect_each(texts) == [("de", True), (None, False)]


SENTENCES = {
    "en": "THE HARBOUR WAS CLOSED FOR THREE DAYS AFTER THE STORM",
    "es": "El puerto estuvo cerrado tres días después de la tormenta.",
    "fi": "Satama oli suljettuna kolme päivää myrskyn jälkeen.",
    "ar": "أغلق الميناء ثلاثة أيام بعد العاصفة",
    "zh": "暴风雨过后，港口关闭了三天。",
    "ja": "嵐のあと、港は三日間閉鎖されました。",
    "fil": "Isinara ang daungan nang tatlong araw pagkatapos ng bagyo.",
}


def test_texts_are_detected_alike_together_and_alone():
    texts = [*SENTENCES.values(), "", "12 % 7", "ok", "half a pair \ud83d"]
    together = detect_each(texts)
    assert together == [detect_each([text])[0] for text in texts]
    assert together[:7] == [(language, True) for language in SENTENCES]
    assert together[7:9] == [(None, False)] * 2
    assert not together[9].sure
    assert detect_each(["ok"]) == [(together[9].language, False)]


def test_a_foreign_title_does_not_decide_a_long_text():
    assert detect_each([f"{SENTENCES['en']}\n{SENTENCES['es'] * 20}"])[0].language == "es"


def test_shares_of_a_mixed_text():
    shares = language_shares(" ".join([SENTENCES["fi"]] * 6 + [SENTENCES["es"]] * 2))
    assert shares == pytest.approx({"fi": 0.75, "es": 0.25}, abs=0.05)
    assert language_shares("1987") == {}


def test_the_language_model_scores_as_its_library_does():
    texts = [text.lower() for text in SENTENCES.values()]
    model = language_model()
    scores = model.log_probabilities([text.encode() for text in texts])
    for text, row in zip(texts, scores, strict=True):
        language, score = py3langid.classify(text)
        assert (model.languages[row.argmax()], row.max()) == (language, pytest.approx(score, 1e-4))
