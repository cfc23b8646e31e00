"""`kosgraph embed`."""

from typing import Any

import click

import kosgraph
from kosgraph.queries.sets import choices
from kosgraph.records import Record
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    corpus_option,
    csv_option,
    encoding_option,
    plot_option,
    prints_result,
    saved,
    yes_option,
)
from kosgraph.service.cli.sets import atom_options, measure_option


@click.group()
def embed() -> None:
    """Convert vectors to sets, and sets to vectors."""


@embed.command()
@click.argument("words", nargs=-1)
@click.option("--words", "file", metavar="FILE", help="A file of more words, one per line.")
@click.option("--space", metavar="NAME", help="The space with the words' vectors.")
@click.option(
    "--matrix", metavar="FILE", help="Read the words and their distances from this table."
)
@measure_option(choices.VECTOR_DISTANCES, "--distance", "The vector distance that q must equal.")
@encoding_option
@csv_option
@prints_result
def sets(
    words: tuple[str, ...],
    file: str | None,
    matrix: str | None,
    encoding: str | None,
    csv: str | None,
    **options: Any,
) -> Record:
    """Build weighted sets whose q equals a distance, for 2 to 5,000 words."""
    from kosgraph.loaders.formats.files import lines

    if bool(matrix) == bool(options["space"]) or (matrix and (words or file)):
        raise click.UsageError("Give either words and --space, or only --matrix.")
    if matrix:
        return saved(kosgraph.DistanceMatrix.read(matrix, encoding).weighted_sets(), csv)
    more = filter(None, map(str.strip, lines(file, encoding))) if file else ()
    return saved(connection().weighted_sets([*words, *more], **options), csv)


@embed.command()
@click.argument("sets", nargs=-1, required=True)
@corpus_option
@atom_options
@csv_option
@prints_result
def vectors(sets: tuple[str, ...], corpus: str, csv: str | None, **options: Any) -> Record:
    """Build vectors for SETS whose distance in the maximum norm equals q."""
    return saved(connection().corpus(corpus).matrix(sets, by="q", **options), csv)


@embed.command()
@click.argument("name")
@corpus_option
@click.option("--dimensions", default=300, show_default=True, help="The length of a vector.")
@atom_options
@yes_option
@prints_result
def space(name: str, corpus: str, yes: bool, **options: Any) -> Record:
    """Save a corpus's sets as a space, for angles and axes."""
    source = connection().corpus(corpus)
    return confirmed(lambda confirm: source.save_space(name, confirm=confirm, **options), yes)


@embed.command()
@click.argument("words", nargs=-1, required=True)
@corpus_option
@click.option(
    "--space", "spaces", multiple=True, required=True, metavar="NAME", help="One or more spaces."
)
@atom_options
@csv_option
@plot_option
@prints_result
def compare(
    words: tuple[str, ...], corpus: str, csv: str | None, plot: str | None, **options: Any
) -> Record:
    """Compare q with Euclidean and cosine distance, from the first word to the others."""
    return saved(connection().corpus(corpus).compare_distances(words, **options), csv, plot)
