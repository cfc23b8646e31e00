"""The command line. Each command is one call of the Python API, which it imports only when run."""

import gc
import io
import logging
import sys
from importlib import import_module

import click

from kosgraph.errors import KosgraphError
from kosgraph.progress import log

# Each command, in the order of the help, with the module that defines it under the same name.
_COMMANDS = {
    "demo": "demo",
    "vocab": "vocab",
    "corpus": "corpus",
    "dictionary": "dictionary",
    "space": "space",
    "search": "search",
    "suggest": "suggest",
    "measure": "sets",
    "nearest": "sets",
    "project": "sets",
    "matrix": "sets",
    "extend": "sets",
    "embed": "embed",
    "cohesion": "cohesion",
    "angles": "angles",
    "axis": "axis",
    "eval": "evaluate",
    "cypher": "cypher",
    "serve": "serve",
    "mcp": "mcp",
    "db": "db",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KosgraphError as error:
            raise click.ClickException(_one_line(str(error))) from None


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(_one_line(record.getMessage()), err=True)


def _one_line(message: str) -> str:
    from kosgraph.display import printable

    return printable(message).replace("\n", " ")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kosgraph")
def kosgraph() -> None:
    """Terms, documents and controlled vocabularies in one Neo4j graph.

    Start with `kosgraph demo`.
    """
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_Notices()], False
    # The driver logs failures that we report ourselves.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)


def main() -> None:
    # Imports are most of a short command, and leave next to no garbage to look for.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        "".join(sys.argv[1:]).encode()
    except UnicodeEncodeError:
        sys.exit("Error: An argument is not UTF-8 text. Check the terminal's encoding.")
    kosgraph(prog_name="kosgraph")
