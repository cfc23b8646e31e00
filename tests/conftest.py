"""Fixtures that need no database. The others are in database/conftest.py."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from kosgraph.graph.server import PrivateServer
from kosgraph.service.cli import kosgraph as command_line

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """The scratch home. A developer's own settings never reach a test.

    KOSGRAPH_TEST_NEO4J_URI and its kin run the tests against another server, which must be empty.
    """
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in list(os.environ):
            if variable.startswith(
                tuple(
                    f"KOSGRAPH_{one}" for one in ("NEO4J_", "DASK_", "TOKEN", "READ_", "OUTSIDE_")
                )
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
def data():
    """The folder of public data sets; tests that need it are skipped without it."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("KOSGRAPH_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the public data is not here")
    return folder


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


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return saved
