"""The manual is true: its examples run on the demo's data, and its recipes agree with the API."""

import difflib
import inspect
import re
import shlex
import textwrap
from itertools import product
from pathlib import Path

import pytest

import kosgraph
from kosgraph.graph.server import PrivateServer
from kosgraph.service.demo import load_demo

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# test_recipes.py runs the examples that need these libraries.
FRAMEWORK = re.compile(r"^from (langchain|llama_index)", re.MULTILINE)


def recipe(heading):
    text = (ROOT / "docs/cypher.md").read_text("utf-8").partition(f"### {heading}\n")[2]
    return next(block for language, block in BLOCK.findall(text) if language == "cypher")


@pytest.fixture(scope="module")
def readers_home(tmp_path_factory):
    """Examples change the graph, so they get one of their own."""
    folder = tmp_path_factory.mktemp("reader")
    yield folder
    PrivateServer(folder).stop()


@pytest.mark.private
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, readers_home, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_HOME", str(readers_home))
    monkeypatch.chdir(tmp_path)
    with kosgraph.connect() as kg:
        load_demo(kg)
        names = {"kg": kg, "kosgraph": kosgraph}
        for language, block in BLOCK.findall(page.read_text("utf-8")):
            if language == "python" and not FRAMEWORK.search(block):
                exec(compile(block, page.name, "exec"), names)
                names["kg"] = kg
            for example in f"\n{block}".split("\n$ ")[1:] if language == "console" else ():
                command, _, shown = example.replace("\\\n", "").partition("\n")
                printed = cli(*shlex.split(command, comments=True)[1:])
                assert_alike(shown, printed, command)


@pytest.mark.private
def test_the_examples_in_docstrings_run(readers_home, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_HOME", str(readers_home))
    monkeypatch.chdir(tmp_path)
    public = [getattr(kosgraph, name) for name in kosgraph.__all__]
    methods = [m for one in public for _, m in inspect.getmembers(one, inspect.isfunction)]
    texts = (inspect.getdoc(one) or "" for one in [kosgraph, *public, *methods])
    examples = dict.fromkeys(filter(None, (text.partition("Example:\n")[2] for text in texts)))
    assert len(examples) > 20
    with kosgraph.connect() as kg:
        load_demo(kg)
        for example in examples:
            exec(textwrap.dedent(example), {"kg": kg, "kosgraph": kosgraph})


def assert_alike(shown, printed, command):
    """Most of the words shown are printed, in order. The last digits may differ by machine."""
    expected, actual = (re.findall(r"[^\W\d]+|\d+(?:\.\d)?", text) for text in (shown, printed))
    blocks = difflib.SequenceMatcher(None, expected, actual, autojunk=False).get_matching_blocks()
    assert sum(block.size for block in blocks) >= 0.8 * len(expected), f"{command}\n{printed}"


def test_the_demo_runs_twice(demo, cli):
    before = demo.graph.probe().entries["Corpus", "demo"]
    first = cli("demo")
    assert first == cli("demo")
    assert demo.graph.probe().entries["Corpus", "demo"] == before
    assert "Gold prices reach a record" in first
    assert len(first.splitlines()) <= 40
    for step in cli.json("demo")["steps"]:
        assert cli(*shlex.split(step["command"])[1:])


@pytest.mark.parametrize(("a", "b"), [("gold", "silver"), ("malaria", "rain"), ("gold", "cholera")])
def test_the_recipes_for_two_terms(demo, a, b):
    expected, values = demo.corpus("demo").measure(a, b), {"corpus": "demo", "a": a, "b": b}
    (index,) = demo.cypher(recipe("The semantic index"), values).rows
    assert index == {name: getattr(expected, name) for name in ("size_a", "shared", "index_a")}
    (q,) = demo.cypher(recipe("The metric q"), values).rows
    assert q == {name: getattr(expected, name) for name in ("q_left", "q_right", "q")}


@pytest.mark.parametrize("term", ["gold", "wheat", "malaria"])
def test_the_recipe_for_nearest_terms(demo, term):
    rows = demo.cypher(recipe("Nearest terms"), {"corpus": "demo", "term": term}).rows
    nearest = demo.corpus("demo").nearest(term)
    assert list(rows) == [{"term": one.term, "score": one.score} for one in nearest]


@pytest.mark.parametrize("label", ["metals", "غذاء", "gold"])
def test_the_recipe_for_documents_under_a_concept(demo, label):
    values = {"corpus": "demo", "vocab": "demo", "label": label}
    rows = demo.cypher(recipe("The documents under a concept"), values).rows
    concept = kosgraph.Concept(f"demo:{label}", below=True)
    found = demo.corpus("demo").measure(concept, concept, examples=100)
    assert list(rows) == [{"id": one.id, "title": one.title} for one in found.examples]


@pytest.mark.parametrize("words", [["wheat", "harvest", "drought", "copper"], ["gold", "gold"]])
def test_the_recipe_for_cohesion(demo, words):
    (row,) = demo.cypher(recipe("SSA and SSV"), {"corpus": "demo", "words": words}).rows
    expected = demo.corpus("demo").cohesion(words)
    assert row == pytest.approx({"ssa": expected.ssa, "ssv": expected.ssv})


def test_the_recipe_for_the_cohesion_of_concepts(demo):
    space = demo.space("demo-en")
    some = space.exemplars("demo")[:8]
    values = {"vocab": "demo", "space": "demo-en", "uris": [one.uri for one in some]}
    (row,) = demo.cypher(recipe("SSA and SSV of concepts in a space"), values).rows
    expected = space.cohesion([one.key for one in some])
    assert row == pytest.approx({"ssa": expected.ssa, "ssv": expected.ssv}, abs=1e-6)


def test_the_recipe_for_angles(demo, name):
    corpus, space = demo.corpus(name), demo.space("demo-en")
    corpus.add([demo.corpus("demo").document("en-01"), kosgraph.Document("gold", "g", lang="en")])
    corpus.index(vectors="demo-en")
    values = {"corpus": name, "vocab": "demo", "space": "demo-en"}
    query = recipe("The angle between a document and any concept")
    for id_, label in product(["en-01", "g"], ["gold", "wheat", "غذاء"]):
        (row,) = demo.cypher(query, values | {"id": id_, "label": label}).rows
        (angle,) = space.document_angles(name, id_, vocab="demo", concepts=[label])
        assert row == {"uri": angle.uri, "degrees": pytest.approx(angle.degrees, abs=0.05)}
    corpus.drop(confirm=True)
