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
    help="The label or URI of a concept. Default: the closest concepts.",
)
@k_option
@click.option("--lang", help="The language of the labels shown.")
@click.option("--corpus", metavar="NAME", help="The corpus for --id or --csv.")
@click.option("--id", metavar="ID", help="A stored document, instead of TEXT.")
@click.option("--csv", metavar="FILE", help="Write the angles of all documents as a table.")
@prints_result
def angles(text: str | None, space: str, k: int, **options: Any) -> Record:
    """Measure the angles between a word, text or document and concepts, in degrees."""
    corpus, id_, csv = map(options.pop, ("corpus", "id", "csv"))
    match text, corpus, id_, csv:
        case str(), None, None, None:
            return connection().space(space).angles(text, k=k, **options)
        case None, str(), str(), None:
            return connection().space(space).document_angles(corpus, id_, k=k, **options)
        case None, str(), None, str():
            return connection().space(space).export_angles(corpus, csv, **options)
    raise click.UsageError("Give either TEXT, or --corpus with one of --id and --csv.")
