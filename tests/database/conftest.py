"""One real Neo4j in a scratch home serves the whole run. Tests keep apart by using own names."""

import hashlib
import itertools
import json
from collections import Counter

import pytest

import kosgraph
from kosgraph.graph.server import PrivateServer
from kosgraph.service.demo import load_demo


@pytest.fixture(scope="session")
def kg(home):
    with kosgraph.connect() as connection:
        yield connection


@pytest.fixture(scope="session")
def demo(kg):
    """The connection, with the demo's data loaded. Tests leave that data as it is."""
    load_demo(kg)
    return kg


@pytest.fixture
def second_home(tmp_path):
    """A home for a private server of the test's own."""
    folder = tmp_path / "a home with spaces and àccents"
    yield folder
    PrivateServer(folder).stop()


_NUMBERS = itertools.count(1)


@pytest.fixture
def name():
    """A name that no other test uses."""
    return f"test{next(_NUMBERS)}"


def _plain_graph(kg):
    bookkeeping = {"stamp", "revision", "token", "commits", "nodes", "relationships", "edits"}

    def plain(properties):
        kept = {key: value for key, value in properties.items() if key not in bookkeeping}
        return json.dumps(kept, sort_keys=True, default=lambda data: hashlib.sha1(data).hexdigest())

    read = kg.graph.read
    everything = (
        "MATCH (n:!KosgraphChange) RETURN collect([elementId(n), labels(n), properties(n)])"
    )
    nodes = {
        id_: f"{sorted(labels)} {plain(values)}" for id_, labels, values in read(everything)[0][0]
    }
    edges = read(
        "MATCH (a)-[e]->(b) RETURN collect([elementId(a), type(e), properties(e), elementId(b)])"
    )
    return Counter(nodes.values()) + Counter(
        (nodes[a], type_, plain(values) if values else "", nodes[b])
        for a, type_, values, b in edges[0][0]
    )


@pytest.fixture(scope="session")
def plain_graph():
    """All of a connection's nodes and edges, without what differs between two equal runs."""
    return _plain_graph
