"""The package works from outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

pytestmark = pytest.mark.private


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
    assert "'.[mcp]'" in run("mcp").stderr
