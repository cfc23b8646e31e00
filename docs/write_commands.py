"""`make docs` runs this to write commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from kosgraph.service.cli import kosgraph

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

This page is generated from `--help` by `make docs`.

`--json` prints one JSON value on standard output; progress and notices go to standard error. The
exit status is 0 on success, 1 on an error, and 2 on a mistake in the command line.
"""


def sections(command: click.Command, context: click.Context) -> Iterator[str]:
    if not isinstance(command, click.Group):
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
        return
    for name in command.list_commands(context):
        child = command.get_command(context, name)
        assert child is not None
        yield from sections(child, click.Context(child, context, name))


def page() -> str:
    root = click.Context(kosgraph, info_name="kosgraph", terminal_width=96, help_option_names=[])
    return "\n".join((INTRODUCTION, *sections(kosgraph, root)))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
