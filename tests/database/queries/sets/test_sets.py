import csv
import itertools

import numpy as np
import pytest

from kosgraph import Concept, InputError, NotFoundError, Term

METALS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/metals/> .
:metal a skos:Concept; skos:prefLabel "metal"@en .
:gold a skos:Concept; skos:prefLabel "gold"@en, "oro"@es; skos:broader :metal .
:silver a skos:Concept; skos:prefLabel "silver"@en; skos:broader :metal .
:coin a skos:Concept; skos:prefLabel "silver coin"@en .
:planet a skos:Concept; skos:prefLabel "mercury"@en .
:element a skos:Concept; skos:prefLabel "mercury"@en; skos:broader :metal .
"""
GOLD = "http://example.org/metals/gold"
DOCUMENTS = [
    {"id": "a", "text": "gold and silver coins", "year": 1987, "weight": 2},
    {"id": "b", "text": "gold price rises as silver falls", "year": 1987, "weight": 0.5},
    {"id": "c", "text": "the gold mine", "year": 1988},
    {"id": "d", "text": "silver price and tin price", "year": 1988},
    {"id": "e", "text": "bullion in the vault", "subjects": [GOLD]},
    {"id": "f", "text": "el oro y el tin", "lang": "es"},
]


@pytest.fixture(scope="module")
def mint(kg, tmp_path_factory):
    file = tmp_path_factory.mktemp("sets") / "metals.ttl"
    file.write_text(METALS)
    kg.vocabulary("metals").load(file)
    kg.corpus("mint").add(DOCUMENTS, lang="en", vocab="metals")
    return kg.corpus("mint")


def members(corpus, expression, **options):
    found = corpus.measure(expression, expression, examples=99, **options)
    return "".join(example.id for example in found.examples)


def test_measure_gives_every_quantity(mint, cli):
    found = cli.json("measure", "Gold", "price", "--corpus", "mint")
    assert (found["size_a"], found["size_b"], found["shared"]) == (3, 2, 1)
    assert (found["index_a"], found["index_b"]) == (1 / 3, 1 / 2)
    assert (found["q_left"], found["q_right"], found["q"], found["q_max"]) == (2, 1, 3, 2)
    assert (found["jaccard"], found["steinhaus"], found["dice"]) == (0.25, 0.75, 0.4)
    assert found["examples"] == [{"id": "b", "title": "gold price rises as silver falls"}]
    assert "gold price rises" in cli("measure", "gold", "price", "--corpus", "mint")


@pytest.mark.parametrize(
    ("text", "python", "expected"),
    [
        ("gold & silver", Term("gold") & "silver", "ab"),
        ("gold|tin", "gold" | Term("tin"), "abcdf"),
        ("gold - silver", "gold" - Term("silver"), "c"),
        ("tin | gold & silver", Term("tin") | Term("gold") & Term("silver"), "abdf"),
        ("(tin | gold) & silver", (Term("tin") | "gold") & "silver", "abd"),
        ("silver price", Term("silver price"), "d"),
        ("metals:gold", Concept("metals:gold"), "abcef"),
        (f"<{GOLD}>", Concept(f"<{GOLD}>"), "abcef"),
        ("metals:silver coin", Concept("metals:silver coin"), "a"),
        ("mention(metals:oro)", Concept("metals:oro", by="mention"), "abcf"),
        ("subject(metals:gold)", Concept("metals:gold", by="subject"), "e"),
        ("below(metals:metal) - gold", Concept("metals:metal", below=True) - "gold", "def"),
    ],
)
def test_sets_in_text_and_in_python(mint, text, python, expected):
    assert members(mint, text) == members(mint, python) == expected


def test_narrowing(mint, cli):
    assert members(mint, "tin") == "df"
    assert members(mint, "tin", lang="es") == "f"
    assert members(mint, "metals:gold", where={"year": 1987}) == "ab"
    both = ("--where", "year=1987", "--where", "year=1988")
    assert cli.json("measure", "metals:gold", "tin", "--corpus", "mint", *both)["size_a"] == 3


def test_weights(mint, cli, tmp_path):
    by_field = mint.measure("gold", "silver", weights="weight")
    assert (by_field.size_a, by_field.size_b, by_field.shared) == (3.5, 3.5, 2.5)
    (tmp_path / "weights.csv").write_text("id,weight\na,2\nb,0.5\n")
    arguments = ("gold", "silver", "--corpus", "mint", "--weights", tmp_path / "weights.csv")
    assert cli.json("measure", *arguments) == by_field.to_json()
    silver = next(one for one in mint.nearest("gold", weights="weight") if one.term == "silver")
    assert silver.score == by_field.jaccard


@pytest.mark.parametrize("size", [1, 2, 3, 5, 50])
def test_windows_equal_runs_cut_by_hand(mint, size):
    texts = [document["text"].split() for document in DOCUMENTS]
    runs = [
        f" {' '.join(words[at : at + size])} "
        for words in texts
        for at in range(max(len(words) - size + 1, 1))
    ]
    sets = ["gold", "silver", "price", *["gold price"] * (size > 1)]
    for a, b in itertools.combinations(sets, 2):
        found = mint.measure(a, b, window=size)
        assert found.size_a == sum(f" {a} " in run for run in runs)
        assert found.size_b == sum(f" {b} " in run for run in runs)
        assert found.shared == sum(f" {a} " in run and f" {b} " in run for run in runs)
    concept = mint.measure("mention(metals:gold)", "gold | oro", window=size)
    assert concept.q == 0
    assert mint.measure("subject(metals:gold)", "vault", window=size).size_a == max(5 - size, 1)


def test_dictionary(kg, name):
    entries = [
        {"words": "gold|aurum", "text": "a yellow metal"},
        {"words": "gold", "text": "money of precious metal"},
        {"words": "silver", "text": "a white precious metal"},
        {"words": "metal", "text": "an element"},
        {"words": "precious_metal", "text": "a rare metal"},
        {"words": "money", "text": "coins"},
    ]
    glossary = kg.corpus(name)
    glossary.add(entries, lang="en")
    found = glossary.measure("gold", "silver", headwords="words")
    assert (found.size_a, found.size_b) == (4, 3)
    assert [example.id for example in found.examples] == ["metal", "precious metal"]
    assert (
        glossary.measure("gold", "silver", headwords="words", weights={"Metal": 0.5}).shared == 1.5
    )
    assert glossary.nearest("silver", headwords="words")[0].term == "precious metal"


@pytest.mark.parametrize("by", ["jaccard", "index_a", "index_b", "q"])
def test_nearest_agrees_with_measure(mint, by):
    found = mint.nearest("gold", k=50, by=by)
    scores = [one.score for one in found]
    assert scores == [getattr(mint.measure("gold", one.term), by) for one in found]
    assert scores == sorted(scores, reverse=by != "q")
    assert "gold" not in [one.term for one in found]
    assert mint.nearest("gold", k=3, by=by).results == found.results[:3]


def test_nearest_of_and_among_concepts(mint, cli):
    assert cli.json("nearest", "metals:gold", "--corpus", "mint")["results"][0]["term"] == "gold"
    concepts = mint.nearest("metals:silver", vocab="metals")
    assert [(one.term, one.shared) for one in concepts] == [
        ("metals:gold", 2),
        ("metals:silver coin", 1),
    ]
    assert concepts[0].uri == GOLD


def test_profiles_find_words_that_never_meet(kg, name):
    pets = kg.corpus(name)
    texts = ["cats purr", "the cat eats fish", "the dog eats fish", "dogs bark", "ships sail far"]
    pets.add([*texts, *map(str, range(20))], lang="en")
    similar = pets.matrix(["cat", "dog", "ships", "cats"], by="profile").values
    assert pets.measure("cat", "dog").shared == 0
    assert similar[0, 1] > similar[0, 2] == 0
    assert similar[0, 3] == pytest.approx(1)
    scores = {one.term: one.score for one in pets.nearest("cat", by="profile")}
    assert scores["dog"] == pytest.approx(similar[0, 1])
    assert not scores.keys() & {"cats", "dogs", "ships"}


def test_projection(mint, cli, tmp_path):
    found = mint.project("gold", "silver", on=["price", "tin", "metals:gold", "mine - gold"])
    assert found.values.tolist() == [[1 / 3, 0, 1, 0], [2 / 3, 1 / 3, 2 / 3, 0]]
    assert found.correlation == pytest.approx(np.corrcoef(found.values)[0, 1])
    on_concepts = mint.project("price", vocab="metals")
    assert dict(zip(on_concepts.universe, on_concepts.values[0], strict=True)) == {
        "silver": 1,
        "gold": 0.5,
    }
    picture = tmp_path / "projection.svg"
    shown = cli.json("project", "gold", "--corpus", "mint", "--on", "price,tin", "--plot", picture)
    assert shown["values"] == [[1 / 3, 0]]
    assert ">price<" in picture.read_text()


def test_matrix_as_csv(mint, cli, tmp_path):
    file = tmp_path / "matrix.csv"
    cli("matrix", "gold", "=price", "--by", "index_a", "--corpus", "mint", "--csv", file)
    assert list(csv.reader(file.open(encoding="utf-8-sig"))) == [
        ["index_a", "gold", "'=price"],
        ["gold", "1.0", str(1 / 3)],
        ["'=price", "0.5", "1.0"],
    ]


def test_nearest_edges_equal_nearest(mint, kg, cli):
    query = """MATCH (:Term {corpus: 'mint', text: 'gold'})-[e:NEAREST]->(t)
               RETURN t.text AS term, e.score AS score ORDER BY e.rank"""
    for k in (4, 2):
        cli("corpus", "link", "mint", "-k", k)
        expected = [{"term": n.term, "score": n.score} for n in mint.nearest("gold", k, lang="en")]
        assert list(kg.cypher(query).rows) == expected


def test_extend(mint, cli, tmp_path):
    (tmp_path / "values.csv").write_text("term,value\nmine,3\nvault,0\noro,1\n")
    found = cli.json("extend", tmp_path / "values.csv", "gold", "mine", "--corpus", "mint")
    assert (found["lip"], found["kat"], found["com"]) == (1.5, 2, 3)
    assert [(one["term"], one["value"]) for one in found["results"]] == [("gold", 3), ("mine", 3)]
    with pytest.raises(InputError, match="'vault' and 'bullion' have the same set"):
        mint.extend({"vault": 1, "bullion": 2})
    tied = mint.extend({"mine": 1, "vault": 1, "oro": 2})
    assert tied.com is None
    assert "smallest value" in tied.notes[0]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("golt", "Did you mean 'gold'"),
        ("gold & tin", "'gold & tin' is empty"),
        ("price gold", "was not found"),
        ("?!", "contains no word"),
        ("", "expected a word"),
        ("gold & (tin", "expected )"),
        ("metals:mercury", "names several concepts"),
        ("metals:golt", "Did you mean 'gold'"),
        ("metal:gold", "no vocabulary named 'metal'"),
        ("below(gold)", "takes a concept"),
    ],
)
def test_bad_sets_are_named(mint, cli, expression, message):
    assert message in cli.error("measure", expression, "silver", "--corpus", "mint")


def test_bad_options_are_named(mint):
    with pytest.raises(NotFoundError, match="only in en, es"):
        mint.nearest("gold", lang="de")
    with pytest.raises(NotFoundError, match="weight, year"):
        mint.nearest("gold", where={"yaer": 1987})
    with pytest.raises(InputError, match="weight of 'a'"):
        mint.nearest("gold", weights={"a": -1})
    with pytest.raises(InputError, match="k must be"):
        mint.nearest("gold", k=0)


@pytest.mark.slow
def test_word_similarity_on_the_glosses(kg, cli, data, name):
    glosses = kg.corpus(name)
    glosses.load(data / "corpora/wordnet-3.0-glosses.tsv.gz", text=["lemmas", "gloss"], lang="en")
    for file in (data / "wordsim").iterdir():
        assert cli.json("eval", "wordsim", file, "--corpus", name)["spearman"] >= 0.71
