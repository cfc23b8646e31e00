"""Lemmas, standard spellings and unaccented forms."""

import pytest

from kosgraph.text.folding import standard, unaccented
from kosgraph.text.lemmas import is_known, lemmas
from kosgraph.text.stems import stems
from kosgraph.text.words import words


@pytest.mark.parametrize(
    ("language", "inflected", "lemma"),
    [
        ("en", "geese", "goose"),
        ("de", "Mütter", "Mutter"),
        ("de", "Füße", "Fuß"),
        ("el", "δρόμους", "δρόμος"),
        ("fil", "kumakain", "kain"),
        ("en", "zzyzxes", "zzyzxes"),
        ("xx", "houses", "houses"),
    ],
)
def test_a_lemma_is_a_normal_form(language, inflected, lemma):
    assert lemmas(words(inflected), language) == words(lemma)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ko", "병원 병원이 병원에서는 병원들의 병원으로"),
        ("ko", "국가 국가가 국가를 국가의"),
        ("ko", "물 물을 물이"),
        ("he", "ספרייה הספרייה בספרייה"),
        ("uk", "сім'я сім’ю сімʼї"),
        ("zh", "圖書館 图书馆"),
        ("ja", "ねこ ネコ ﾈｺ"),
        ("hi", "ज़मीन जमीन"),
        ("vi", "hoà hòa"),
        ("tr", "ırmak Irmak IRMAK"),
        ("fa", "يك یک"),
    ],
)
def test_forms_of_one_word_share_a_stem(language, forms):
    found = {"".join(stems(words(form), language)) for form in forms.split()}
    assert len(found) == 1


@pytest.mark.parametrize("noun", ["국가", "마을", "사과", "결과", "나이", "회의", "지도"])
def test_a_korean_noun_keeps_an_ending_that_is_no_particle(noun):
    assert lemmas([noun], "ko") == [noun]


def test_a_standard_spelling_keeps_different_words_apart():
    assert standard(words("İnce quý hoàn"), "tr")[0] == "ince"
    assert standard(["quý", "hoàn", "má", "mà"], "vi") == ["quý", "hoàn", "má", "mà"]


def test_accents_go_and_other_scripts_stay():
    typed = unaccented(words("Łódź sœur Đông smørrebrød ırmak Αθήνα 한국 がく किताब"))
    assert typed == words("lodz soeur dong smorrebrod irmak αθηνα 한국 がく किताब")


def test_an_apostrophe_separates_words_unless_it_is_a_cyrillic_letter():
    assert words("dogʼs п’ять д'Артаньян") == ["dog", "s", "п'ять", "д", "артаньян"]


def test_known_words():
    assert is_known("strassenbahn", "de")
    assert not is_known("strassenbahn", "en")
    assert not is_known("house", "xx")
