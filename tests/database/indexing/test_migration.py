"""A graph that an earlier release stored opens whole."""

import itertools
from contextlib import closing, suppress
from pathlib import Path

import pytest

import kosgraph
from kosgraph.graph.connection import Graph
from kosgraph.indexing import migration
from kosgraph.text.stems import stems
from tests.fixtures.extend_format_1 import DOCUMENTS, FIRST, X, version

ROOT = Path(__file__).parents[3]

pytestmark = pytest.mark.private

STEMS = "MATCH (t:Term) RETURN t.lang, collect(t.text), collect(t.stem)"
MENTIONING_CATS = "MATCH (:Concept {name: 'cats'})-[:MENTIONED_IN]->(d) RETURN collect(d.id)"


@pytest.fixture
def format_1(second_home, monkeypatch):
    """A home with the fixture's graph as its release left it. fixtures/ says how it was made."""
    with monkeypatch.context() as patch:
        patch.setattr(migration, "upgrade", lambda graph: None)
        kosgraph.Database(second_home).restore(ROOT / "tests/fixtures/format-1.dump")
    with closing(Graph(second_home)) as graph:  # as dropping a vocabulary left it in format 1
        graph.execute("MATCH (d:Document {id: 'mine'}) SET d.unlinked_subjects = ['urn:dropped']")
    return second_home


def about(kg):
    rows = kg.graph.read(
        "MATCH (d:Document {corpus: 'library'})-[:ABOUT]->(c) RETURN d.id, c.uri ORDER BY c.uri"
    )
    found = {}
    for id_, uri in rows:
        found.setdefault(id_, []).append(uri.removeprefix(X))
    return found


def upgrade_with_interruptions(home, monkeypatch):
    """Cut the upgrade off at its first write, then at its second and so on."""
    write = Graph.write
    for allowed in range(100):
        writes = itertools.count()

        def failing(graph, work, writes=writes, allowed=allowed):
            if next(writes) == allowed:
                raise KeyboardInterrupt
            return write(graph, work)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Graph, "write", failing)
            kosgraph.connect(home=home).close()
            return allowed
    return 0


def test_a_graph_of_format_1_opens_whole(format_1, tmp_path, monkeypatch):
    assert upgrade_with_interruptions(format_1, monkeypatch) > 5
    with kosgraph.connect(home=format_1) as kg:
        assert not kg.graph.needs_upgrade
        check_what_is_derived(kg)
        check_the_demo(kg, tmp_path)
        check_the_hand_edits(kg)


def check_what_is_derived(kg):
    for lang, words, stored in kg.graph.read(STEMS):
        assert stored == stems(words, lang)
    ((edges, vectors),) = kg.graph.read(
        "MATCH ()-[e:EXEMPLAR]->() RETURN count(e), count(e.vector)"
    )
    assert edges == vectors > 0
    assert not any(one.unfinished for one in kg.corpora())
    assert kg.corpus("demo").index().reindexed == 0


def check_the_hand_edits(kg):
    library, animals, tiny = kg.corpus("library"), kg.vocabulary("animals"), kg.space("tiny")
    linked = {"edited": ["cat", "dog"], "labelled": ["dog"], "retired": ["dodo"]}
    assert about(kg) == linked | {"moved": ["dog"], "late": ["dog"]}
    assert library.document("labelled").subjects == (X + "dog", "unknown")
    assert library.document("rewritten").text == "Silver and cats."
    assert library.document("mine") == kosgraph.Document("dogs", "mine", subjects=("urn:dropped",))
    assert animals.show("moggies").uri == X + "cat"
    assert [one.text for one in animals.exclude()] == ["or", "tort"]
    exemplars = tiny.exemplars("animals")
    pins = {one.label: one.key for one in (*exemplars, *exemplars.deprecated) if one.pinned}
    assert pins == {"cats": "silver", "dodos": "gold"}

    assert "unmentioned" in kg.graph.read(MENTIONING_CATS)[0][0]  # its edge was deleted by hand
    assert library.add(DOCUMENTS, lang="en").unchanged == len(DOCUMENTS)
    library.add([{"id": "edited", "text": "Cats hiss.", "subjects": [X + "cat"]}], lang="en")
    assert animals.show("cats").mentioned_in == 3
    assert library.document("edited").meta == {"shelf": "B2"}
    assert kg.graph.read("MATCH (:Reader)-[:LIKES]->(d) RETURN d.checked")[0][0] is True
    assert about(kg)["edited"] == ["cat", "dog"]

    scored = "MATCH (d:Document) WHERE d.axis_shine IS NOT NULL RETURN collect(d.id)"
    assert {"rewritten", "retired"} <= set(kg.graph.read(scored)[0][0])
    library.index()
    assert {"rewritten", "retired"} & set(kg.graph.read(scored)[0][0]) == {"retired"}

    animals.load(version(FIRST), confirm=True)
    assert about(kg) == linked | {"moved": ["hound"], "late": ["hound"]}
    assert [(one.text, one.waiting) for one in animals.exclude()] == [
        ("or", False),
        ("tort", False),
    ]


def check_the_demo(kg, tmp_path):
    corpus, vocabulary = kg.corpus("demo"), kg.vocabulary("demo")
    assert (corpus.show().documents, vocabulary.summary().concepts) == (59, 41)
    assert corpus.measure("gold", "silver").shared == 5
    assert corpus.document("ar-01").meta == {"topic": "metals"}
    assert corpus.search("أسعار الذهب", doc_lang="en")[0].id == "en-01"
    assert kg.suggester("demo", "demo").suggest("a poor wheat harvest", k=2)[0].score > 0.5
    assert kg.space("demo-en").angles("bullion", vocab="demo", k=1)[0].label == "gold"
    assert kg.axes.score("wealth", "bullion")[0].score > 0
    assert [one.text for one in vocabulary.exclude()] == ["crop"]
    assert vocabulary.load(vocabulary.to_rdflib()).unchanged
    corpus.export(tmp_path / "demo.jsonl")
    assert corpus.load(tmp_path / "demo.jsonl").unchanged == 59
    assert corpus.add(["gold and silver"], lang="en").documents == 60
