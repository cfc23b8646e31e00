"""Document nodes that were created in Cypher become a corpus."""

import pytest

import kosgraph
from kosgraph import DatabaseError, InputError, NotFoundError
from kosgraph.graph import schema
from kosgraph.loaders.corpus import adoption

REPORTS = """
CREATE (a:Report:Document {corpus: $name, id: 'a', pages: 12, meta_year: 1987,
            text: 'The wheat harvest failed after a long drought in the north of the country.'}),
       (b:Document {corpus: $name, id: 'b', lang: 'de', title: 'Weizen',
            source_subjects: ['gold']}),
       (:Document {corpus: $name, id: 'empty'}),
       (a)-[:CITES {page: 3}]->(b)
"""
OWN = """
MATCH (a:Report {id: 'a', mark: $name})-[e:CITES]->(b) RETURN a.pages, a.meta_year, e.page, b.title
"""


@pytest.fixture
def write(kg, name):
    return lambda query: kg.cypher(query, {"name": name}, write=True)


def test_they_become_a_corpus_and_stay_the_users_own(demo, cli, name, write):
    write(f"{REPORTS} SET a.mark = $name")
    own = write(OWN).rows
    report = cli.json("corpus", "index", name, "--vocab", "demo", "--vectors", "demo-en")
    assert (report["documents"], report["added"]) == (3, 3)
    corpus = demo.corpus(name)
    assert (corpus.document("a").lang, corpus.document("a").meta) == ("en", {"year": 1987})
    assert {hit.id for hit in corpus.search("wheat", lang="en")} == {"a", "b"}
    assert corpus.measure(kosgraph.Concept("demo:gold", by="subject"), "weizen").shared == 1
    assert (corpus.index().added, corpus.index().reindexed) == (0, 0)

    corpus.drop(confirm=True)
    assert write(OWN).rows == own != ()
    (left,) = write("MATCH (a:Report {mark: $name}) RETURN keys(a), COUNT { (a)--() }").rows
    keys, edges = left.values()
    assert (set(keys), edges) == ({"id", "mark", "pages", "meta_year", "text", "lang"}, 1)


def test_an_interrupted_run_is_completed(demo, name, write, monkeypatch):
    write(REPORTS)
    corpus = demo.corpus(name)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(adoption, "fill_in_languages", None)
        corpus.index(vocab="demo")
    assert corpus.index(vocab="demo").documents == 3
    assert corpus.measure("wheat", "harvest").shared == 1
    corpus.drop(confirm=True)


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ("text: 'gold'", "1 Document node of .* with no id"),
        ("id: 7, text: 'gold'", "`id` that is not a string"),
        ("id: 'a', text: 1987", "`text` that is not a string"),
    ],
)
def test_a_faulty_node_is_named_with_a_remedy_that_works(kg, name, write, properties, message):
    write(f"CREATE (:Document {{corpus: $name, {properties}}})")
    with pytest.raises(InputError, match=message) as raised:
        kg.corpus(name).index()
    assert name not in [one.name for one in kg.corpora()]
    write(str(raised.value).partition("remedy: ")[2])
    assert kg.corpus(name).index().documents == 1


def test_nothing_to_make_a_corpus_of(kg, name, write):
    with pytest.raises(NotFoundError, match="no corpus named"):
        kg.corpus(name).index()
    write("CREATE (:Document {corpus: $name, id: 'a', body: 'gold'})")
    with pytest.raises(InputError, match="has a `text` or a `title`"):
        kg.corpus(name).index()
    with pytest.raises(InputError, match="already exists"):
        write("CREATE (:Document {corpus: $name, id: 'a'})")


def test_ids_that_were_repeated_before_kosgraph_came_are_named(kg, write):
    write("DROP CONSTRAINT kosgraph_document")
    try:
        write("UNWIND [1, 2] AS n CREATE (:Document {corpus: $name, id: 'twice'})")
        with pytest.raises(DatabaseError, match=r"Document nodes have \(corpus, id\) = .*'twice'"):
            kg.graph.in_session(schema.declare, writer=True)
    finally:
        write("MATCH (d:Document {corpus: $name}) DELETE d")
        kg.graph.in_session(schema.declare, writer=True)
