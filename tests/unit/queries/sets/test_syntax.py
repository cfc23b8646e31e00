"""Coverage-guided fuzzing of the set syntax: any text is a set or an InputError, and quickly."""

import subprocess
import sys

import pytest

FUZZER = """
import sys
import atheris
with atheris.instrument_imports(include=["kosgraph"]):
    from kosgraph.errors import InputError
    from kosgraph.queries.sets.syntax import parse, parse_list

def one(data):
    text = data.decode(errors="ignore")
    try:
        assert list(parse(text).leaves()) and str(parse(text)) is not None
        parse_list(text)
    except InputError:
        pass

atheris.Setup(sys.argv, one)
atheris.Fuzz()
"""


@pytest.mark.slow
def test_the_set_syntax(tmp_path):
    pytest.importorskip("atheris")
    seeds = ['(a | "b c") - below(v:Iron (metal))', "R&D & <urn:x:y>, subject(v:<urn:a>)"]
    for number, seed in enumerate(seeds):
        (tmp_path / str(number)).write_text(seed)
    options = ["-seed=1", "-runs=150000", "-max_len=400", "-timeout=5"]
    options += ["-rss_limit_mb=0", "-malloc_limit_mb=500"]  # a child inherits our peak memory
    run = subprocess.run(
        [sys.executable, "-c", FUZZER, *options, "."], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout[-1500:] + run.stderr[-1500:]
    assert "Done 150000 runs" in run.stderr
