"""`kosgraph eval`. Each subcommand is defined beside the command that it evaluates."""

import click

from kosgraph.service.cli.audit import eval_links
from kosgraph.service.cli.axis import eval_axis
from kosgraph.service.cli.search import eval_search
from kosgraph.service.cli.sets import eval_wordsim
from kosgraph.service.cli.suggest import eval_subjects


@click.group(commands=[eval_search, eval_subjects, eval_axis, eval_wordsim, eval_links])
def eval() -> None:
    """Evaluate results against known correct answers."""
