"""Past a limit the refusal is quick and clear, also when memory and time are capped."""

import gzip
import subprocess
import sys

import pytest
import rdflib

import kosgraph

CAPPED = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from kosgraph.service.cli import main
main()
"""
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
LAUGHS = f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "ha">{ENTITIES}]><r>&e12;</r>'
ENDLESS_LINE = gzip.compress(b"x" * 10**6) * 20_000
ENDLESS_LINES = gzip.compress(b"#" + b" " * 10**6 + b"\n") * 1000
CORPUS, VOCABULARY = ["corpus", "load", "capped"], ["vocab", "load", "capped"]
SPACE = ["space", "load", "capped", "--lang", "en"]

CASES = {
    "line.jsonl.gz": (CORPUS, ENDLESS_LINE, "longer than"),
    "document.jsonl": (CORPUS, b'{"text": "' + b"word " * 2_100_000 + b'"}', "Split it"),
    "nested.json": (CORPUS, b"[" * 10**6, "too deeply"),
    "size.ttl.gz": (VOCABULARY, ENDLESS_LINES, "unpacks to more than"),
    "laughs.rdf": (VOCABULARY, LAUGHS.encode(), "XML entity"),
    "nested.jsonld": (VOCABULARY, b'{"urn:p":' * 10**5 + b"1" + b"}" * 10**5, "levels deep"),
    "line.vec.gz": (SPACE, ENDLESS_LINE, "longer than"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize("file", CASES)
def test_a_refusal_under_caps(kg, tmp_path, file):
    command, content, message = CASES[file]
    (tmp_path / file).write_bytes(content)
    arguments = [sys.executable, "-c", CAPPED, *command, tmp_path / file]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.private
def test_dropping_200_000_edges_on_a_small_heap(second_home, monkeypatch):
    monkeypatch.setenv("_JAVA_OPTIONS", "-Xmx300m")
    gold = rdflib.Graph().parse(
        data=f'<urn:gold> a <{rdflib.SKOS.Concept}>; <{rdflib.SKOS.prefLabel}> "gold"@en .'
    )
    with kosgraph.connect(home=second_home) as kg:
        kg.vocabulary("one").load(gold)
        many = ({"id": n, "text": "gold"} for n in range(200_000))
        kg.corpus("many").add(many, lang="en", vocab="one")
        assert kg.corpus("many").measure("one:gold", "gold").shared == 200_000
        kg.vocabulary("one").drop(confirm=True)
        kg.corpus("many").drop(confirm=True)
        assert kg.cypher("MATCH (n:!Kosgraph) RETURN n").rows == ()


@pytest.mark.slow
@pytest.mark.private
@pytest.mark.timeout(1200)
def test_adding_400_000_labels_on_a_small_heap(second_home, monkeypatch, tmp_path):
    def table(languages):
        header = ",".join(["uri", *(f"label_{lang}" for lang in languages)])
        rows = (
            ",".join([f"urn:c:{n}", *(f"label {n} in {lang}" for lang in languages)])
            for n in range(40_000)
        )
        (file := tmp_path / f"{len(languages)}.csv").write_text("\n".join([header, *rows]))
        return file

    monkeypatch.setenv("_JAVA_OPTIONS", "-Xmx400m")
    few, many = table(["en"]), table("en ar de es fi fr it nl pl pt sv".split())  # noqa: SIM905
    with kosgraph.connect(home=second_home) as kg:
        vocabulary = kg.vocabulary("large")
        vocabulary.load(few)
        assert vocabulary.load(many).changed == 40_000
        assert vocabulary.summary().labels == 440_000
        vocabulary.load(few)
        assert vocabulary.summary().labels == 40_000
