"""`kosgraph cypher`."""

import json
import sys
from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import connection, prints_result


@click.command()
@click.argument("query")
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@click.option(
    "-p",
    "--param",
    "pairs",
    multiple=True,
    metavar="NAME=TEXT",
    help="A value for $NAME. Write NAME:=JSON for a number or a list.",
)
@prints_result
def cypher(query: str, write: bool, pairs: tuple[str, ...]) -> Record:
    """Run a Cypher query, read-only unless --write. A QUERY of - is standard input."""
    parameters = dict(map(_parameter, pairs))
    text = sys.stdin.read() if query == "-" else query
    return connection().cypher(text, parameters, write=write)


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, value = pair.partition("=")
    try:
        if equals:
            return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except json.JSONDecodeError:
        pass
    raise click.BadParameter(f"{pair!r} is neither NAME=TEXT nor NAME:=JSON.", param_hint="--param")
