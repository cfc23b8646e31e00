"""One real Neo4j in a scratch home serves the whole run. Tests keep apart by using own names."""

import hashlib
import itertools
import json
import os
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import kosgraph
from kosgraph.graph.server import PrivateServer
from kosgraph.service.cli import kosgraph as command_line
from kosgraph.service.demo import load_demo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_NUMBERS = itertools.count(1)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """The scratch home. A developer's own settings never reach a test.

    KOSGRAPH_TEST_NEO4J_URI and its kin run the tests against another server, which must be empty.
    """
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in list(os.environ):
            if variable.startswith(
                ("KOSGRAPH_NEO4J_", "KOSGRAPH_DASK_", "KOSGRAPH_TOKEN", "KOSGRAPH_READ_")
            ):
                patch.delenv(variable)
        for variable, value in list(os.environ.items()):
            if variable.startswith("KOSGRAPH_TEST_NEO4J_"):
                patch.setenv(variable.replace("TEST_", ""), value)
        patch.setenv("KOSGRAPH_HOME", str(folder))
        # These servers live too briefly for Java's optimising compiler to earn its cost.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield folder
        PrivateServer(folder).stop()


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


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets; tests that need it are skipped without it."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("KOSGRAPH_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the public data is not here")
    return folder


@pytest.fixture
def name():
    """A name that no other test uses."""
    return f"test{next(_NUMBERS)}"


def _plain_graph(kg):
    bookkeeping = {"stamp", "revision", "token", "commits"}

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


class CommandLine:
    """Runs `kosgraph …` in this process."""

    def run(self, *arguments, input=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(command_line, arguments, input=input, catch_exceptions=False)

    def __call__(self, *arguments):
        """What a command that must succeed prints."""
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def error(self, *arguments):
        """The one line with which a command must fail."""
        result = self.run(*arguments)
        assert result.exit_code == 1, result.output
        assert result.stdout == ""
        *_, line = result.stderr.splitlines()
        assert line.startswith("Error: ")
        return line


@pytest.fixture(scope="session")
def cli(home):
    return CommandLine()
