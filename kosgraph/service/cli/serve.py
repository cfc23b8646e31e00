"""`kosgraph serve`."""

import os
from contextlib import suppress

import click

from kosgraph.service.cli.common import connection


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free one.",
)
def serve(host: str, port: int) -> None:
    """Serve the explorer, the JSON API, Annif's API and reconciliation.

    It is read-only unless KOSGRAPH_TOKEN is set. On any address but loopback, reading needs that
    token too, or KOSGRAPH_READ_TOKEN.
    """
    from kosgraph.service.http.access import Access
    from kosgraph.service.http.app import listen, run

    tokens = (
        os.environ.get(name, "").strip() for name in ("KOSGRAPH_TOKEN", "KOSGRAPH_READ_TOKEN")
    )
    access = Access(host, *tokens)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        run(connection(), access, listener)
