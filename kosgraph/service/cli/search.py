"""`kosgraph search` and `kosgraph eval search`."""

from typing import Any

import click

from kosgraph.queries.search.signals import SIGNALS
from kosgraph.records import Record
from kosgraph.service.cli.common import (
    connection,
    corpus_option,
    encoding_option,
    k_option,
    prints_result,
    where_option,
)

_PAGING = ("offset", "sort", "facet", "facet_limit", "by_concept")

_lang = click.option("--lang", help="The query's language. Default: detect it.")
_by = click.option("--by", type=click.Choice(SIGNALS), help="Rank by one signal. Default: all.")


@click.command()
@click.argument("text", required=False)
@corpus_option
@_lang
@k_option
@_by
@click.option("--offset", type=click.IntRange(min=0), default=0, help="Skip this many hits.")
@click.option(
    "--doc-lang", multiple=True, metavar="LANG", help="Only documents in these languages."
)
@where_option
@click.option(
    "--concept", multiple=True, metavar="CONCEPT", help="Only documents under this concept."
)
@click.option("--sort", multiple=True, metavar="FIELD[:desc]", help="Order the hits by a field.")
@click.option("--facet", multiple=True, metavar="FIELD", help="Count a field's values in all hits.")
@click.option(
    "--facet-limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most values for each facet. Default: 1000.",
)
@click.option(
    "--by-concept",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Show N typical concepts as facets, with their numbers of hits.",
)
@click.option("--exact", is_flag=True, help="Do not correct typos or guess translations.")
@click.option("--operators", is_flag=True, help='Read "a phrase", +word and -word in the query.')
@click.option("--prefix", is_flag=True, help="Complete the query's last word.")
@click.option(
    "--passages",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Show each hit's N best passages.",
)
@click.option("--like", metavar="ID", help="Find documents similar to this one, instead of TEXT.")
@click.option("--queries", metavar="FILE", help="Read queries from a file, instead of TEXT.")
@click.option("--trec", is_flag=True, help="With --queries: print a TREC run.")
@click.option("--evidence", is_flag=True, help="With --queries --json: include the evidence.")
@encoding_option
@prints_result
def search(
    text: str | None,
    corpus: str,
    lang: str | None,
    like: str | None,
    queries: str | None,
    trec: bool,
    evidence: bool,
    encoding: str | None,
    **options: Any,
) -> Record | None:
    """Find documents in any language, with the evidence for each hit.

    With no TEXT, list the documents that the filters leave.
    """
    paging = {name: value for name in _PAGING if (value := options.pop(name))}
    if [text, like, queries].count(None) < 2:
        raise click.UsageError("Give only one of TEXT, --like ID and --queries FILE.")
    if queries is None and (trec or evidence):
        raise click.UsageError("--trec and --evidence require --queries FILE.")
    if queries is not None and paging:
        raise click.UsageError("--offset, --sort and facets cannot be used with --queries.")
    if like is not None and lang:
        raise click.UsageError(
            "--like uses the document's own language. To filter the hits, use --doc-lang."
        )
    target = connection().corpus(corpus)
    if like is not None:
        return target.similar(like, **paging, **options)
    if queries is None:
        return target.search(text, lang=lang, **paging, **options)
    run = target.search_batch(queries, lang=lang, evidence=evidence, encoding=encoding, **options)
    if not trec:
        return run
    click.echo("".join(f"{line}\n" for line in run.trec()), nl=False)
    return None


@click.command("search")
@corpus_option
@click.option("--queries", required=True, metavar="FILE", help="A file of queries, as in BEIR.")
@click.option("--qrels", required=True, metavar="FILE", help="Judgements in TREC or BEIR format.")
@_lang
@_by
@click.option("--measure", multiple=True, metavar="NAME", help="A measure, such as AP or ERR@10.")
@encoding_option
@prints_result
def eval_search(corpus: str, queries: str, qrels: str, **options: Any) -> Record:
    """Evaluate search against relevance judgements, and compare it with plain BM25."""
    return connection().corpus(corpus).evaluate_search(queries, qrels, **options)
