"""List the operations that moved heads, tags and mounts."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.output import Line
from memctl.model.phrases import local_time

if TYPE_CHECKING:
    from memctl.api.operations import OperationEntry


@group("memctl op log")
def op(app: App) -> None:
    """The store-wide log of operations, each of which `memctl undo` can invert."""


@op.subcommand("memctl op log -n 10")
@click.option("-n", "--limit", type=click.IntRange(0, 2**31), help="At most this many.")
def log(app: App, limit: int | None) -> None:
    """List the operations, newest first."""
    entries, now = app.store.operations.log(limit=limit), app.caller.now()
    width = len(str(entries[0].id)) if entries else 0
    app.show({"operations": entries}, (_line(entry, width, now) for entry in entries))


def _line(entry: OperationEntry, width: int, now: datetime) -> Line:
    return [
        (f"{entry.id:{width}}", "yellow"),
        f"  {local_time(entry.time, now)}  {entry.author} via {entry.via}  ",
        (f"{entry.kind} {entry.undoes}" if entry.undoes else entry.kind, "bold"),
        f": {', '.join(entry.changes)}" if entry.changes else "",
        (f"  (undone by {entry.undone_by})" if entry.undone_by else "", "dim"),
    ]
