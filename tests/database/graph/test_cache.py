import gc
import tracemalloc

import numpy as np
import pytest

import kosgraph
from kosgraph.graph.cache import Cache

VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:tin> a skos:Concept; skos:prefLabel "tin"@en, "estaño"@es, "Zinn"@de .
<urn:x:zinc> a skos:Concept; skos:prefLabel "zinc"@en, "cinc"@es, "Zink"@de .
"""


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def metals(kg, name, tmp_path):
    (tmp_path / "metals.ttl").write_text(VOCABULARY, "utf-8")
    kg.vocabulary(name).load(tmp_path / "metals.ttl")
    documents = [
        {"text": f"tin zinc {' '.join(f'w{n}x{m}' for m in range(30))}", "subjects": ["urn:x:tin"]}
        for n in range(150)
    ]
    kg.corpus(name).add(documents, lang="en", vocab=name)
    return name


def test_what_another_connection_drops_goes_from_memory_and_disk(kg, metals, tmp_path):
    with kosgraph.connect() as reader:
        cache = reader.graph.cache = Cache(folder := tmp_path / "cache")
        reader.corpus(metals).search("tin", lang="en")
        reader.corpus(metals).search("estaño", lang="es")
        reader.suggester(metals, metals).suggest("tin", lang="en")
        assert len(files(folder)) > 6
        kg.vocabulary(metals).drop(confirm=True)
        reader.corpora()
        assert len(files(folder)) == 4  # the corpus's snapshot, its words, and two of their forms
        assert cache.memory_size > 0
        kg.corpus(metals).drop(confirm=True)
        reader.corpora()
        assert (files(folder), cache.memory_size) == (set(), 0)


def test_searches_in_many_languages_stay_within_the_budgets(kg, metals, tmp_path, monkeypatch):
    languages = ["es", "de", "fr", "it", "pt", "nl", "sv", "da", "fi", "pl", "cs", "hu", "ro", "tr"]
    expected = [kg.corpus(metals).search("zinc", lang=lang).to_json() for lang in languages]

    def growth(folder):
        with kosgraph.connect() as reader:
            reader.graph.cache = Cache(folder)
            tracemalloc.start()
            for lang, hits in zip(languages, expected, strict=True):
                assert reader.corpus(metals).search("zinc", lang=lang).to_json() == hits
            reader.corpora()
            gc.collect()
            memory = tracemalloc.get_traced_memory()[0]
            tracemalloc.stop()
            assert reader.graph.cache.memory_size == pytest.approx(memory, rel=0.4)
        return np.array([memory, sum(path.stat().st_size for path in files(folder))])

    unbounded = growth(tmp_path / "large")
    monkeypatch.setenv("KOSGRAPH_CACHE_MEMORY_MB", "0.1")
    monkeypatch.setenv("KOSGRAPH_CACHE_DISK_MB", "0.1")
    assert (growth(tmp_path / "small") < unbounded / 2).all()
