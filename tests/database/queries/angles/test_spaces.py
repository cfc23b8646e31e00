"""Spaces in the graph: loading, exemplars, angles, NEAR edges, ranking and comparison.

The German space is the English one turned into more dimensions, so only the concepts tie them.
"""

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import kosgraph
from kosgraph import ConfirmationError, InputError, NotFoundError
from kosgraph.indexing import space_edges
from kosgraph.queries.angles.spaces import WordSpace, word_vectors
from kosgraph.queries.search.signals.angles import word_vector_signal
from kosgraph.queries.search.signals.angles.space_selection import angle_languages, angle_signals
from kosgraph.store import vectors
from kosgraph.store.snapshots import snapshot

GERMAN = {
    "gold": "Gold", "silver": "Silber", "wheat": "Weizen", "rice": "Reis", "water": "Wasser",
    "oil": "Öl", "money": "Geld", "health": "Gesundheit", "soil": "Boden", "erosion": "Erosion",
    "harvest": "Ernte", "coin": "Münze", "river": "Fluss", "the": "die",
}  # fmt: skip
LABELS = {word: (word.title(), GERMAN[word]) for word in list(GERMAN)[:8]} | {
    "erosion": ("Erosion of the soil", "Boden Erosion"),
    "quasars": ("Quasars", "Quasare"),
}
TEXTS = {"a": "The gold coin", "b": "wheat harvest, wheat", "c": "river water", "d": "xyzzy"}
RANDOM = np.random.default_rng(7)
ENGLISH = dict(zip(GERMAN, RANDOM.normal(size=(len(GERMAN), 6)).astype("f4"), strict=True))
TURN = np.linalg.qr(RANDOM.normal(size=(8, 6)))[0].T
URI = "http://example.org/"


def direct(*words):
    return np.mean([ENGLISH[word] / np.linalg.norm(ENGLISH[word]) for word in words], axis=0)


def angle(a, b):
    return np.degrees(np.arccos(a @ b / np.linalg.norm(a) / np.linalg.norm(b)))


def load_vocabulary(kg, name, folder, labels):
    rows = "".join(f"{URI}{key},{en},{de}\n" for key, (en, de) in labels.items())
    (folder / "concepts.csv").write_text("uri,label_en,label_de\n" + rows)
    kg.vocabulary(name).load(folder / "concepts.csv", confirm=True)


def build(kg, name, folder):
    """A vocabulary, an English space and a corpus, all of one name."""
    load_vocabulary(kg, name, folder, LABELS)
    space, corpus = kg.space(name), kg.corpus(name)
    space.load_vectors(list(ENGLISH), list(ENGLISH.values()), lang="en")
    documents = [{"id": id_, "text": text} for id_, text in TEXTS.items()]
    corpus.add(documents, lang="en", vocab=name, space=name)
    yield SimpleNamespace(name=name, space=space, corpus=corpus)
    for handle in (corpus, space, kg.vocabulary(name)):
        if handle.exists():
            handle.drop(confirm=True)


@pytest.fixture(scope="module")
def fixed(kg, tmp_path_factory):
    """For tests that change nothing."""
    yield from build(kg, "fixed-space", tmp_path_factory.mktemp("spaces"))


@pytest.fixture
def world(kg, name, tmp_path):
    yield from build(kg, name, tmp_path)


@pytest.fixture(scope="module")
def german(kg):
    space = kg.space("turned")
    space.load_vectors(list(GERMAN.values()), np.array([*ENGLISH.values()]) @ TURN, lang="de")
    yield space
    space.drop(confirm=True)


def column(kg, query, **values):
    return [next(iter(row.values())) for row in kg.cypher(query, values).rows]


def near(kg, name):
    query = """MATCH (d:Document {corpus: $name})-[e:NEAR {space: $name}]->(c)
               RETURN [d.id, c.uri, e.degrees] ORDER BY d.id, e.degrees, c.uri"""
    return column(kg, query, name=name)


def assert_near_is_current(kg, world, ids):
    expected = [
        [id_, one.uri, pytest.approx(one.degrees, abs=1e-4)]
        for id_ in ids
        for one in world.space.document_angles(world.name, id_, vocab=world.name, k=5)
    ]
    assert sorted(near(kg, world.name)) == sorted(expected, key=lambda row: row[:2])
    assert not world.corpus.show().unfinished


def exemplar_edges(kg, name):
    query = """MATCH (c:Concept {vocab: $name})-[e:EXEMPLAR]->(:Space {name: $name})
               RETURN [c.uri, e.key]"""
    return {uri.removeprefix(URI): key for uri, key in column(kg, query, name=name)}


def ranker(kg, name, lang):
    catalog = kg.graph.probe()
    (found,) = angle_signals(kg.graph, catalog, snapshot(kg.graph, catalog, name), lang)
    return found


def test_degrees_equal_a_direct_computation(cli, fixed):
    asked = "angles", "The WHEAT harvest of xyzzy", "--vocab", fixed.name, "--space", fixed.name
    found = cli.json(*asked, "-k", 20)
    text = direct("wheat", "harvest")
    expected = {word: angle(text, ENGLISH[word]) for word in list(LABELS)[:8]}
    expected["erosion"] = angle(text, direct("erosion", "soil"))
    assert [(one["uri"], one["degrees"]) for one in found["results"]] == [
        (URI + key, pytest.approx(value, abs=1e-4))
        for key, value in sorted(expected.items(), key=lambda pair: pair[1])
    ]
    assert found["unknown_words"] == ["xyzzy"]
    assert cli.json(*asked, "-k", 3)["results"] == found["results"][:3]
    assert "Not in fixed-space: xyzzy" in cli(*asked)


def test_chosen_concepts_and_a_text_of_stop_words(fixed):
    found = fixed.space.angles("the", vocab=fixed.name, concepts=["Reis", URI + "gold"], lang="de")
    assert [one.label for one in found] == ["Reis", "Gold"]
    assert found[0].degrees == pytest.approx(angle(ENGLISH["the"], ENGLISH["rice"]), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["weat"], "no vector for 'weat'. Did you mean 'wheat'"),
        ([" "], "empty"),
        (["ENTITY/Gold"], "no vector for 'ENTITY/Gold'"),
        (["gold", "--concept", "Quasars"], "no exemplar for 'Quasars'"),
        (["--corpus", "fixed-space", "--id", "d"], "no vector for 'xyzzy'"),
        (["--corpus", "fixed-space", "--id", "z"], "no document"),
    ],
)
def test_what_has_no_angle_is_named(cli, fixed, arguments, message):
    assert message in cli.error("angles", *arguments, "--vocab", fixed.name, "--space", fixed.name)


def test_the_matrix_as_an_array_and_as_csv(cli, fixed, tmp_path):
    matrix = fixed.space.angle_matrix(fixed.name, vocab=fixed.name)
    assert (matrix.ids, matrix.without_vector) == (("a", "b", "c"), ("d",))
    expected = angle(direct("wheat", "wheat", "harvest"), ENGLISH["oil"])
    assert matrix.degrees[1, matrix.labels.index("Oil")] == pytest.approx(expected, abs=1e-4)
    names = ["--vocab", fixed.name, "--space", fixed.name, "--corpus", fixed.name]
    assert cli.json("angles", *names, "--csv", tmp_path / "m.csv")["without_vector"] == 1
    header, *rows = csv.reader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    assert header[:2] == ["id", f"Erosion of the soil <{URI}erosion>"]
    np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), matrix.degrees, atol=1e-4)


def test_word_vectors_and_cohesion(kg, fixed):
    found = word_vectors(kg.graph, kg.graph.probe(), fixed.name, ["Gold", "rice"])
    np.testing.assert_array_equal(found, [ENGLISH["gold"], ENGLISH["rice"]])
    expected = max(direct("gold") @ direct("soil"), 0)
    assert fixed.space.cohesion(["gold", "soil"]).ssa == pytest.approx(expected, abs=1e-6)
    with pytest.raises(NotFoundError, match="'tin', 'zinc'"):
        fixed.space.cohesion(["gold", "tin", "zinc"])


def test_a_load_reports_skipped_keys_and_a_bad_one_changes_nothing(
    kg, cli, name, tmp_path, monkeypatch
):
    file, blocks = tmp_path / "v.txt", "MATCH (b:VectorBlock) RETURN count(b)"
    file.write_bytes(b"gold 1.0 2.0\ncaf\xe9 1.0 1.0\ngold 3.0 4.0\n")
    assert "first on line 2" in cli("space", "load", name, file, "--lang", "en")
    before = column(kg, blocks), cli.json("space", "list")
    file.write_text("".join(f"w{n} 1.0 2.0\n" for n in range(100)) + "cut 1.0\n")
    monkeypatch.setattr(vectors, "_BYTES_A_BLOCK", 300)  # some blocks are in before the bad line
    for target in (name, f"{name}-new"):
        assert "line 101" in cli.error("space", "load", target, file, "--lang", "en")
    assert (column(kg, blocks), cli.json("space", "list")) == before
    assert word_vectors(kg.graph, kg.graph.probe(), name, ["gold"]).tolist() == [[1, 2]]
    cli("space", "drop", name, "--yes")


def test_spaces_of_different_lengths_coexist_and_a_mismatch_is_named(kg, fixed, german):
    lengths = {one.name: one.dimensions for one in kg.spaces()}
    assert (lengths[fixed.name], lengths[german.name]) == (6, 8)
    with pytest.raises(ConfirmationError, match=r"fixed-space \(en, 6 dimensions\)"):
        fixed.space.load_vectors(["gold"], [[1, 2]], lang="en")


def test_an_entity_comes_before_a_word(world):
    keys = ["gold", "ENTITY/Gold", "ENTITY/Erosion_of_the_Soil", "rice"]
    world.space.load_vectors(keys, [*np.eye(6)[:3], np.zeros(6)], lang="en")
    found = world.space.exemplars(world.name)
    assert [one.key for one in found] == ["ENTITY/Erosion_of_the_Soil", "ENTITY/Gold"]
    assert "Rice" in [one.label for one in found.missing]  # a zero vector has no angle


def test_pins_outlive_updates_and_labels_follow_them(kg, cli, world, tmp_path):
    assert [one.label for one in world.space.exemplars(world.name).missing] == ["Quasars"]
    (tmp_path / "pins.csv").write_text("Pins\nConcept;Exemplar\nQuasars;river\nGeld;gold coin\n")
    cli("space", "pin", world.name, tmp_path / "pins.csv", "--vocab", world.name)
    assert_near_is_current(kg, world, "abc")
    changed = LABELS | {"oil": ("Harvest", "Ernte"), "money": ("Coin", "Münze")}
    del changed["rice"]
    load_vocabulary(kg, world.name, tmp_path, changed)
    edges = exemplar_edges(kg, world.name)
    assert (edges["oil"], edges["money"], edges["quasars"]) == ("harvest", "gold coin", "river")
    assert "rice" not in edges
    assert_near_is_current(kg, world, "abc")
    cli("space", "exemplars", world.name, "--vocab", world.name, "--csv", tmp_path / "all.csv")
    assert world.space.exemplars(world.name) == world.space.pin(world.name, tmp_path / "all.csv")
    world.space.pin(world.name, {URI + "money": None, "Quasars": None})
    del edges["quasars"]
    assert exemplar_edges(kg, world.name) == edges | {"money": "coin"}


def test_a_bad_pin_names_its_line_and_none_is_made(cli, fixed, tmp_path):
    (tmp_path / "pins.csv").write_text("concept,exemplar\nGold,coin\nRice,paddy\n")
    error = cli.error("space", "pin", fixed.name, tmp_path / "pins.csv", "--vocab", fixed.name)
    assert "line 3: The space fixed-space has no vector for 'paddy'" in error
    assert not any(one.pinned for one in fixed.space.exemplars(fixed.name))


def test_answers_follow_exemplars_edited_in_cypher(kg, world):
    edge = "MATCH (:Concept {vocab: $name})-[e:EXEMPLAR {key: $key}]->(:Space {name: $name})"
    kg.cypher(f"{edge} SET e.key = 'coin'", {"name": world.name, "key": "oil"}, write=True)
    kg.cypher(f"{edge} DELETE e", {"name": world.name, "key": "rice"}, write=True)
    found = world.space.angles("coin", vocab=world.name)
    assert (found[0].label, found[0].degrees) == ("Oil", pytest.approx(0, abs=1e-3))
    assert "Rice" not in [one.label for one in found]


def test_near_edges_follow_documents_and_look_only_at_the_changed(kg, world, monkeypatch):
    assert_near_is_current(kg, world, "abc")
    written, write_near = [], space_edges.write_near
    monkeypatch.setattr(
        space_edges, "write_near", lambda *given: (written.extend(given[-1]), write_near(*given))
    )
    more = [{"id": "a", "text": "oil", "lang": "en"}, {"id": "f", "text": "Gold", "lang": "de"}]
    world.corpus.add(more)
    world.corpus.add(more)
    world.corpus.remove("c")
    world.corpus.add([{"id": "e", "text": "rice"}], lang="en")
    world.space.load_vectors(list(ENGLISH), list(ENGLISH.values()), lang="en")
    assert written == ["a", "f", "e"]
    assert_near_is_current(kg, world, "abe")


def test_indexing_that_was_cut_off_completes(kg, world, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(space_edges, "write_near", lambda *_: 1 / 0)
        world.space.load_vectors(list(ENGLISH), list(ENGLISH.values())[::-1], lang="en")
    assert world.corpus.show().unfinished
    world.corpus.index(space=world.name)
    assert_near_is_current(kg, world, "abc")


def test_dropping_a_space_leaves_nothing(kg, world):
    kg.axes.create(world.name, space=world.name, positive="gold,coin", negative="oil,rice")
    with pytest.raises(ConfirmationError, match=f"index of {world.name}, the axes {world.name}"):
        world.space.drop()
    world.space.drop(confirm=True)
    assert (near(kg, world.name), world.corpus.show().spaces) == ([], ())
    assert column(kg, "MATCH (n:VectorBlock|Axis) WHERE NOT (n)--() RETURN n") == []
    assert angle_languages(kg.graph.probe(), world.name) == []


def test_a_query_crosses_into_another_space(kg, fixed, german):
    assert {"de", "en"} <= set(angle_languages(kg.graph.probe(), fixed.name))
    across, queries = ranker(kg, fixed.name, "de"), ["Münze Gold", "Weizen", "Fluss Wasser", "?"]
    scores = across.scores(queries)
    assert scores[:3].argmax(axis=1).tolist() == [0, 1, 2]
    assert np.isneginf(scores[3]).all() and np.isneginf(scores[:, 3]).all()
    np.testing.assert_array_equal(np.vstack([across.scores([one]) for one in queries]), scores)
    best = across.explain("Weizen", 1).concepts[0]
    assert (best.label, best.query_degrees) == ("Weizen", pytest.approx(0, abs=1e-3))
    assert across.like(2).argmax() == 2
    assert across.explain("Weizen", 3).concepts == ()


def test_scores_that_caught_up_equal_those_from_an_empty_cache(kg, world, home, monkeypatch):
    monkeypatch.setattr(
        word_vector_signal, "_SAMPLE", 2
    )  # so that these changes leave the centre alone
    ranker(kg, world.name, "en").scores(["gold"])
    world.corpus.add([{"id": "c", "text": "oil money"}, {"id": "aa", "text": "rice"}], lang="en")
    world.corpus.remove("b")
    placed, means = [], WordSpace.means
    monkeypatch.setattr(
        WordSpace, "means", lambda *given: (placed.append(given[1].shape[0]), means(*given))[1]
    )
    caught_up = ranker(kg, world.name, "en").scores(["oil money"])
    assert max(placed) == 2
    shutil.rmtree(home / "cache")
    with kosgraph.connect() as fresh:
        np.testing.assert_array_equal(
            ranker(fresh, world.name, "en").scores(["oil money"]), caught_up
        )
    assert caught_up.max() == caught_up[0, 2] == pytest.approx(1, abs=2e-3)


def test_threads_get_the_same_angles(fixed):
    def ask(text):
        return fixed.space.angles(text, vocab=fixed.name)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, ENGLISH)) == list(map(ask, ENGLISH))


def test_a_turned_space_has_the_same_angles(cli, fixed, german, tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "first\tsecond\n" + "".join(f"{en}\t{de}\n" for en, de in GERMAN.items()) + "tin\tZinn\n"
    )
    files = "--pairs", tmp_path / "pairs.tsv", "--plot", tmp_path / "c.svg"
    found = cli.json("space", "compare", fixed.name, german.name, "--vocab", fixed.name, *files)
    assert found["differences"]["largest"] == pytest.approx(0, abs=1e-3)
    assert [one["correlation"] for one in found["concepts"]] == pytest.approx([1] * 9)
    assert found["without_vector"] == ["tin"]
    assert "14 pairs" in (tmp_path / "c.svg").read_text()


def test_a_comparison_finds_a_wrong_translation(kg, world, german, tmp_path):
    load_vocabulary(kg, world.name, tmp_path, LABELS | {"oil": ("Oil", "Fluss")})
    german.pin(world.name, {"Quasars": "Ernte"})
    texts = {"a": "Gold Münze", "b": "Weizen Ernte Weizen", "c": "Fluss Wasser", "z": "Öl"}
    other = kg.corpus(f"{world.name}-de")
    other.add([{"id": id_, "text": text} for id_, text in texts.items()], lang="de")
    found = world.space.compare(german.name, vocab=world.name, corpora=[world.name, other.name])
    assert (found.least_alike[0].first, found.least_alike[0].second) == ("oil", "Fluss")
    assert found.only_in_second == (URI + "quasars",)
    ours, theirs = (
        [angle(direct(*own), ENGLISH[word]) for own in [
            ("gold", "coin"), ("wheat", "wheat", "harvest"), ("river", "water")
        ]]
        for word in ("oil", "river")
    )  # fmt: skip
    differences = [pair.difference for pair in found.pairs]
    assert differences == pytest.approx(np.subtract(ours, theirs) / 9, abs=1e-3)
    assert found.least_alike[0].correlation == pytest.approx(np.corrcoef(ours, theirs)[0, 1], 1e-3)
    with pytest.raises(InputError, match="No pair has a vector"):
        german.compare(world.name, vocab=world.name, corpora=[world.name, other.name])
