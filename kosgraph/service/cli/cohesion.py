"""`kosgraph cohesion`."""

from typing import Any

import click

import kosgraph
from kosgraph.queries.sets import choices
from kosgraph.records import Record
from kosgraph.service.cli.common import (
    connection,
    csv_option,
    encoding_option,
    plot_option,
    prints_result,
    saved,
)
from kosgraph.service.cli.sets import atom_options


@click.command()
@click.argument("words", nargs=-1)
@click.option("--corpus", metavar="NAME", help="Use co-occurrence in this corpus as similarity.")
@click.option("--space", metavar="NAME", help="Use cosine similarities in this space.")
@click.option("--matrix", metavar="FILE", help="Read the similarities from this table.")
@click.option("--lists", metavar="FILE", help="Read word lists from this file, one per row.")
@click.option("--random", type=click.IntRange(min=1), metavar="N", help="Draw N random lists.")
@click.option("--size", default=5, show_default=True, help="The length of each random list.")
@click.option("--pool", default=100, show_default=True, help="How many words to draw lists from.")
@click.option("--seed", default=0, show_default=True, help="The same seed draws the same lists.")
@click.option("--by", type=click.Choice(choices.COHESION), help="The measure. Default: dice.")
@click.option("--distances", is_flag=True, help="Print the semantic distances of WORDS instead.")
@atom_options
@encoding_option
@csv_option
@plot_option
@prints_result
def cohesion(
    words: tuple[str, ...],
    corpus: str | None,
    space: str | None,
    matrix: str | None,
    lists: str | None,
    random: int | None,
    size: int,
    pool: int,
    seed: int,
    distances: bool,
    encoding: str | None,
    csv: str | None,
    plot: str | None,
    **options: Any,
) -> Record:
    """Measure how similar the words in a list are (SSA, SSV)."""
    options = {name: value for name, value in options.items() if value}
    if sum(map(bool, (words, lists, random))) != 1 or sum(map(bool, (corpus, space, matrix))) != 1:
        raise click.UsageError(
            "Give one of WORDS, --lists and --random, and one of --corpus, --space and --matrix."
        )
    if options and not corpus:
        raise click.UsageError(f"--{next(iter(options))} can only be used with --corpus.")
    if distances and (plot or not words):
        raise click.UsageError("--distances needs WORDS, and has no plot.")
    source: Any
    if matrix:
        source = kosgraph.SimilarityMatrix.read(matrix, encoding)
    else:
        source = connection().corpus(corpus) if corpus else connection().space(str(space))
    result: Record
    if random:
        result = source.random_cohesions(random, size=size, pool=pool, seed=seed, **options)
    elif lists:
        result = source.cohesions(lists, encoding=encoding, **options)
    elif distances:
        result = source.cohesion(words, **options).distance_matrix()
    else:
        result = source.cohesion(words, **options)
    return saved(result, csv, plot)
