"""What all commands share: their options, the connection, confirmation and printing."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from kosgraph.errors import ConfirmationError
from kosgraph.queries.metadata.conditions import CONDITION
from kosgraph.records import Record

if TYPE_CHECKING:
    from kosgraph.service.api.connection import Connection

T = TypeVar("T")

corpus_option = click.option("--corpus", required=True, metavar="NAME", help="The corpus to ask.")
k_option = click.option(
    "-k", type=click.IntRange(min=1), default=10, show_default=True, help="How many results."
)
yes_option = click.option("--yes", is_flag=True, help="Do not ask before data is lost.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, if it is not UTF-8 or UTF-16."
)
csv_option = click.option("--csv", metavar="FILE", help="Write it to a CSV file.")
plot_option = click.option("--plot", metavar="FILE", help="Draw it into a PNG or SVG file.")


def _conditions(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    for text in given:
        if not CONDITION.fullmatch(text):
            raise click.BadParameter(f"{text!r} is not like FIELD=VALUE. Put < and > in quotes.")
    return list(given)


where_option = click.option(
    "--where",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=_conditions,
    help="Only documents with this metadata; also !=, >, >=, < and <=. Repeat = to allow several.",
)


def connection() -> Connection:
    """A connection that lasts as long as the command."""
    from kosgraph.service.api.connection import connect

    return click.get_current_context().with_resource(connect())


def prints_result(command: Callable[..., Record | None]) -> Callable[..., None]:
    """Print the record that a command returns, and give the command its `--json` option."""

    @functools.wraps(command)
    def printing(*args: Any, as_json: bool, **kwargs: Any) -> None:
        if (result := command(*args, **kwargs)) is not None:
            emit(result, as_json=as_json)

    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(printing)


def emit(result: Record, *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(result.to_json(), ensure_ascii=False, allow_nan=False))
    else:
        from kosgraph.display import show

        show(result.blocks())


def saved(result: Any, csv: str | None = None, plot: str | None = None) -> Record:
    """Write the files that `--csv` and `--plot` asked for, and return the result."""
    if csv:
        result.to_csv(csv)
    if plot:
        result.plot(plot)
    return cast("Record", result)


def confirmed(operation: Callable[[bool], T], yes: bool) -> T:
    """Run an operation that takes `confirm`, and ask the user if it would lose data."""
    try:
        return operation(yes)
    except ConfirmationError as loss:
        if not sys.stdin.isatty():
            raise ConfirmationError(f"{loss} Add --yes to go ahead.") from None
        from kosgraph.display import printable

        click.confirm(f"{printable(str(loss))} Go ahead?", abort=True, err=True)
        return operation(True)
