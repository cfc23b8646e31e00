"""`kosgraph measure`, `nearest`, `project`, `matrix`, `extend` and `eval wordsim`."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import click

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
A set is a word, a phrase, vocabulary:label or <uri>, or those joined by &, | and - with brackets.
below(…), mention(…) and subject(…) go around a concept.
"""
_ATOM_OPTIONS = (
    click.option("--lang", help="Only documents in this language."),
    where_option,
    click.option(
        "--window", type=click.IntRange(min=1), metavar="N", help="Atoms are runs of N words."
    ),
    click.option("--headwords", metavar="FIELD", help="Atoms are the headwords in this field."),
    click.option("--weight", metavar="FIELD", help="Weigh each document by this field."),
    click.option(
        "--weights", metavar="FILE", help="A table of ids or headwords with their weights."
    ),
)


def atom_options(command: Callable[..., T]) -> Callable[..., T]:
    """The options that say what a set's atoms are, passed on under the Python API's names."""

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


def _by(*choices: str) -> Callable[[Callable[..., T]], Callable[..., T]]:
    choice = click.Choice(choices)
    return click.option(
        "--by", type=choice, default=choices[0], show_default=True, help="The measure."
    )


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
    """Measure two terms or concepts against each other."""
    return connection().corpus(corpus).measure(a, b, **options)


@click.command(epilog=_SET_HELP)
@click.argument("term")
@corpus_option
@k_option
@_by("jaccard", "index_a", "index_b", "q", "profile")
@click.option("--vocab", metavar="NAME", help="Rank this vocabulary's concepts instead of terms.")
@atom_options
@prints_result
def nearest(term: str, corpus: str, **options: Any) -> Record:
    """List the terms nearest to a term or concept."""
    return connection().corpus(corpus).nearest(term, **options)


@click.command(epilog=_SET_HELP)
@click.argument("sets", nargs=-1, required=True)
@corpus_option
@click.option("--on", multiple=True, metavar="SET,SET…", help="The universe.")
@click.option("--vocab", metavar="NAME", help="Without --on: concepts instead of terms.")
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

    Without --on, the universe is the k terms or concepts that are most telling of the sets.
    """
    from kosgraph.queries.sets.syntax import parse_list

    universe = [member for text in on for member in parse_list(text)]
    return saved(connection().corpus(corpus).project(*sets, on=universe, **options), csv, plot)


@click.command(epilog=_SET_HELP)
@click.argument("sets", nargs=-1, required=True)
@corpus_option
@_by(
    "jaccard",
    "shared",
    "index_a",
    "index_b",
    "q",
    "q_left",
    "q_right",
    "q_max",
    "steinhaus",
    "dice",
    "profile",
)
@atom_options
@csv_option
@prints_result
def matrix(sets: tuple[str, ...], corpus: str, csv: str | None, **options: Any) -> Record:
    """Measure all pairs of some sets."""
    return saved(connection().corpus(corpus).matrix(sets, **options), csv)


@click.command(epilog=_SET_HELP)
@click.argument("file")
@click.argument("terms", nargs=-1)
@corpus_option
@atom_options
@encoding_option
@prints_result
def extend(file: str, terms: tuple[str, ...], corpus: str, **options: Any) -> Record:
    """Estimate values for TERMS from a table of other terms' values."""
    return connection().corpus(corpus).extend(file, terms, **options)


@click.command("wordsim")
@click.argument("file")
@corpus_option
@_by("profile", "jaccard", "q")
@atom_options
@encoding_option
@prints_result
def eval_wordsim(file: str, corpus: str, **options: Any) -> Record:
    """Correlate a set measure with a table of word, word and rating."""
    return connection().corpus(corpus).evaluate_wordsim(file, **options)
