from importlib.resources import files

import pytest

from kosgraph.text.stop_words import negations, stop_words
from kosgraph.text.words import words

LINES = files("kosgraph.text").joinpath("stop_words.txt").read_text("utf-8").splitlines()
LANGUAGES = {line.split()[0].rstrip("!") for line in LINES if not line.startswith("#")}


def test_each_entry_is_one_normal_form():
    assert len(LANGUAGES) == 55
    for language in LANGUAGES:
        assert [word for word in stop_words(language) if words(word) != [word]] == []


@pytest.mark.parametrize(
    ("language", "question", "left"),
    [
        ("en", "Why didn't the US mine open in May?", "us mine open may"),
        (
            "de",
            "Wann hat der Staat die Arbeit eines Jahres bezahlt?",
            "staat arbeit jahres bezahlt",
        ),
        ("es", "¿Cuál es el estado de los dos mundos?", "estado dos mundos"),
        ("fr", "Pourquoi l'or est-il cher en été ?", "or cher été"),
        ("ru", "Сколько человек было в доме?", "человек доме"),
        ("ar", "ماذا حدث في ذلك اليوم؟", "حدث اليوم"),
        ("hi", "घर में क्या है?", "घर"),
        ("zh", "为什么人在这里工作？", "人 工作"),
        ("zh", "這個問題", "問題"),
        ("vi", "Người nào đã ở trong nhà?", "người nhà"),
        ("el", "Πότε είναι της θάλασσας;", "θάλασσασ"),
        ("no", "Hvem er ikke i huset?", "huset"),
        ("nn", "Kven er ikkje i huset?", "huset"),
        ("fil", "Ano ang panahon sa bundok?", "panahon bundok"),
        ("cy", "Ble mae y ci?", "ble mae y ci"),
    ],
)
def test_only_the_words_with_a_topic_are_left(language, question, left):
    assert [word for word in words(question) if word not in stop_words(language)] == left.split()


def test_negations_are_told_from_the_other_stop_words():
    assert {"not", "no", "never"} <= negations("en") < stop_words("en")
    assert "the" not in negations("en")
