"""Each check against a sound vocabulary with one fault added."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

from kosgraph.ontology import rdf
from kosgraph.ontology.checks import CHECKS
from kosgraph.service.api.vocabulary_files import check_vocabulary

X = "http://example.org/"
SOUND = f"""
@prefix : <{X}> . @prefix skos: <{rdf.SKOS}> . @prefix other: <http://other.example/> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Scheme"@en ; skos:hasTopConcept :top .
:top skos:topConceptOf :scheme ; skos:narrower :a, :b .
:a skos:broader :top ; skos:narrower :leaf . :b skos:broader :top . :leaf skos:broader :a .
""" + "".join(
    f':{name} a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "{name}"@en ; '
    f'skos:definition "Some words."@en ; skos:exactMatch other:{name} .\n'
    for name in ("top", "a", "b", "leaf")
)
NEW = ':new a skos:Concept ; skos:prefLabel "new"@en .'

# For each check: the fault, and the resources of each finding.
FAULTS = {
    "el": (':a skos:altLabel " "@en .', ["a"]),
    "ucil": (':a skos:altLabel "x\\u0007"@en . :b skos:altLabel "می\u200cرود"@fa .', ["a"]),
    "ml": (":new a skos:Concept . :other a skos:ConceptScheme .", ["new", "other"]),
    "ol": (':a skos:altLabel "B"@en . :leaf skos:altLabel "b"@de .', ["a b"]),
    "ipl": (':a skos:prefLabel "again"@en, "wieder"@de . :b skos:prefLabel "b"@en-GB .', ["a"]),
    "dlv": (':a skos:hiddenLabel "a"@en . :b skos:altLabel "b"@de .', ["a"]),
    "oilt": (':a skos:note "bare" . :b skos:altLabel "x"@english .', ["a", "b"]),
    "ilc": (':a skos:prefLabel "A"@de . :top skos:prefLabel "Oben"@de .', ["b", "leaf"]),
    "ncl": (':new a skos:Concept ; skos:prefLabel "neu"@de .', [""]),
    "oc": (NEW, ["new"]),
    "dcc": (":x a skos:Concept ; skos:related :y . :y a skos:Concept ." + NEW, ["x y"]),
    "chr": (":top skos:broader :leaf . :b skos:broader :b .", ["a leaf top", "b"]),
    "hr": (":top skos:narrower :leaf .", ["leaf top"]),
    "rrc": (":a skos:related :a .", ["a"]),
    "urc": (":leaf skos:related :b .", ["leaf b"]),
    "var": (":b skos:related :a, :leaf .", ["a b"]),
    "strc": (":leaf skos:broaderTransitive :b, :top .", ["leaf b"]),
    "rc": (":top skos:related :leaf . :leaf skos:related :top, :b .", ["leaf top"]),
    "mc": (
        "other:a skos:narrowMatch :a . :b skos:closeMatch other:b .",
        ["a http://other.example/a"],
    ),
    "otc": (":leaf skos:inScheme :other .", ["other"]),
    "tchbc": (":scheme skos:hasTopConcept :a .", ["a"]),
    "mri": (":a skos:closeMatch :b, :new ." + NEW, ["a b"]),
    "anr": (':a skos:notation "1", "2" . :b skos:notation "2" .', ["a", "a b"]),
    "uc": (NEW, ["new"]),
    "mol": (NEW + ":x a skos:Concept ; :source other:book .", ["new"]),
    "usr": (':a skos:prefSymbol "x" .', [rdf.SKOS + "prefSymbol"]),
    "husv": ("<urn:x:1> skos:broader :a .", ["urn:x:1"]),
    "s9": (":a skos:broader :scheme .", ["scheme"]),
    "s37": (":a skos:member :b .", ["a"]),
    "undefined": (":a skos:related :nowhere .", ["nowhere a"]),
    "malformed": (f':a :on "2021-02-30"^^<{rdf.XSD}date> .', ["a"]),
}


@pytest.fixture
def file(tmp_path):
    def file(fault=""):
        path = tmp_path / "v.ttl"
        path.write_text(SOUND + fault, encoding="utf-8")
        return path

    return file


def test_a_sound_vocabulary_passes_every_check(file):
    report = check_vocabulary(file())
    assert report.findings == ()
    assert sorted(report.passed) == sorted(FAULTS)


@pytest.mark.parametrize("check", [check.id for check in CHECKS])
def test_each_check_finds_its_fault(file, check):
    fault, expected = FAULTS[check]
    found = [one for one in check_vocabulary(file(fault)).findings if one.check == check]
    assert [" ".join(one.concepts).replace(X, "") for one in found] == expected


def test_subproperties_and_skos_xl_count():
    graph = rdflib.Graph().parse(
        data=f"""{SOUND} :partOf <{rdf.RDFS}subPropertyOf> skos:broader . :a :partOf :leaf .
        :b <{rdf.SKOSXL}prefLabel> [ <{rdf.SKOSXL}literalForm> "another"@en ] ."""
    )
    assert {"chr", "ipl"} <= {group.check for group in check_vocabulary(graph).summary}


def test_what_a_load_would_repair_is_still_reported(tmp_path):
    written = rdflib.Graph().parse(data=SOUND + ':a skos:altLabel "color"@en-US .')
    (path := tmp_path / "v.rdf").write_text(
        written.serialize(format="xml").replace("en-US", "en_US")
    )
    found = [one.detail.lower() for one in check_vocabulary(path).findings if one.check == "oilt"]
    assert found == ["@en_us"]


def test_files_need_no_database_and_findings_keep_their_order(file, tmp_path):
    path, home = file("\n".join(fault for fault, _ in FAULTS.values())), tmp_path / "home"

    def run(seed):
        command = [sys.executable, "-m", "kosgraph", "vocab", "check", path, "--json"]
        settings = os.environ | {"KOSGRAPH_HOME": str(home), "PYTHONHASHSEED": seed}
        return subprocess.run(command, env=settings, capture_output=True, check=False).stdout

    first = run("1")
    assert len(json.loads(first)["findings"]) > 30
    assert run("2") == first
    assert not home.exists()


def test_the_manual_lists_every_check():
    page = (Path(__file__).parents[3] / "docs" / "checks.md").read_text(encoding="utf-8")
    for check in CHECKS:
        assert f"| `{check.id}` | {check.severity} |" in page
        assert check.fix in page


def test_errors_exit_with_one_and_warnings_do_not(cli, file, tmp_path):
    assert "cycle in the hierarchy (2)" in cli("vocab", "check", file(FAULTS["chr"][0]))
    result = cli.run(
        "vocab", "check", file(':a skos:prefLabel "=1"@en .'), "-o", tmp_path / "f.csv"
    )
    assert result.exit_code == 1
    assert f"=1 <{X}a>" in result.stdout
    with (tmp_path / "f.csv").open(encoding="utf-8-sig") as written:
        [row] = csv.DictReader(written)
    assert (row["check"], row["concepts"], row["labels"]) == ("ipl", X + "a", "'=1")
