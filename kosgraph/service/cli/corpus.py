"""`kosgraph corpus`."""

import json
from typing import Any

import click

from kosgraph.errors import InputError
from kosgraph.records import Record
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    encoding_option,
    k_option,
    prints_result,
    yes_option,
)

_vocab = click.option("--vocab", multiple=True, metavar="NAME", help="A vocabulary to index by.")
_space = click.option("--space", multiple=True, metavar="NAME", help="A space to index by.")
_dictionary = click.option(
    "--dictionary", multiple=True, metavar="NAME", help="A dictionary to translate queries with."
)


@click.group()
def corpus() -> None:
    """Load, index and remove documents."""


@corpus.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True)
@click.option("--lang", help="The language of documents without a lang field. Default: detect it.")
@click.option("--text", multiple=True, metavar="FIELD", help="A field that contains the text.")
@click.option("--id", metavar="FIELD", help="The field that contains the id.")
@click.option("--format", help="The format, such as json, table or text. Default: detect it.")
@_vocab
@_space
@click.option(
    "--embedding", metavar="FIELD", help="The field with each document's vector, kept in --space."
)
@_dictionary
@click.option("--sync", is_flag=True, help="Also remove the documents that are not in the files.")
@encoding_option
@yes_option
@prints_result
def load(name: str, files: tuple[str, ...], yes: bool, **options: Any) -> Record:
    """Add the documents in files or folders, or replace documents with the same id.

    Reads JSON Lines, CSV, TSV, Annif's formats and text files, compressed or not.
    """
    target = connection().corpus(name)
    return confirmed(lambda confirm: target.load(*files, confirm=confirm, **options), yes)


@corpus.command()
@click.argument("name")
@_vocab
@_space
@_dictionary
@click.option(
    "--without-dictionary", multiple=True, metavar="NAME", help="A dictionary to stop using."
)
@click.option(
    "--vectors", multiple=True, metavar="SPACE", help="Store documents' vectors as properties."
)
@click.option("--without-vectors", multiple=True, metavar="SPACE", help="Remove those properties.")
@prints_result
def index(name: str, **options: tuple[str, ...]) -> Record:
    """Index a corpus by more vocabularies, spaces or dictionaries, or else rebuild its edges.

    Document nodes that you created with this corpus name join it, or become a new corpus.
    """
    return connection().corpus(name).index(**options)


@corpus.command("list")
@prints_result
def list_() -> Record:
    """List the corpora."""
    return connection().corpora()


@corpus.command()
@click.argument("name")
@click.argument("id", required=False)
@prints_result
def show(name: str, id: str | None) -> Record:
    """Show a corpus's statistics, or one of its documents with its mentions."""
    target = connection().corpus(name)
    return target.show() if id is None else target.show(id)


@corpus.command()
@click.argument("name")
@k_option
@click.option("--least", default=2, show_default=True, help="Minimum document frequency.")
@prints_result
def link(name: str, k: int, least: int) -> Record:
    """Write each term's nearest terms as NEAREST edges, for use in Cypher."""
    return connection().corpus(name).link_nearest(k, least=least)


@corpus.command()
@click.argument("name")
@click.option("-o", "--output", required=True, metavar="FILE", help="The file (.gz compresses it).")
@prints_result
def export(name: str, output: str) -> Record:
    """Write the documents as JSON Lines."""
    return connection().corpus(name).export(output)


@corpus.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
@click.option("--missing-ok", is_flag=True, help="Ignore ids that the corpus does not have.")
@prints_result
def remove(name: str, ids: tuple[str, ...], missing_ok: bool) -> Record:
    """Remove documents by id."""
    return connection().corpus(name).remove(ids, missing_ok=missing_ok)


@corpus.command()
@click.argument("name")
@click.argument("id")
@click.argument("metadata")
@prints_result
def update(name: str, id: str, metadata: str) -> Record:
    """Change a document's metadata, without indexing its text again.

    METADATA is a JSON object, such as '{"views": 120, "draft": null}'. null removes a field.
    """
    try:
        changes = json.loads(metadata)
    except (ValueError, RecursionError):
        raise InputError("""The metadata is not JSON. Write it like '{"views": 120}'.""") from None
    return connection().corpus(name).update(id, changes)


@corpus.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete a corpus with all its documents."""
    target = connection().corpus(name)
    return confirmed(lambda confirm: target.drop(confirm=confirm), yes)
