"""Make one version's changes in the current head."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.options import write_options
from memctl.cli.render import outcome_lines
from memctl.model.conflicts import Settlement
from memctl.model.versions import Write


@command("memctl cherry-pick experiment@v7")
@click.argument("ref")
@settle_options
@write_options
def cherry_pick(app: App, ref: str, settle: Settlement, write: Write) -> None:
    """Make the changes of the one version REF in the current head."""
    outcome = app.store.merges.cherry_pick(ref, settle=settle, write=write)
    app.show(outcome, outcome_lines(outcome))
