"""An editor can explain the public API: everything is exported, documented and typed."""

import dataclasses
import inspect
import re
from pathlib import Path

from mypy import api as mypy

import kosgraph

PUBLIC = {name: getattr(kosgraph, name) for name in kosgraph.__all__}
CLASSES = {name: one for name, one in PUBLIC.items() if inspect.isclass(one)}
FUNCTIONS = {name: one for name, one in PUBLIC.items() if inspect.isfunction(one)} | {
    f"{name}.{attribute}": member
    for name, one in CLASSES.items()
    for attribute, member in inspect.getmembers(one, inspect.isfunction)
    if member.__module__.startswith("kosgraph") and not attribute.startswith("_")
}


def result_types():
    waiting, found = [kosgraph.Record], set()
    while waiting:
        found.add(one := waiting.pop())
        waiting += one.__subclasses__()
    return {one.__name__ for one in found}


def test_every_type_that_a_call_returns_is_exported():
    annotations = [inspect.signature(one).return_annotation for one in FUNCTIONS.values()]
    records = filter(dataclasses.is_dataclass, CLASSES.values())
    annotations += [field.type for one in records for field in dataclasses.fields(one)]
    named = set(re.findall(r"\w+", " ".join(map(repr, annotations))))
    assert len(named & result_types()) > 80
    assert named & result_types() - PUBLIC.keys() == set()
    assert {"Corpus", "Vocabulary", "Space", "Suggester", "Axes"} <= PUBLIC.keys()


def test_every_class_has_a_docstring():
    # A dataclass without one is given its signature.
    undocumented = [n for n, one in CLASSES.items() if (one.__doc__ or f"{n}(").startswith(f"{n}(")]
    assert undocumented == []


def test_every_method_explains_its_parameters():
    missing = []
    for name, function in FUNCTIONS.items():
        text = inspect.getdoc(function) or ""
        missing += [name] * (not text)
        for parameter in inspect.signature(function).parameters.keys() - {"self"}:
            if not re.search(rf"^ +(\S+, )*\**{parameter}(, \S+)*:", text, re.MULTILINE):
                missing.append(f"{name}({parameter})")
    assert missing == []


def test_the_manuals_example_is_type_checked(monkeypatch):
    monkeypatch.chdir(root := Path(__file__).parents[3])
    page = (root / "docs/python.md").read_text("utf-8")
    example = re.search(r"from kosgraph import Corpus, Hit.*?return hits\[0\]", page, re.DOTALL)[0]
    checks = """
def check(corpus: Corpus) -> None:
    from typing import assert_type
    hits = corpus.search("gold")
    assert_type(hits[0], Hit)
    assert_type(hits[:2], tuple[Hit, ...])
    assert_type(corpus.measure("gold", "silver").jaccard, float)
"""
    report, errors, status = mypy.run(
        ["--strict", "--config-file=", "--follow-imports=silent", "-c", example + checks]
    )
    assert status == 0, report + errors
