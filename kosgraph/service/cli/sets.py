"""`kosgraph measure`, `nearest`, `project`, `matrix`, `extend` and `eval wordsim`."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import click

from kosgraph.queries.sets import choices
from kosgraph.records import Record
from kosgraph.service.cli.common import (
    connection,
    corpus_option,
    csv_option,
    encoding_option,
    k_option,
    plot_option,
    prints_result,
    saved,
    where_option,
)

T = TypeVar("T")

_SET_HELP = """
A set is a word, a phrase, or a concept written as vocabulary:label or <uri>. Combine sets with
&, |, - and brackets. below(CONCEPT) includes narrower concepts; mention(CONCEPT) and
subject(CONCEPT) count only mentions or only assigned subjects.
"""
_ATOM_OPTIONS = (
    click.option("--lang", help="Use only documents in this language."),
    where_option,
    click.option("--window", type=click.IntRange(1), metavar="N", help="Count windows of N words."),
    click.option("--headwords", metavar="FIELD", help="Count the headwords in this field."),
    click.option("--weight", metavar="FIELD", help="Weight each document by this field."),
    click.option("--weights", metavar="FILE", help="A table of weights by id or headword."),
)


def atom_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the options that choose the atoms, and pass them on under the Python API's names."""

    @functools.wraps(command)
    def with_weights(weight: str | None, weights: str | None, **options: Any) -> T:
        if weight and weights:
            raise click.UsageError("Give --weight or --weights, not both.")
        if weights:
            from kosgraph.loaders.formats.number_tables import read_values

            return command(weights=read_values(weights, options.get("encoding")), **options)
        return command(weights=weight, **options)

    for option in reversed(_ATOM_OPTIONS):
        with_weights = option(with_weights)
    return with_weights


def measure_option(
    names: tuple[str, ...], flag: str = "--by", text: str = "The measure to use."
) -> Callable[[Callable[..., T]], Callable[..., T]]:
    choice = click.Choice(names)
    return click.option(flag, type=choice, default=names[0], show_default=True, help=text)


@click.command(epilog=_SET_HELP)
@click.argument("a")
@click.argument("b")
@corpus_option
@click.option(
    "--examples",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="How many shared documents to show.",
)
@atom_options
@prints_result
def measure(a: str, b: str, corpus: str, **options: Any) -> Record:
    """Measure the overlap and distance of two terms or concepts."""
    return connection().corpus(corpus).measure(a, b, **options)


@click.command(epilog=_SET_HELP)
@click.argument("term")
@corpus_option
@k_option
@measure_option(choices.NEAREST)
@click.option("--vocab", metavar="NAME", help="Rank this vocabulary's concepts instead of terms.")
@atom_options
@prints_result
def nearest(term: str, corpus: str, **options: Any) -> Record:
    """List the terms nearest to a term or concept."""
    return connection().corpus(corpus).nearest(term, **options)


@click.command(epilog=_SET_HELP)
@click.argument("sets", nargs=-1, required=True)
@corpus_option
@click.option("--on", multiple=True, metavar="SET,SET…", help="The sets to project on.")
@click.option("--vocab", metavar="NAME", help="Project on this vocabulary's concepts.")
@k_option
@atom_options
@csv_option
@plot_option
@prints_result
def project(
    sets: tuple[str, ...],
    corpus: str,
    on: tuple[str, ...],
    csv: str | None,
    plot: str | None,
    **options: Any,
) -> Record:
    """Project sets on a universe of terms or concepts.

    Without --on, the universe is the k terms or concepts most strongly associated with SETS.
    """
    from kosgraph.queries.sets.syntax import parse_list

    universe = [member for text in on for member in parse_list(text)]
    return saved(connection().corpus(corpus).project(*sets, on=universe, **options), csv, plot)


@click.command(epilog=_SET_HELP)
@click.argument("sets", nargs=-1, required=True)
@corpus_option
@measure_option(choices.MATRIX)
@atom_options
@csv_option
@prints_result
def matrix(sets: tuple[str, ...], corpus: str, csv: str | None, **options: Any) -> Record:
    """Compute one measure for all pairs of SETS."""
    return saved(connection().corpus(corpus).matrix(sets, **options), csv)


@click.command(epilog=_SET_HELP)
@click.argument("file")
@click.argument("terms", nargs=-1)
@corpus_option
@atom_options
@encoding_option
@prints_result
def extend(file: str, terms: tuple[str, ...], corpus: str, **options: Any) -> Record:
    """Estimate values for TERMS from a table of terms with known values."""
    return connection().corpus(corpus).extend(file, terms, **options)


@click.command("wordsim")
@click.argument("file")
@corpus_option
@measure_option(choices.WORDSIM)
@atom_options
@encoding_option
@prints_result
def eval_wordsim(file: str, corpus: str, **options: Any) -> Record:
    """Compare a set measure with a table of rated word pairs."""
    return connection().corpus(corpus).evaluate_wordsim(file, **options)
