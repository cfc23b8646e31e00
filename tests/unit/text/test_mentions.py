"""Which words mention a concept, with vocabularies of a few labels."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kosgraph.arrays import sparse
from kosgraph.text.labels import LabelTable, UsableLabel
from kosgraph.text.mentions.matcher import LabelMatcher
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.words import words

LONG = " It was said to be so, and it has been so for as long as anyone can tell." * 2


def matcher_for(labels, language="en", links=()):
    """Each item has the labels of one concept, the preferred one first: `maize|corn`."""
    usable = [
        UsableLabel(concept, text, preferred=not at)
        for concept, texts in enumerate(labels)
        for at, text in enumerate(texts.split("|"))
    ]
    pairs = [*links, *((b, a) for a, b in links), *((at, at) for at in range(len(labels)))]
    circles = sparse(*np.array(pairs).T, (len(labels), len(labels)))
    return LabelMatcher(LabelTable.of(usable, language, circles))


def found(labels, text, language="en", links=()):
    matcher = matcher_for(labels, language, links)
    mentions = matcher.find(text)
    counts = matcher.count(Passage(text, language))
    assert sorted(counts.elements()) == sorted(mention.concept for mention in mentions)
    return [(mention.label, text[mention.start : mention.end]) for mention in mentions]


def labels_found(*arguments, **options):
    return [label for label, _ in found(*arguments, **options)]


@pytest.mark.parametrize(
    ("language", "label", "written"),
    [
        ("en", "Universities", "university"),
        ("en", "mouse", "mice"),
        ("en", "Meetings", "meeting"),
        ("en", "African Americans", "African-American"),
        ("en", "agriculture", "agri-\nculture"),
        ("en", "water supply", "water sup\u00ad\nplies"),
        ("en", "cooperation", "co-operation"),
        ("en", "X-rays", "xray"),
        ("en", "Research, development", "research, development"),
        ("en", "U.S. dollar", "U.S. dollars"),
        ("de", "Haus", "Häuser"),
        ("de", "Spiele", "Spiel"),
        ("de", "Hafenkranwartung", "Hafenkranwartungen"),
        ("de", "Vereinigte Staaten", "Vereinigten Staaten"),
        ("de", "Britisch", "britischen"),
        ("es", "Escuela pública", "escuelas públicas"),
        ("es", "Estado", "estados"),
        ("ar", "المكتبات", "مكتبة"),
        ("ar", "ذهب", "والذَّهَب"),
        ("fa", "کتاب خانه", "کتاب\u200cخانه"),
        ("fa", "کتاب\u200cخانه", "کتاب خانه"),
        ("eu", "liburutegi", "liburutegiak"),  # a language with stems and no word list
        ("ko", "학교", "학교에서"),
        ("zh", "農業", "农业"),
    ],
)
def test_a_form_of_a_label(language, label, written):
    assert found([label], f"1 {written} 2", language) == [(label, written)]


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [
        ("en", "Nationalization", "a national park"),
        ("en", "Organs", "an organic farm"),
        ("en", "Planning", "they planned the plans"),
        ("en", "Houses", "it is housed there"),
        ("en", "Goods", "good news, and better to come"),
        ("en", "Cars", "rich in car-\nbon"),
        ("en", "gold price", "They sold gold. Prices fell"),
        ("en", "gold price", "A RUSH FOR GOLD\nPrices fell"),
        ("es", "Sal", "una sala grande"),
        ("es", "Comida", "como siempre"),
        ("es", "Estado", "estaba allí"),
        ("es", "Irán", "ellos van al mar"),
        ("de", "Handel", "das soziale Handeln"),
        ("de", "Reisen", "Wir reisen gern"),
        ("zh", "金", "金融市场"),
    ],
)
def test_another_word(language, label, text):
    assert found([label], text, language) == []


@pytest.mark.parametrize(
    ("label", "text", "language"),
    [
        ("经济", "中国经济增长", "zh"),
        ("経済成長", "日本の経済成長率", "ja"),
        ("ข้าว", "ราคาข้าวสูงขึ้น", "th"),
    ],
)
def test_labels_in_scripts_without_spaces(label, text, language):
    assert labels_found([label], text, language) == [label]


def test_the_closest_spelling_wins():
    assert labels_found(["Arm", "Arms"], "arms and an arm") == ["Arms", "Arm"]


def test_acronyms_and_qualifiers():
    assert found(["WHO"], "who knows what the WHO said") == [("WHO", "WHO")]
    assert found(["Mercury (planet)"], "Mercury is small") == [("Mercury (planet)", "Mercury")]
    both = ["Mercury (planet)", "Mercury (metal)"]
    assert found(both, "Mercury is small") == []
    assert labels_found(both, "on mercury (metal) alone") == ["Mercury (metal)"]


@pytest.mark.parametrize("write", [str, str.lower, str.upper, str.title])
def test_a_label_in_a_longer_one_counts_unless_that_is_a_name(write):
    labels = ["Gold", "Gold price", "Guinea", "New Guinea"]
    text = write("The gold price in New Guinea rose")
    assert labels_found(labels, text) == ["Gold", "Gold price", "New Guinea"]


def test_an_acronym_does_not_make_a_label_a_name():
    assert labels_found(["Gold", "Gold ETF"], "They sold a gold ETF") == ["Gold", "Gold ETF"]


def test_a_name_mentions_the_concept_that_it_is_linked_to():
    text = "rain in North Korea today"
    assert labels_found(["Korea", "North Korea"], text, links=[(0, 1)]) == ["North Korea", "Korea"]


def test_a_german_name_has_a_capital_adjective():
    labels = ["Meer", "Rotes Meer", "Dienst", "Öffentlicher Dienst"]
    text = "Wir fahren im öffentlichen Dienst zum Roten Meer"
    assert labels_found(labels, text, "de") == ["Öffentlicher Dienst", "Dienst", "Rotes Meer"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A letter from Anna Stone arrived", []),
        ("Anna Stone wrote back", []),
        ("They joined Rolling Stone Records later", []),
        ("STONE JOINS BOARD\nThe firm has named Anna Stone a director", []),
        ("Heavy Stone Blocks the Road", ["Stone"]),
        ("HEAVY STONE BLOCKS ROAD", ["Stone"]),
        ("They asked Anna. Stone was scarce", ["Stone"]),
        ("They met the Kenya Trade Minister today", ["Kenya"]),
    ],
)
def test_a_word_in_a_name(text, expected):
    assert labels_found(["Stone", "Kenya"], text) == expected


METALS = ["Metals", "Zinc", "Lead (metal)"], "en", [(0, 1), (0, 2)]


def test_a_doubtful_label_needs_its_neighbours_in_a_long_text():
    labels, *rest = METALS
    assert labels_found(labels, "They took the lead." + LONG, *rest) == []
    assert "Lead (metal)" in labels_found(labels, "Metals: zinc and lead." + LONG, *rest)


def test_doubt_does_not_count_where_nothing_could_remove_it():
    labels, *rest = METALS
    assert labels_found(labels, "lead prices", *rest) == ["Lead (metal)"]
    assert labels_found(labels, "They mine lead." + LONG) == ["Lead (metal)"]


def test_a_repeated_label_needs_no_neighbour():
    cereals = ["Cereals", "Maize|corn"], "en", [(0, 1)]
    assert labels_found(cereals[0], "A corn hurts." + LONG, *cereals[1:]) == []
    assert labels_found(cereals[0], "Corn, corn, corn." + LONG, *cereals[1:]) == ["corn"] * 3


def test_a_neighbour_chooses_between_concepts_with_one_label():
    labels, links = ["Mercury (planet)", "Mercury (metal)", "Venus", "Planets"], [(0, 3), (2, 3)]
    assert labels_found(labels, "Mercury and Venus", links=links) == ["Mercury (planet)", "Venus"]
    cranes = matcher_for(["Cranes", "Cranes", "Birds"], links=[(1, 2)])
    assert [one.concept for one in cranes.find("cranes and other birds")] == [1, 2]
    assert [one.concept for one in cranes.find("cranes")] == [0, 1]


def test_a_verb_form_counts_beside_a_neighbour():
    text = "importing the crops"
    assert labels_found(["Import", "Crops"], text, links=[(0, 1)]) == ["Import", "Crops"]


@given(st.text("ab AB-.\n\u00ad金融\u200cﷺ(", max_size=20) | st.text(max_size=20))
def test_any_text_has_mentions_only_within_it(text):
    assert Passage(text, "en").words == words(text)
    for _, written in found(["a", "ab", "a b", "a-b (b)", "金融", "b 金"], text):
        assert written
