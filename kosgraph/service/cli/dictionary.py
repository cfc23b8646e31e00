"""`kosgraph dictionary`."""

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
def dictionary() -> None:
    """Load dictionaries and translated texts, for search across languages."""


@dictionary.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True)
@click.option("--langs", metavar="A,B", help="The languages of a file that does not name them.")
@encoding_option
@prints_result
def load(name: str, files: tuple[str, ...], langs: str | None, encoding: str | None) -> Record:
    """Load a dictionary from files, or replace it.

    Reads FreeDict (dictd and TEI), CC-CEDICT, TBX, TMX and word lists, compressed or not. Give
    texts that are aligned line by line as FILE@LANGUAGE.
    """
    return connection().dictionary(name).load(*files, langs=langs, encoding=encoding)


@dictionary.command("list")
@prints_result
def list_() -> Record:
    """List the dictionaries."""
    return connection().dictionaries()


@dictionary.command()
@click.argument("name")
@click.argument("word")
@click.option("--lang", help="The word's language. Default: try all of the dictionary's.")
@prints_result
def lookup(name: str, word: str, lang: str | None) -> Record:
    """Show a word's translations, or else phrases that contain it."""
    return connection().dictionary(name).lookup(word, lang=lang)


@dictionary.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete a dictionary. Corpora stop using it."""
    target = connection().dictionary(name)
    return confirmed(lambda confirm: target.drop(confirm=confirm), yes)
