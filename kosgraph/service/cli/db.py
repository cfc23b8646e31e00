"""`kosgraph db`."""

import click

import kosgraph
from kosgraph.records import Record
from kosgraph.service.cli.common import confirmed, prints_result, yes_option


@click.group()
def db() -> None:
    """Start, stop, back up and restore the private Neo4j."""


@db.command()
@prints_result
def start() -> Record:
    """Start the server and keep it up until `db stop`.

    Any other command starts it too, but then it stops after 15 idle minutes.
    """
    return kosgraph.Database().start()


@db.command()
@prints_result
def stop() -> Record:
    """Stop the server."""
    return kosgraph.Database().stop()


@db.command()
@prints_result
def status() -> Record:
    """Say whether the server runs, without starting it."""
    return kosgraph.Database().status()


@db.command()
@prints_result
def url() -> Record:
    """Print the address, user and password for another Neo4j client."""
    return kosgraph.Database().url()


@db.command()
@click.argument("file")
@prints_result
def backup(file: str) -> Record:
    """Write the whole graph to one file. The server stops meanwhile."""
    return kosgraph.Database().backup(file)


@db.command()
@click.argument("file")
@yes_option
@prints_result
def restore(file: str, yes: bool) -> Record:
    """Replace the whole graph with a backup's."""
    return confirmed(lambda confirm: kosgraph.Database().restore(file, confirm=confirm), yes)
