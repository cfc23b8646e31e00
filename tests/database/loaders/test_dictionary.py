import pytest

from kosgraph import ConfirmationError, DatabaseError, InputError, NotFoundError
from kosgraph.store.dictionaries import dictionaries_of, dictionary

BIRDS = "en\tde\tfr\nowl\tEule, Kauz\thibou\nswan\t\tcygne\nbarn owl\tSchleiereule\t\n"
BLOCKS = "MATCH (b:DictionaryBlock)-->(:Dictionary {name: $name}) RETURN count(b)"


@pytest.fixture
def birds(kg, name, save):
    handle = kg.dictionary(name)
    handle.load(save("birds.tsv", BIRDS))
    yield handle
    if handle.exists():
        handle.drop(confirm=True)


def stored(kg, name):
    return dictionary(kg.graph, kg.graph.probe(), name)


def test_pairs_in_both_directions_with_each_direction_s_own_file_first(
    kg, birds, save, monkeypatch
):
    monkeypatch.setattr("kosgraph.loaders.dictionary._ROWS_A_BLOCK", 2)
    loaded = birds.load(save("birds.tsv", BIRDS), save("de-en.tsv", "Uhu\towl\n"))
    assert (loaded.entries, loaded.languages) == (4, ("de", "en", "fr"))
    found = stored(kg, birds.name)
    english, german = ["owl", "owl", "barn owl"], ["Eule", "Kauz", "Schleiereule"]
    assert found.pairs("en", "de") == ([*english, "owl"], [*german, "Uhu"])
    assert found.pairs("de", "en") == (["Uhu", *german], ["owl", *english])
    assert found.pairs("fr", "de") == (["hibou", "hibou"], ["Eule", "Kauz"])
    assert found.pairs("en", "es") == found.pairs("en", "en") == ([], [])
    assert [found.size(*pair) for pair in (("en", "de"), ("de", "en"), ("fr", "de"))] == [4, 4, 2]


def test_an_unchanged_or_failed_load_changes_nothing(kg, birds, save):
    before = kg.graph.probe()
    assert not birds.load(save("again.tsv", BIRDS)).changed
    with pytest.raises(InputError):
        birds.load(save("de-en.tsv", "Uhu\towl\n"), "absent.tsv")
    assert kg.graph.probe() == before


def test_a_load_replaces_the_entries_even_under_a_reader(kg, birds, save):
    assert birds.lookup("swan").exact
    reader = stored(kg, birds.name)
    assert birds.load(save("de-en.tsv", "Uhu\towl\n")).changed
    assert not birds.lookup("swan").results
    assert reader.pairs("de", "en") == (["Uhu"], ["owl"])
    assert reader.fingerprint != stored(kg, birds.name).fingerprint
    assert kg.graph.read(BLOCKS, name=birds.name)[0][0] == 2


def test_an_interrupted_load_leaves_the_old_entries(kg, birds, save, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    file = save("de-en.tsv", "Uhu\towl\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kosgraph.graph.transaction.Transaction.touch", interrupt)
        birds.load(file)
    assert stored(kg, birds.name).pairs("de", "en")[0] == ["Eule", "Kauz", "Schleiereule"]
    birds.load(file)
    assert kg.graph.read(BLOCKS, name=birds.name)[0][0] == 2


def test_a_load_restores_blocks_that_were_deleted(kg, birds, save):
    kg.cypher(
        BLOCKS.replace("RETURN count(b)", "DETACH DELETE b"), {"name": birds.name}, write=True
    )
    with pytest.raises(DatabaseError, match="Load it again"):
        birds.lookup("owl")
    assert birds.load(save("birds.tsv", BIRDS)).changed
    assert birds.lookup("owl").exact


def test_lookup(birds):
    def found(word, **options):
        return [(one.text, one.translations) for one in birds.lookup(word, **options)]

    assert found("OWL") == [("owl", ("Eule", "Kauz")), ("owl", ("hibou",))]
    assert found("kauz", lang="de-AT") == [("Kauz", ("owl",)), ("Kauz", ("hibou",))]
    assert found("barn") == [("barn owl", ("Schleiereule",))]
    assert not birds.lookup("barn").exact
    assert found("owl", lang="fr") == found("ow") == found(".*") == []
    with pytest.raises(InputError, match="has no es"):
        birds.lookup("búho", lang="es")


def test_a_corpus_gains_and_loses_a_dictionary(kg, birds, name, cli):
    def used():
        return [one.name for one in dictionaries_of(kg.graph, kg.graph.probe(), name)]

    corpus = kg.corpus(name)
    with pytest.raises(NotFoundError, match="no dictionary named 'absent'"):
        corpus.add(["An owl"], lang="en", dictionary="absent")
    assert not corpus.exists()
    corpus.add(["An owl"], lang="en", dictionary=name)
    revision = kg.graph.probe().get("Corpus", name).revision
    assert (corpus.show().dictionaries, corpus.show().unfinished) == ((name,), False)
    cli("corpus", "index", name, "--without-dictionary", name)
    assert used() == []
    cli("corpus", "index", name, "--dictionary", name)
    assert used() == [name]
    assert kg.graph.probe().get("Corpus", name).revision == revision
    with pytest.raises(ConfirmationError, match=f"used by {name}"):
        birds.drop()
    assert cli.json("dictionary", "drop", name, "--yes")["corpora"] == [name]
    assert used() == []
    assert kg.graph.read("MATCH (b:DictionaryBlock) WHERE NOT (b)--() RETURN b") == []
    corpus.drop(confirm=True)


def test_the_commands(kg, name, save, cli):
    texts = f"{save('a.txt', 'Good night.')}@en", f"{save('b.txt', 'Gute Nacht.')}@de"
    loaded = cli.json("dictionary", "load", name, *texts)
    assert (loaded["entries"], loaded["languages"]) == (1, ["de", "en"])
    assert name in [one["name"] for one in cli.json("dictionary", "list")["results"]]
    assert "Good night." in cli("dictionary", "lookup", name, "nacht")
    assert "--yes" in cli.error("dictionary", "drop", name)
    cli("dictionary", "drop", name, "--yes")
    assert "no dictionary named" in cli.error("dictionary", "lookup", name, "nacht")
