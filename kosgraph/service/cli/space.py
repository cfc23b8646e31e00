"""`kosgraph space`."""

from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    encoding_option,
    k_option,
    plot_option,
    prints_result,
    saved,
    yes_option,
)

_vocab = click.option("--vocab", required=True, metavar="NAME", help="The vocabulary.")


@click.group()
def space() -> None:
    """Load word vectors and models, and link them to concepts."""


@space.command()
@click.argument("name")
@click.argument("file", required=False)
@click.option("--lang", help="The language of the file's words, or mul for several.")
@click.option("--keys", metavar="FILE", help="The keys of a NumPy matrix, one on each line.")
@click.option("--model", metavar="ID", help="A sentence-transformers model's name or folder.")
@yes_option
@prints_result
def load(
    name: str, file: str | None, lang: str | None, keys: str | None, model: str | None, yes: bool
) -> Record:
    """Load a file of vectors or a model, or replace a space.

    Reads word2vec text and binary, GloVe, fastText .vec, Wikipedia2Vec text and NumPy files,
    which may be compressed.
    """
    if model and not (file or lang or keys):
        target = connection().space(name)
        return confirmed(lambda confirm: target.load_model(model, confirm=confirm), yes)
    if file and lang and not model:
        target = connection().space(name)
        return confirmed(lambda ok: target.load(file, lang=lang, keys=keys, confirm=ok), yes)
    raise click.UsageError("Give either FILE with --lang, or --model alone.")


@space.command("list")
@prints_result
def list_() -> Record:
    """List the spaces."""
    return connection().spaces()


@space.command()
@click.argument("name")
@_vocab
@click.option("--lang", help="The language of the labels shown.")
@click.option("--csv", metavar="FILE", help="Write all exemplars as a table for `pin`.")
@prints_result
def exemplars(name: str, vocab: str, lang: str | None, csv: str | None) -> Record:
    """Show the exemplar of each concept, and the concepts that have none."""
    return saved(connection().space(name).exemplars(vocab, lang=lang), csv)


@space.command()
@click.argument("name")
@click.argument("file")
@_vocab
@encoding_option
@prints_result
def pin(name: str, file: str, vocab: str, encoding: str | None) -> Record:
    """Choose exemplars, from a table with the columns concept and exemplar.

    An empty exemplar removes the pin, so that the concept's label is used again.
    """
    return connection().space(name).pin(vocab, file, encoding=encoding)


@space.command()
@click.argument("first")
@click.argument("second")
@_vocab
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME",
    help="One corpus for each space, paired by document id, or one corpus for both.",
)
@click.option(
    "--pairs",
    metavar="FILE",
    help="A table with the columns first and second: texts or keys, or ids with --corpus.",
)
@k_option
@encoding_option
@click.option("--csv", metavar="FILE", help="Write each concept's figures as a table.")
@plot_option
@prints_result
def compare(first: str, second: str, csv: str | None, plot: str | None, **options: Any) -> Record:
    """Compare two spaces by the angles of equivalent documents to the same concepts."""
    return saved(connection().space(first).compare(second, **options), csv, plot)


@space.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete a space with its exemplars, axes and NEAR edges."""
    target = connection().space(name)
    return confirmed(lambda confirm: target.drop(confirm=confirm), yes)
