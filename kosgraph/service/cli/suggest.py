"""`kosgraph suggest` and `kosgraph eval subjects`."""

from pathlib import Path
from typing import Any

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import (
    connection,
    csv_option,
    encoding_option,
    k_option,
    plot_option,
    prints_result,
    saved,
)

_vocab = click.option("--vocab", required=True, metavar="NAME", help="The subject vocabulary.")
_corpus = click.option("--corpus", metavar="NAME", help="A corpus with subjects to learn from.")
_lang = click.option("--lang", help="The language of the text. Default: detect it.")
_threshold = click.option(
    "--threshold", type=float, default=0.0, help="Leave out scores below this, from 0 to 1."
)


@click.command()
@click.argument("text", required=False)
@_vocab
@_corpus
@click.option("--file", metavar="FILE", help="Take the text from this file.")
@click.option("--queries", metavar="FILE", help="Take many texts from this file or folder.")
@_lang
@click.option("--label-lang", metavar="LANG", help="The labels' language. Default: the text's.")
@k_option
@_threshold
@click.option("--under", multiple=True, metavar="CONCEPT", help="Use only this branch.")
@click.option("--exclude", multiple=True, metavar="CONCEPT", help="Leave this branch out.")
@click.option("--evidence/--no-evidence", default=True, help="Show the evidence, which is slower.")
@click.option("--trec", is_flag=True, help="Print a TREC run for --queries.")
@csv_option
@encoding_option
@prints_result
def suggest(
    text: str | None,
    vocab: str,
    corpus: str | None,
    file: str | None,
    queries: str | None,
    trec: bool,
    csv: str | None,
    **options: Any,
) -> Record | None:
    """Suggest subjects for a text, each with its probability and evidence.

    The vocabulary's labels are enough, but the results are much better with a corpus whose
    documents have subjects. No training is needed.
    """
    if [text, file, queries].count(None) != 2:
        raise click.UsageError("Give exactly one of TEXT, --file and --queries.")
    if trec and (queries is None or click.get_current_context().params["as_json"]):
        raise click.UsageError("--trec needs --queries and cannot be used with --json.")
    suggester = connection().suggester(vocab, corpus)
    if queries is None:
        return saved(suggester.suggest(Path(file) if file else text or "", **options), csv)
    options["evidence"] &= not trec
    batch = suggester.suggest_batch(queries, **options)
    saved(batch, csv)
    if not trec:
        return batch
    click.echo("".join(f"{line}\n" for line in batch.trec()), nl=False)
    return None


@click.command("subjects")
@click.argument("test", metavar="[FILE]", required=False)
@_vocab
@_corpus
@click.option(
    "--holdout",
    type=float,
    metavar="SHARE",
    help="Without FILE: the share of the corpus to hold out for testing. Default: 0.1.",
)
@_lang
@_threshold
@plot_option
@encoding_option
@prints_result
def eval_subjects(
    test: str | None, vocab: str, corpus: str | None, plot: str | None, **options: Any
) -> Record:
    """Evaluate suggestions against the subjects in a file, a folder or part of the corpus."""
    return saved(connection().suggester(vocab, corpus).evaluate(test, **options), plot=plot)
