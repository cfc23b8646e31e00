"""Every public vocabulary and ontology, through load, check, export and reload."""

import gzip
import os
import random
import subprocess
import sys
import time

import pyoxigraph
import pytest

from kosgraph import InputError

pytestmark = pytest.mark.slow

REFUSED = {
    "acm-ccs-damaged.ttl.gz": "line 6",
    "iptc-IKOS-context.jsonld": "no SKOS concept",
    "default_graph.ttl": "no SKOS concept",
    "myns-ontology.ttl": "no SKOS concept",
    "test-marc.ttl": "no SKOS concept",
}
LIVE = {
    "agrovoc-fr-maui.rdf.gz": 28_174,
    "horapollo-1.3.owl": 26,
    "schemaorg-30.0.nq.gz": 1010,
    "stw-9.06.ttl.gz": 6243,
    "stw-9.16.ttl.zip": 6483,
    "uat-2014-skosxl.rdf.gz": 1920,
    "unesco-2024.nt.gz": 4482,
}


@pytest.mark.parametrize("folder", ["vocabularies", "ontologies", "small-vocabularies"])
def test_every_file_loads_and_comes_back_or_is_refused(kg, data, name, folder, tmp_path):
    special = {
        "horapollo-1.3.owl": {"type": "RealCharacter", "label": "Name"},
        "iptc-mediatopic-2019.jsonld.gz": {"context": data / folder / "iptc-IKOS-context.jsonld"},
    }
    vocabulary, endings = kg.vocabulary(name), ["ttl", "rdf", "nt.gz", "jsonld"]
    for at, path in enumerate(sorted((data / folder).iterdir())):
        if path.name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[path.name]):
                vocabulary.load(path)
            continue
        options = special.get(path.name, {})
        loaded = vocabulary.load(path, **options)
        assert loaded.concepts == LIVE.get(path.name, loaded.concepts) > 0, path
        assert vocabulary.check().concepts == loaded.concepts + loaded.deprecated, path
        copy = tmp_path / f"copy.{endings[at % 4]}"
        vocabulary.export(copy)
        assert vocabulary.load(copy, **options).unchanged, path
        vocabulary.drop(confirm=True)


def test_an_export_has_the_source_s_triples_by_another_reader(kg, data, name, tmp_path):
    def triples(content):
        return set(pyoxigraph.parse(content, pyoxigraph.RdfFormat.TURTLE))

    source = data / "vocabularies" / "iptc-mediatopic-2022.ttl.gz"
    kg.vocabulary(name).load(source)
    kg.vocabulary(name).export(copy := tmp_path / "copy.ttl")
    assert triples(copy.read_bytes()) == triples(gzip.decompress(source.read_bytes()))


def test_a_killed_process_leaves_one_whole_version(kg, data, name):
    old, new = (data / "vocabularies" / f"stw-{version}.ttl.gz" for version in ("9.06", "9.16"))
    vocabulary, moments = kg.vocabulary(name), random.Random(0)

    def killed(*arguments):
        command = [sys.executable, "-m", "kosgraph", "vocab", *map(os.fspath, arguments)]
        for _ in range(2):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                time.sleep(moments.uniform(1, 4))
                process.kill()
            yield vocabulary.summary().concepts if vocabulary.exists() else None

    assert set(killed("load", name, old)) <= {None, 6243}
    vocabulary.load(old)
    assert set(killed("load", name, new)) <= {6243, 6483}
    vocabulary.load(new)
    assert not vocabulary.diff(new).changes
    assert set(killed("drop", name, "--yes")) <= {6483, None}
    vocabulary.load(old, confirm=True)
    assert not vocabulary.diff(old).changes
