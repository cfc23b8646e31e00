"""`kosgraph vocab`."""

from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    encoding_option,
    prints_result,
    yes_option,
)


@click.group()
def vocab() -> None:
    """Load, browse, check, compare and export vocabularies."""


@vocab.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--lang", help="The language of labels without a tag. FILE@LANG sets it for one file."
)
@click.option("--type", multiple=True, metavar="IRI", help="The type that the concepts have.")
@click.option("--label", multiple=True, metavar="IRI", help="A property that names the concepts.")
@click.option("--context", multiple=True, metavar="FILE", help="A copy of a JSON-LD context.")
@encoding_option
@click.option("--dry-run", is_flag=True, help="Only report what would change.")
@yes_option
@prints_result
def load(name: str, files: tuple[str, ...], yes: bool, **options: Any) -> Record:
    """Load files as one vocabulary, or as its new version."""
    target = connection().vocabulary(name)
    return confirmed(lambda confirm: target.load(*files, confirm=confirm, **options), yes)


@vocab.command("list")
@prints_result
def list_() -> Record:
    """List the vocabularies."""
    return connection().vocabularies()


@vocab.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete a vocabulary."""
    target = connection().vocabulary(name)
    return confirmed(lambda confirm: target.drop(confirm=confirm), yes)
