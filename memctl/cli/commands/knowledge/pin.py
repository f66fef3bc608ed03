"""Keep memories safe from clean-ups."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import write_options
from memctl.cli.render import outcome_lines
from memctl.model.versions import Write


@command("memctl pin 3fa9 77c0")
@click.argument("memory_ids", metavar="ID...", nargs=-1, required=True)
@write_options
def pin(app: App, memory_ids: tuple[str, ...], write: Write) -> None:
    """Pin memories, so that clean-ups leave them alone. `forget` still takes them out."""
    outcome = app.store.memories.pin(memory_ids, write=write)
    app.show(outcome, outcome_lines(outcome))
