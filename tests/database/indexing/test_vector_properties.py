"""Exemplars' and documents' vectors as plain properties."""

import pytest

DIAGONAL = [0.7071, 0.7071]
TERMS = "uri,prefLabel@en\nurn:x:gold,gold\nurn:x:wheat,wheat\n"
DOCUMENTS = "MATCH (d:Document {corpus: $name}) RETURN d.id, d['vector_' + $name]"
EXEMPLARS = "MATCH (c:Concept {vocab: $name})-[e:EXEMPLAR]->(:Space {name: $name})"


@pytest.fixture
def space(kg, name, save):
    kg.vocabulary(name).load(save("terms.csv", TERMS))
    kg.space(name).load_vectors(["gold", "wheat"], [[2, 0], [0, 3]], lang="en")
    yield kg.space(name)
    if name in [one.name for one in kg.spaces()]:
        kg.space(name).drop(confirm=True)


@pytest.fixture
def corpus(kg, name, space):
    texts = {"a": "gold", "b": "gold and wheat", "c": "unknown"}
    documents = [{"id": id_, "text": text} for id_, text in texts.items()]
    kg.corpus(name).add(documents, lang="en", vocab=name, space=name)
    return kg.corpus(name)


@pytest.fixture
def vectors(kg, name):
    def read(query):
        rows = kg.graph.read(query, name=name)
        return {key: [round(x, 4) for x in vector] for key, vector in rows if vector}

    return read


def test_exemplars_follow_pins_spaces_and_edits(kg, name, space, corpus, vectors):
    query = f"{EXEMPLARS} RETURN c.name, e.vector"
    assert vectors(query) == {"gold": [1, 0], "wheat": [0, 1]}
    space.pin(name, {"gold": "gold wheat"})
    assert vectors(query) == {"gold": DIAGONAL, "wheat": [0, 1]}
    space.load_vectors(["gold", "wheat"], [[0, -1], [1, 0]], lang="en")
    assert vectors(query) == {"gold": [0.7071, -0.7071], "wheat": [1, 0]}
    edit = f"{EXEMPLARS} SET e.key = CASE c.name WHEN 'gold' THEN 'unknown' ELSE 'gold' END"
    kg.cypher(edit, {"name": name}, write=True)
    corpus.index()
    assert vectors(query) == {"wheat": [0, -1]}


def test_documents_have_theirs_on_request(kg, cli, name, space, corpus, vectors):
    assert vectors(DOCUMENTS) == {}
    cli("corpus", "index", name, "--vectors", name)
    assert vectors(DOCUMENTS) == {"a": [1, 0], "b": DIAGONAL}
    corpus.add([{"id": "a", "text": "unknown"}, {"id": "d", "text": "wheat"}], lang="en")
    assert vectors(DOCUMENTS) == {"b": DIAGONAL, "d": [0, 1]}
    edit = "MATCH (d:Document {corpus: $name, id: 'b'}) SET d.text = 'gold'"
    kg.cypher(edit, {"name": name}, write=True)
    corpus.index()
    assert vectors(DOCUMENTS) == {"b": [1, 0], "d": [0, 1]}
    space.load_vectors(["gold"], [[0, -1]], lang="en")
    assert vectors(DOCUMENTS) == {"b": [0, -1]}

    corpus.index(without_vectors=name)
    corpus.add([{"id": "e", "text": "gold"}], lang="en")
    assert vectors(DOCUMENTS) == {}
    corpus.index(vectors=name)
    assert vectors(DOCUMENTS).keys() == {"b", "e"}
    space.drop(confirm=True)
    assert vectors(DOCUMENTS) == {}


def test_embeddings_from_elsewhere_too(kg, name, vectors):
    corpus = kg.corpus(name)
    corpus.add([{"id": "a", "text": "gold", "vec": [3, 4]}], lang="en", space=name, embedding="vec")
    corpus.index(vectors=name)
    assert vectors(DOCUMENTS) == {"a": [0.6, 0.8]}
    corpus.add([{"id": "a", "text": "gold", "vec": [0, 2]}], lang="en")
    assert vectors(DOCUMENTS) == {"a": [0, 1]}
    kg.space(name).drop(confirm=True)
    assert vectors(DOCUMENTS) == {}


def test_a_vector_index_accepts_them(kg, name, corpus):
    corpus.index(vectors=name)
    nearest = f"""
    {EXEMPLARS} WHERE c.name = 'wheat'
    CALL db.index.vector.queryNodes($name, 1, e.vector) YIELD node RETURN node.id AS id
    """
    kg.cypher(f"CREATE VECTOR INDEX {name} FOR (d:Document) ON d.vector_{name}", write=True)
    try:
        kg.cypher("CALL db.awaitIndexes(60)")
        assert kg.cypher(nearest, {"name": name}).rows == ({"id": "b"},)
    finally:
        kg.cypher(f"DROP INDEX {name}", write=True)
