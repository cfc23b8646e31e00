"""`kosgraph axis` and `kosgraph eval axis`."""

from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    encoding_option,
    plot_option,
    prints_result,
    saved,
    yes_option,
)

_space = click.option("--space", metavar="NAME", help="The space. Default: the axis's own space.")


@click.group()
def axis() -> None:
    """Score words and texts on axes between opposing words."""


@axis.command()
@click.argument("name")
@click.option("--space", required=True, metavar="NAME", help="The space of the words.")
@click.option("--positive", default="", metavar="A,B,…", help="Words of the positive side.")
@click.option("--negative", default="", metavar="C,D,…", help="Words of the negative side.")
@yes_option
@prints_result
def create(name: str, yes: bool, **options: Any) -> Record:
    """Store an axis, and show how well it separates its pole words."""
    axes = connection().axes
    return confirmed(lambda confirm: axes.create(name, confirm=confirm, **options), yes)


@axis.command("list")
@prints_result
def list_() -> Record:
    """List the stored axes and the built-in axes."""
    return connection().axes.list()


@axis.command()
@click.argument("name")
@_space
@prints_result
def show(name: str, space: str | None) -> Record:
    """Show an axis's α and the scores of its pole words."""
    return connection().axes.show(name, space=space)


@axis.command()
@click.argument("name")
@click.argument("texts", nargs=-1)
@click.option("--queries", metavar="FILE", help="Score the texts in this file.")
@click.option("--corpus", metavar="NAME", help="Score the documents of this corpus.")
@click.option("--write", is_flag=True, help="Store the corpus's scores as axis_NAME.")
@click.option("--words", is_flag=True, default=None, help="Add word contributions to the JSON.")
@_space
@encoding_option
@click.option("--csv", metavar="FILE", help="Write the scores as a table.")
@plot_option
@prints_result
def score(
    name: str,
    texts: tuple[str, ...],
    queries: str | None,
    corpus: str | None,
    write: bool,
    encoding: str | None,
    csv: str | None,
    plot: str | None,
    **options: Any,
) -> Record:
    """Score words, texts or a corpus. NAME may be several axes, separated by commas."""
    if sum(map(bool, (texts, queries, corpus))) != 1 or (write and not corpus):
        raise click.UsageError("Give one of TEXTS, --queries and --corpus. --write needs --corpus.")
    axes = connection().axes
    if corpus:
        result = axes.score_corpus(name, corpus, write=write, **options)
    elif queries:
        result = axes.score_file(name, queries, encoding=encoding, **options)
    else:
        result = axes.score(name, texts, **options)
    return saved(result, csv, plot)


@axis.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete an axis, and the scores that were written for it."""
    axes = connection().axes
    return confirmed(lambda confirm: axes.drop(name, confirm=confirm), yes)


@click.command("axis")
@click.argument("name")
@click.argument("file")
@_space
@click.option("--label", default="label", show_default=True, help="The field with the label.")
@click.option("--positive", default="positive", show_default=True, help="The positive label.")
@click.option("--negative", default="negative", show_default=True, help="The negative label.")
@encoding_option
@prints_result
def eval_axis(name: str, file: str, **options: Any) -> Record:
    """Compare the sign of an axis's scores with the labels of a file's texts."""
    return connection().axes.evaluate(name, file, **options)
