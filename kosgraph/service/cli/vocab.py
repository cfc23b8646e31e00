"""`kosgraph vocab`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from kosgraph.records import Record
from kosgraph.service.cli.audit import audit
from kosgraph.service.cli.common import (
    confirmed,
    connection,
    emit,
    encoding_option,
    k_option,
    prints_result,
    yes_option,
)

F = TypeVar("F", bound=Callable[..., Any])

_ENDING = re.compile(r"\.(ttl|rdf|owl|xml|nt|nq|trig|jsonld|json|csv|tsv)")

_shown_in = click.option("--lang", help="The language to show labels in.")
_output = click.option("-o", "--output", metavar="FILE", help="Write the full list to a CSV file.")
_READING = (
    click.option("--lang", help="The language of untagged labels. For one file, use FILE@LANG."),
    click.option("--type", multiple=True, metavar="IRI", help="The RDF type of the concepts."),
    click.option("--label", multiple=True, metavar="IRI", help="A property that contains labels."),
    click.option("--context", multiple=True, metavar="FILE", help="A copy of a JSON-LD context."),
    encoding_option,
)


def _reading(command: F) -> F:
    for option in reversed(_READING):
        command = option(command)
    return command


def _is_file(argument: str) -> bool:
    """True also for a missing file, so that its error does not have to start a database."""
    path = Path(argument.rpartition("@")[0] or argument)
    return "/" in argument or path.is_file() or any(map(_ENDING.fullmatch, path.suffixes))


@click.group(commands=[audit])
def vocab() -> None:
    """Load, browse, check, compare and export vocabularies."""


@vocab.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True)
@_reading
@click.option("--dry-run", is_flag=True, help="Only report what would change.")
@yes_option
@prints_result
def load(name: str, files: tuple[str, ...], yes: bool, **options: Any) -> Record:
    """Load files as one vocabulary, or as its new version.

    Reads SKOS, OWL and RDFS in Turtle, RDF/XML, N-Triples, N-Quads, TriG or JSON-LD, and Annif's
    CSV and TSV, compressed or not.
    """
    target = connection().vocabulary(name)
    return confirmed(lambda confirm: target.load(*files, confirm=confirm, **options), yes)


@vocab.command("list")
@prints_result
def list_() -> Record:
    """List the vocabularies."""
    return connection().vocabularies()


@vocab.command()
@click.argument("name")
@click.argument("concept", required=False)
@_shown_in
@prints_result
def show(name: str, concept: str | None, lang: str | None) -> Record:
    """Show a vocabulary's statistics, or one concept by its URI, label or notation."""
    target = connection().vocabulary(name)
    return target.summary() if concept is None else target.show(concept, lang=lang)


@vocab.command()
@click.argument("name")
@click.argument("text")
@_shown_in
@k_option
@click.option("--deprecated", is_flag=True, help="Find deprecated concepts too.")
@prints_result
def find(name: str, text: str, **options: Any) -> Record:
    """Find concepts by a label or its start, in any language, ignoring accents and typos."""
    return connection().vocabulary(name).find(text, **options)


@vocab.command()
@click.argument("name")
@click.argument("concept", required=False)
@click.option(
    "--depth", type=click.IntRange(min=1), default=2, show_default=True, help="Number of levels."
)
@_shown_in
@prints_result
def tree(name: str, concept: str | None, **options: Any) -> Record:
    """Show the hierarchy from its top, or under a concept."""
    return connection().vocabulary(name).tree(concept, **options)


@vocab.command()
@click.argument("name")
@click.argument("a")
@click.argument("b")
@_shown_in
@prints_result
def similarity(name: str, a: str, b: str, lang: str | None) -> Record:
    """Measure how close two concepts are in the hierarchy."""
    return connection().vocabulary(name).similarity(a, b, lang=lang)


@vocab.command()
@click.argument("sources", nargs=-1, required=True, metavar="FILE...|NAME")
@_reading
@_output
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(sources: tuple[str, ...], as_json: bool, output: str | None, **options: Any) -> None:
    """Find faults in files or in a loaded vocabulary. Exits with 1 if there are errors."""
    if len(sources) == 1 and not _is_file(sources[0]):
        report = connection().vocabulary(sources[0]).check(lang=options["lang"], output=output)
    else:
        from kosgraph.service.api.vocabulary_files import check_vocabulary

        report = check_vocabulary(*sources, output=output, **options)
    emit(report, as_json=as_json)
    if report.errors:
        click.get_current_context().exit(1)


@vocab.command()
@click.argument("old")
@click.argument("new")
@_reading
@_output
@prints_result
def diff(old: str, new: str, **options: Any) -> Record:
    """List the changes between two versions, each a file or a loaded vocabulary."""
    from kosgraph.service.api.vocabulary_files import diff_vocabularies

    before, after = (one if _is_file(one) else connection().vocabulary(one) for one in (old, new))
    return diff_vocabularies(before, after, **options)


@vocab.command()
@click.argument("name")
@click.option(
    "-o", "--output", required=True, metavar="FILE", help="A .ttl, .rdf, .nt, .jsonld or .csv file."
)
@prints_result
def export(name: str, output: str) -> Record:
    """Write a vocabulary to a file, with the edits made in Cypher."""
    return connection().vocabulary(name).export(output)


@vocab.command()
@click.argument("name")
@click.argument("labels", nargs=-1)
@click.option("--lang", help="Only the labels in this language.")
@click.option("--concept", help="Only the labels of this concept.")
@click.option("--form", multiple=True, metavar="WORDS", help="Only this word form of the labels.")
@click.option("--undo", is_flag=True, help="Remove these exclusions.")
@click.option("--file", metavar="FILE", help="Read exclusions from a table, as written by -o.")
@_output
@encoding_option
@prints_result
def exclude(name: str, labels: tuple[str, ...], **options: Any) -> Record:
    """Exclude labels from matching text, and list all exclusions."""
    return connection().vocabulary(name).exclude(*labels, **options)


@vocab.command()
@click.argument("name")
@yes_option
@prints_result
def drop(name: str, yes: bool) -> Record:
    """Delete a vocabulary."""
    target = connection().vocabulary(name)
    return confirmed(lambda confirm: target.drop(confirm=confirm), yes)
