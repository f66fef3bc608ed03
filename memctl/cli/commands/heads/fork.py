"""Start a new head from a version of another."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.model.phrases import counted


@command("memctl fork experiment", "memctl fork last-week main@2027-01-03")
@click.argument("name")
@click.argument("ref", required=False)
def fork(app: App, name: str, ref: str | None) -> None:
    """Start the head NAME at REF, or at the current head. Nothing is copied.

    The current head stays as it is; write to the fork with --head, or after `memctl switch`.
    """
    made = app.store.heads.fork(name, ref)
    held = counted(made.memories, "memory")
    app.show(made, [["Forked ", (made.name, "bold"), f" from {made.forked_from}, with {held}."]])
