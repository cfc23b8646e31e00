"""One real Neo4j in a scratch home serves the whole run. Tests keep apart by using own names."""

import itertools
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import kosgraph
from kosgraph.service.cli import kosgraph as command_line

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_NUMBERS = itertools.count(1)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """The scratch home. A developer's own settings never reach a test."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in [name for name in os.environ if name.startswith("KOSGRAPH_NEO4J_")]:
            patch.delenv(variable)
        patch.setenv("KOSGRAPH_HOME", str(folder))
        database = kosgraph.Database()
        yield folder
        database.stop()


@pytest.fixture(scope="session")
def kg(home):
    with kosgraph.connect() as connection:
        yield connection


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
