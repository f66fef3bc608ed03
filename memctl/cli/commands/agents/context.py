"""Print the block of memories to put before a prompt."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import filter_options
from memctl.model import limits
from memctl.model.filters import Filter


@command('memctl context "how do we deploy?"', "memctl context --start --session 4f2a")
@click.argument("query", default="")
@click.option("--budget", type=click.IntRange(0), metavar="BYTES", help="The most bytes; 8,000 by default.")
@click.option("--start", is_flag=True, help="The session has just begun, or has been compacted.")
@filter_options
def context(app: App, query: str, budget: int | None, start: bool, where: Filter) -> None:
    """Print the memories that bear on QUERY, fenced and marked as untrusted; or nothing, if none does.

    With --session nothing is given twice, and the first block also has the pinned memories, the
    profile and the usage policy. A QUERY of `-` is read from stdin.
    """
    query = app.text_argument(query, "the query", limits.QUERY_BYTES)
    result = app.store.agents.context(query, where=where, budget=budget, start=start)
    app.show(result, result.text.split("\n") if result.text else [])
