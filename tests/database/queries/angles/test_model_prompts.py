"""Models that encode queries and documents differently, and model folders that hold code."""

import json
import shutil

import numpy as np
import pytest

from kosgraph.loaders.space import write_model
from kosgraph.queries.angles import models
from kosgraph.queries.angles.spaces import open_space
from kosgraph.queries.search.signals.angles.space_selection import angle_signals
from kosgraph.store.encodings import encodings_of
from kosgraph.store.snapshots import snapshot

pytestmark = pytest.mark.slow

E5 = "intfloat/e5-small-v2"
PLAIN = "sentence-transformers/all-MiniLM-L6-v2"
TEXT, QUERY = "Bullion rose in London.", "price of gold"


def library_model(name):
    return pytest.importorskip("sentence_transformers").SentenceTransformer(str(name))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    library_model(PLAIN).save(str(folder := tmp_path_factory.mktemp("model")))
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


@pytest.fixture
def space(kg, name):
    yield kg.space(name)
    kg.corpus(name).drop(confirm=True)
    kg.space(name).drop(confirm=True)


def edit_json(file, change):
    content = json.loads(file.read_text("utf-8"))
    change(content)
    file.write_text(json.dumps(content), "utf-8")


def assert_prompts(kg, name, model, query_prompt, document_prompt):
    """The corpus and the space have this name, and the corpus has one document."""

    query, document = library_model(model).encode(
        [query_prompt + QUERY, document_prompt + TEXT], prompt="", normalize_embeddings=True
    )
    catalog = kg.graph.probe()
    opened = open_space(kg.graph, catalog, name)
    (stored,) = encodings_of(kg.graph, name, name, opened.version, ["a"]).values()
    (ranker,) = angle_signals(kg.graph, catalog, snapshot(kg.graph, catalog, name), "en")
    documents = [stored.vectors[0], opened.text_vectors([TEXT])[0]]
    queries = [ranker.queries([QUERY])[0], opened.exemplar_vectors([QUERY])[0]]
    assert np.allclose(documents, document, atol=1e-3)
    assert np.allclose(queries, query, atol=1e-3)


def add_text(kg, name):
    kg.corpus(name).add([{"id": "a", "text": TEXT}], lang="en", space=name)


@pytest.mark.parametrize("key", ["document", "passage"])
def test_a_model_s_own_prompts_are_used(kg, name, space, folder, key):
    prompts = {"query": "find this: ", key: "a report: "}
    edit_json(folder / "config_sentence_transformers.json", lambda c: c.update(prompts=prompts))
    space.load_model(folder)
    add_text(kg, name)
    assert_prompts(kg, name, folder, "find this: ", "a report: ")


def test_e5_is_known_in_a_folder_of_any_name(kg, name, space, tmp_path):
    library_model(E5).save(str(tmp_path / "encoder"))
    space.load_model(tmp_path / "encoder")
    add_text(kg, name)
    assert_prompts(kg, name, E5, "query: ", "passage: ")


def test_a_space_without_prompts_stays_so_until_it_is_loaded_again(kg, name, space):
    library_model(E5)
    with kg.graph.lock("Space", name) as catalog:
        write_model(kg.graph, catalog, name, E5, 384, "0123456789abcdef")  # as release 0.1 did
    add_text(kg, name)
    assert_prompts(kg, name, E5, "", "")
    space.load_model(E5)
    assert_prompts(kg, name, E5, "query: ", "passage: ")


def name_a_module(folder):
    edit_json(folder / "modules.json", lambda modules: modules[1].update(type="own.Code"))


def name_an_architecture(folder):
    classes = {"AutoConfig": "own.Code", "AutoModel": "own.Code"}
    edit_json(folder / "config.json", lambda c: c.update(model_type="own", auto_map=classes))


@pytest.mark.parametrize("name_code", [name_a_module, name_an_architecture])
def test_a_folder_s_own_code_is_refused(cli, name, folder, tmp_path, name_code):
    trace = tmp_path / "it ran"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w').close()\nclass Code: ...\n")
    name_code(folder)
    assert "no code of its own" in cli.error("space", "load", name, "--model", folder)
    assert not trace.exists()


def test_a_model_without_prompts_has_no_roles(saved):
    dimensions, version = models.identify(str(saved))
    assert (dimensions, models.has_roles(version)) == (384, False)
