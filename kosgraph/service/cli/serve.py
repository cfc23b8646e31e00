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
    help="The port to listen on. 0 selects a free port.",
)
def serve(host: str, port: int) -> None:
    """Serve the explorer, the JSON API, Annif's API and reconciliation.

    The service is read-only unless KOSGRAPH_TOKEN is set. On any address other than loopback,
    reading also needs a token: KOSGRAPH_TOKEN or KOSGRAPH_READ_TOKEN.
    """
    from kosgraph.service.http.access import Access
    from kosgraph.service.http.app import listen, run

    variables = "KOSGRAPH_TOKEN", "KOSGRAPH_READ_TOKEN"
    access = Access(host, *(os.environ.get(name, "").strip() for name in variables))
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        run(connection(), access, listener)
