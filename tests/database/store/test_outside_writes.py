"""What a write by another program costs, and that no answer misses one which concerns us."""

import neo4j
import pytest

import kosgraph
from kosgraph import Concept, InputError
from kosgraph.graph.cache import Cache
from kosgraph.store import snapshots

UNRELATED = "CREATE (:Visit {page: 'home'})-[:FOLLOWED]->(:Visit)"
DOCUMENT = "MATCH (d:Document {corpus: $name, id: 'a'})"
DELETE_AN_EDGE = f"{DOCUMENT}<-[e:OCCURS_IN]-(:Term {{text: 'gold'}}) DELETE e"
EDIT_METADATA = f"{DOCUMENT} SET d.meta_shelf = 'lower'"
TERMS = "uri,prefLabel@en,prefLabel@es\nurn:x:gold,gold,oro\nurn:x:wheat,wheat,trigo\n"
TEXTS = {"a": "gold silver mine", "b": "gold silver price", "c": "wheat price"}


@pytest.fixture
def corpus(kg, name, save):
    kg.vocabulary(name).load(save("terms.csv", TERMS))
    vectors = [[1, 0, 0], [1, 1, 0], [0, 0, 1]]
    kg.space(name).load_vectors(["gold", "silver", "wheat"], vectors, lang="en")
    documents = [
        {"id": id_, "text": text, "shelf": "upper", "weight": 1, "subjects": [text.split()[0]]}
        for id_, text in TEXTS.items()
    ]
    kg.corpus(name).add(documents, lang="en", vocab=name, space=name)
    yield kg.corpus(name)
    kg.space(name).drop(confirm=True)


@pytest.fixture
def outside(kg, name):
    """Runs a query as another program would."""
    address = kg.graph.address
    auth = address.username, address.password
    with neo4j.GraphDatabase.driver(address.uri, auth=auth) as driver:
        yield lambda query: driver.execute_query(query, name=name, database_=address.database)


@pytest.fixture
def trusting(kg):
    with kosgraph.connect(outside_writes="unrelated") as connection:
        yield connection


def answers(kg, name):
    corpus = kg.corpus(name)
    found = corpus.search("oro", lang="es"), corpus.search("gold"), corpus.nearest("gold")
    suggested = kg.suggester(name, name).suggest("gold price", lang="en")
    return [one.to_json() for one in (*found, corpus.nearest("gold", by="profile"), suggested)]


def on_shelf(corpus, shelf):
    return [hit.id for hit in corpus.search("gold", where={"shelf": shelf})]


def test_what_reads_back_the_same_is_kept(kg, corpus, outside, monkeypatch):
    corpus.show()
    corpus.add([{"id": "d", "text": "gold Straße"}], lang="en")  # which patches the snapshot
    expected, held = answers(kg, corpus.name), kg.graph.cache._values.slots.copy()
    with kosgraph.connect() as other:  # saves what a load built in memory
        answers(other, corpus.name)
    saved, save = [], Cache.save

    def spy(cache, key, *rest):
        saved.append(key.what)
        save(cache, key, *rest)

    monkeypatch.setattr(Cache, "save", spy)
    monkeypatch.setattr("kosgraph.store.document_rows._computed", None)
    monkeypatch.setattr("kosgraph.store.text_index.TextIndex.of", None)
    outside(UNRELATED)
    assert answers(kg, corpus.name) == answers(kg, corpus.name) == expected
    now = kg.graph.cache._values.slots
    assert {key.what for key in held if now[key].value is not held[key].value} == {
        "exemplar keys",
        "vectors",  # the same rows, with a new epoch
    }

    outside(UNRELATED)
    with kosgraph.connect() as other:
        assert answers(other, corpus.name) == expected
    assert set(saved) == {"snapshot", "thesaurus", "exemplar keys", "vectors"}


def test_what_a_snapshot_lacks_is_read_again(corpus, outside):
    def sizes():
        options = {"where": {"shelf": "upper"}}, {"weights": "weight"}
        found = [corpus.measure("gold", "silver", **one).shared for one in options]
        return [*found, corpus.measure("gold", "silver", window=2).shared]

    assert (sizes(), on_shelf(corpus, "lower")) == ([2, 2, 2], [])
    outside(f"{EDIT_METADATA}, d.meta_weight = 5, d.text = 'gold mine silver'")
    assert (sizes(), on_shelf(corpus, "lower")) == ([1, 6, 1], ["a"])


@pytest.mark.parametrize("edit", [DELETE_AN_EDGE, f"{DOCUMENT} SET d.title = 'gold-mine'"])
def test_an_edit_reaches_all_that_is_derived(kg, corpus, outside, tmp_path, edit):
    before = answers(kg, corpus.name)
    outside(edit)
    after = answers(kg, corpus.name)
    with kosgraph.connect() as other:
        other.graph.cache = Cache(tmp_path)
        assert before != after == answers(other, corpus.name)


def test_unrelated_writes_cost_nothing(trusting, corpus, outside, save, monkeypatch):
    name, epoch = corpus.name, trusting.graph.probe().epoch
    outside(UNRELATED)
    corpus.add([{"id": "a", "text": "gold bar"}, {"id": "d", "text": "wheat"}], lang="en")
    corpus.remove("b")
    outside("MATCH (v:Visit) DETACH DELETE v")
    trusting.vocabulary(name).load(save("terms.csv", TERMS + "urn:x:bar,bar,barra\n"))
    trusting.corpus(f"{name}-other").add(["gold"], lang="en", vocab=name, space=name)
    trusting.corpus(f"{name}-other").drop(confirm=True)
    expected = answers(trusting, name)

    monkeypatch.setattr(snapshots, "read_documents", None)
    trusting.cypher(UNRELATED, write=True)
    monkeypatch.setenv("KOSGRAPH_OUTSIDE_WRITES", "unrelated")
    with kosgraph.connect() as other:
        assert other.graph.probe().epoch == epoch
        assert answers(other, name) == answers(trusting, name) == expected


def test_the_counts_catch_a_write_that_was_not_unrelated(kg, trusting, corpus, outside):
    mine = trusting.corpus(corpus.name)
    assert mine.nearest("gold")[0].shared == 2
    outside(DELETE_AN_EDGE)
    kg.corpus(f"{corpus.name}-other").add(["our own write hides nothing"], lang="en")
    assert mine.nearest("gold")[0].shared == 1
    concept = Concept(f"{corpus.name}:wheat")
    assert mine.measure(concept, "price").shared == 1
    outside("""
        MATCH (d:Document {corpus: $name, id: 'b'}), (c:Concept {vocab: $name, name: 'wheat'})
        CREATE (d)-[:ABOUT]->(c)
    """)
    assert mine.measure(concept, "price").shared == 2


def test_indexing_catches_the_rest(trusting, corpus, outside):
    mine = trusting.corpus(corpus.name)
    assert on_shelf(mine, "lower") == []
    outside(EDIT_METADATA)
    assert on_shelf(mine, "lower") == []
    corpus.index()
    assert on_shelf(mine, "lower") == ["a"]


def test_our_own_cypher_is_never_taken_as_unrelated(kg, trusting, corpus):
    mine, values = trusting.corpus(corpus.name), {"name": corpus.name}
    assert on_shelf(mine, "lower") == []
    trusting.cypher(EDIT_METADATA, values, write=True)
    assert on_shelf(mine, "lower") == ["a"]
    kg.cypher(f"{DOCUMENT} remove d.meta_shelf", values, write=True)
    assert on_shelf(mine, "lower") == []


def test_a_wrong_setting_is_named(cli, monkeypatch):
    with pytest.raises(InputError, match="outside_writes is 'no'"):
        kosgraph.connect(outside_writes="no")
    monkeypatch.setenv("KOSGRAPH_OUTSIDE_WRITES", "1")
    assert "KOSGRAPH_OUTSIDE_WRITES is '1'" in cli.error("corpus", "list")
