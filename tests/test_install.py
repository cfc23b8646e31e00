"""The package works from outside the checkout, and opens what earlier releases stored."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import kosgraph

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.private


def test_a_graph_of_format_1_opens_whole(second_home, tmp_path):
    """The fixture is the demo's graph with an axis, a pinned exemplar and an excluded label."""
    kosgraph.Database(second_home).restore(ROOT / "tests/fixtures/format-1.dump")
    with kosgraph.connect(home=second_home) as kg:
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


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(source, second_home, tmp_path):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT]
        subprocess.run(build, check=True)
        (requirement,) = tmp_path.glob("kosgraph-*.whl")
    venv.create(tmp_path / "env")
    programs = tmp_path / "env/bin"
    install = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "-q"]
    subprocess.run([*install, "--no-compile", requirement], check=True)

    def run(*arguments):
        environment = {**os.environ, "KOSGRAPH_HOME": str(second_home), "PYTHONPATH": ""}
        command = [programs / "kosgraph", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    assert json.loads(run("demo", "--json").stdout)["documents"] == 59
    without_the_extra = run("space", "load", "model", "--model", "any")
    assert without_the_extra.returncode == 1
    assert "models" in without_the_extra.stderr
