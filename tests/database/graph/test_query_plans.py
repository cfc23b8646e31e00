"""On a young database Neo4j may plan to scan every node for each row, and keep that plan."""

import pytest

import kosgraph
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.service.demo.tour import tour


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.private
def test_no_statement_scans_all_nodes(second_home, monkeypatch):
    statements = {}

    def recording(method):
        def run(self, statement, /, **values):
            statements[statement] = values
            return method(self, statement, **values)

        return run

    monkeypatch.setattr(Transaction, "run", recording(Transaction.run))
    monkeypatch.setattr(Graph, "read", recording(Graph.read))
    with kosgraph.connect(home=second_home) as kg:
        tour(kg)
        corpus = kg.corpus("demo")
        corpus.add([{"id": "en-01", "text": "replaced"}], lang="en")
        corpus.remove("en-02")
        corpus.index()
        corpus.link_nearest()
        kg.dictionary("demo").lookup("desert")
        kg.dictionary("demo").drop(confirm=True)
        for handle in (kg.vocabulary("demo"), kg.space("demo-en"), kg.space("demo-de"), corpus):
            handle.drop(confirm=True)
        assert kg.cypher("MATCH (n) RETURN labels(n) AS labels").rows == ({"labels": ["Kosgraph"]},)

        with kg.graph.writer_session() as session:
            session.run("CALL db.prepareForReplanning()").consume()
            scanning = [
                statement
                for statement, values in statements.items()
                if "AllNodesScan"
                in operators(session.run(f"EXPLAIN {statement}", values).consume().plan)
            ]
    assert len(statements) > 50
    assert scanning == []
