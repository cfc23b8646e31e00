"""`kosgraph demo`."""

import click

from kosgraph.records import Record
from kosgraph.service.cli.common import connection, prints_result


@click.command()
@prints_result
def demo() -> Record:
    """Load a small vocabulary and corpus, and show what kosgraph does."""
    from kosgraph.service.demo.tour import tour

    return tour(connection())
