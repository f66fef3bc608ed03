"""Leave memories to clean-ups again."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import write_options
from memctl.cli.render import outcome_lines
from memctl.model.versions import Write


@command("memctl unpin 3fa9 77c0")
@click.argument("memory_ids", metavar="ID...", nargs=-1, required=True)
@write_options
def unpin(app: App, memory_ids: tuple[str, ...], write: Write) -> None:
    """Take the pin off memories."""
    outcome = app.store.memories.unpin(memory_ids, write=write)
    app.show(outcome, outcome_lines(outcome))
