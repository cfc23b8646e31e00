"""`kosgraph angles`."""

from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import connection, k_option, prints_result


@click.command()
@click.argument("text", required=False)
@click.option("--vocab", required=True, metavar="NAME", help="The vocabulary of the concepts.")
@click.option("--space", required=True, metavar="NAME", help="The space to measure in.")
@click.option(
    "--concept",
    "concepts",
    multiple=True,
    metavar="CONCEPT",
    help="A label or URI to measure to. Default: the closest.",
)
@k_option
@click.option("--lang", help="The language of the labels shown.")
@click.option("--corpus", metavar="NAME", help="The corpus for --id or --csv.")
@click.option("--id", metavar="ID", help="A stored document, in place of TEXT.")
@click.option("--csv", metavar="FILE", help="Write the matrix of all documents by concepts.")
@prints_result
def angles(
    text: str | None,
    space: str,
    k: int,
    corpus: str | None,
    id: str | None,
    csv: str | None,
    **options: Any,
) -> Record:
    """Measure a word's, a text's or a document's angles to concepts, in degrees."""
    match text, corpus, id, csv:
        case str(), None, None, None:
            return connection().space(space).angles(text, k=k, **options)
        case None, str(), str(), None:
            return connection().space(space).document_angles(corpus, id, k=k, **options)
        case None, str(), None, str():
            return connection().space(space).export_angles(corpus, csv, **options)
    raise click.UsageError("Give either TEXT, or --corpus with one of --id and --csv.")
