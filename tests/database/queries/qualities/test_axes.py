"""Axes and scores. The first dimension runs from bad to good, and the second from cold to hot."""

import json

import pytest

from kosgraph import ConfirmationError, InputError, NotFoundError

WORDS = {
    "good": (5, 1, 2), "nice": (5, 1, 0), "bad": (-3, 1, 2), "ugly": (-3, 1, 0),
    "hot": (1, 4, 2), "warm": (1, 4, 0), "cold": (1, -2, 2), "icy": (1, -2, 0),
    "soup": (2, 3, 7), "rain": (0, 0, 1), "the": (9, 9, 9), "void": (0, 0, 0),
}  # fmt: skip
AXES = "pleasant,heat"


@pytest.fixture(scope="module", autouse=True)
def space(kg):
    space = kg.space("plain")
    space.load_vectors(list(WORDS), list(WORDS.values()), lang="en")
    kg.axes.create("pleasant", space="plain", positive=["good", "nice"], negative=["bad", "ugly"])
    kg.axes.create("heat", space="plain", positive="hot, warm", negative="cold, icy")
    yield space
    space.drop(confirm=True)


def test_creating_an_axis_names_unknown_and_misplaced_words(cli, kg, name):
    poles = "--positive", "good,nice,superb,rain,void", "--negative", "bad,ugly"
    found = cli.json("axis", "create", name, "--space", "plain", *poles)
    assert (found["alpha"], found["wrong_side"]) == (0.6, ["rain"])
    assert found["unknown"] == ["superb", "void"]
    assert cli.json("axis", "show", name) == found
    stored = "MATCH (a:Axis {name: $name})-[:IN_SPACE]->(s) RETURN a.negative AS words, s.name AS s"
    assert list(kg.cypher(stored, {"name": name}).rows) == [
        {"words": ["bad", "ugly"], "s": "plain"}
    ]
    assert name in cli("axis", "list")
    assert "--yes" in cli.error("axis", "drop", name)
    cli("axis", "drop", name, "--yes")
    assert "no axis named" in cli.error("axis", "show", name)


@pytest.mark.parametrize(
    ("positive", "message"),
    [
        ("superb,grand", "positive pole of x .* no vector for 'superb', 'grand'"),
        ("good", "needs at least 2 words"),
        ("good,bad", "'bad' cannot be on both sides"),
    ],
)
def test_poles_that_make_no_axis(kg, positive, message):
    with pytest.raises(InputError, match=message):
        kg.axes.create("x", space="plain", positive=positive, negative="bad,ugly")


def test_the_five_axes_of_the_paper_are_built_in(kg):
    names = [axis.name for axis in kg.axes.list() if axis.space is None]
    assert names == ["yes-no", "sentiment", "war-peace", "modern-classic", "art-pop"]
    assert kg.axes.score("heat,sentiment", "soup")[0].scores["sentiment"] == pytest.approx(1)


def test_a_score_is_the_sum_of_its_words_from_the_poles_centre(cli):
    (found,) = cli.json("axis", "score", AXES, "The soup, the SOUP is good xyzzy")["results"]
    assert found["score"] == pytest.approx(6)
    assert found["scores"] == pytest.approx({"pleasant": 6, "heat": 4})
    parts = [(one["word"], one["count"], one["scores"]["pleasant"]) for one in found["words"]]
    assert parts == [("good", 1, pytest.approx(4)), ("soup", 2, pytest.approx(2))]
    assert found["unknown_words"] == ["xyzzy"]


def test_a_text_without_a_vector_has_no_score(kg):
    found = kg.axes.score("heat", {"a": "rain", "b": "xyzzy", "c": "", "d": "void void"})
    assert [one.score for one in found] == [pytest.approx(-1), None, None, None]
    assert found.without_vector == ("b", "c", "d")
    with pytest.raises(NotFoundError, match=r"'sooup'\. Did you mean 'soup'"):
        kg.axes.score("heat", "sooup")


def test_scores_are_written_to_documents_and_go_with_their_axis(cli, kg, name):
    kg.corpus(name).add([{"id": "a", "text": "hot soup"}, {"id": "b", "text": "xyzzy"}], lang="en")
    kg.axes.create(name, space="plain", positive="hot,warm", negative="cold,icy")
    query = f"MATCH (d:Document {{corpus: '{name}'}}) RETURN d.axis_{name} AS score ORDER BY d.id"
    assert f"axis_{name}" in cli("axis", "score", name, "--corpus", name, "--write")
    assert [row["score"] for row in kg.cypher(query).rows] == [pytest.approx(5), None]
    opposite = {"space": "plain", "positive": "cold,icy", "negative": "hot,warm"}
    with pytest.raises(ConfirmationError):
        kg.axes.create(name, **opposite)
    kg.axes.create(name, **opposite, confirm=True)
    assert [row["score"] for row in kg.cypher(query).rows] == [None, None]
    assert kg.axes.score_corpus(name, name)[0].score == pytest.approx(-5)


@pytest.mark.parametrize(
    ("axes", "texts", "shown"),
    [
        ("heat", ["soup", "rain $5 $6"], "rain $5 $6"),
        (AXES, ["good soup"], "hot, warm"),
        ("heat", [f"soup {n}" for n in range(50)], "texts"),
    ],
)
def test_pictures(cli, tmp_path, axes, texts, shown):
    cli("axis", "score", axes, *texts, "--plot", tmp_path / "p.svg")
    assert shown in (tmp_path / "p.svg").read_text()


def test_evaluation_and_a_file_of_texts(cli, tmp_path):
    rows = [("good", "Positive"), ("soup", "negative"), ("bad", "negative"), ("rain", "neutral")]
    file = tmp_path / "texts.jsonl"
    file.write_text("\n".join(json.dumps({"text": text, "label": label}) for text, label in rows))
    found = cli.json("eval", "axis", "pleasant", file)
    assert (found["accuracy"], found["macro_f1"]) == pytest.approx((2 / 3, 2 / 3))
    assert (found["confusion"]["false_positive"], found["other_labels"]) == (1, 1)
    assert "--label" in cli.error("eval", "axis", "pleasant", file, "--label", "mood")
    scored = cli.json("axis", "score", "pleasant", "--queries", file)["results"]
    assert [(one["id"], round(one["score"])) for one in scored] == [
        ("1", 4), ("2", 1), ("3", -4), ("4", -1)
    ]  # fmt: skip
