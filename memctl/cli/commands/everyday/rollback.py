"""Take back the last change, or return to a version."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import write_options
from memctl.cli.render import outcome_lines
from memctl.model.versions import Write


@command(
    "memctl rollback",
    "memctl rollback main@v4 --dry-run",
    "memctl rollback main@yesterday",
    "memctl rollback v4 --only 3fa9",
)
@click.argument("ref", required=False)
@click.option("--only", metavar="ID", multiple=True, help="Only this memory goes back. Can be repeated.")
@write_options
def rollback(app: App, ref: str | None, only: tuple[str, ...], write: Write) -> None:
    """Return the head to REF, as a new version. Nothing is lost.

    With no REF it steps back over the last change, and over the one before when repeated. With --only
    and no REF, it takes back the last change to that memory, which brings a forgotten one back.
    """
    outcome = app.store.history.rollback(ref, only=only, write=write)
    app.show(outcome, outcome_lines(outcome))
