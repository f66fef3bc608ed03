"""Take back your last operation, or any other."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.cli.render import outcome_lines
from memctl.model.conflicts import Settlement
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.operations import Undone


@command("memctl undo", "memctl undo 41 --dry-run")
@click.argument("number", metavar="[OP]", type=int, required=False)
@settle_options
@write_options
def undo(app: App, number: int | None, settle: Settlement, write: Write) -> None:
    """Invert the operation OP of `memctl op log`, and keep what came later. An undo can be undone too.

    With no OP it takes your own last operation, never a background job's or another person's, and
    the one before when repeated.
    """
    result = app.store.operations.undo(number, settle=settle, write=write)
    app.show(result, _lines(result))


def _lines(result: Undone) -> Iterator[Line]:
    undone = result.undone
    verb = "Would undo" if result.dry_run else "Undid"
    yield f"{verb} operation {undone.id}, {undone.kind}: {', '.join(undone.changes) or 'no change'}"
    for outcome in (result, *result.others):
        if not outcome.is_empty():
            yield from outcome_lines(outcome)
