"""`kosgraph vocab audit` and `eval links`."""

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import connection, corpus_option, prints_result


@click.command()
@click.argument("name")
@corpus_option
@click.option("-k", default=20, show_default=True, help="How many findings of each kind.")
@click.option("--lang", help="The language of the labels. Default: the corpus's main language.")
@click.option("--proposals", metavar="FILE", help="Save the proposals as SKOS, in Turtle.")
@prints_result
def audit(name: str, corpus: str, k: int, lang: str | None, proposals: str | None) -> Record:
    """Report how well a vocabulary fits a corpus, and propose concepts and links."""
    report = connection().corpus(corpus).audit(name, k, lang=lang)
    if proposals:
        report.to_skos(proposals)
    return report


@click.command("links")
@click.argument("name")
@corpus_option
@click.option("--seed", default=0, show_default=True, help="The same seed hides the same links.")
@prints_result
def eval_links(name: str, corpus: str, seed: int) -> Record:
    """Hide a tenth of a vocabulary's links, and count how many the audit proposes again."""
    return connection().corpus(corpus).evaluate_links(name, seed=seed)
