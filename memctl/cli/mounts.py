"""The options and output that the mount commands and `status` share."""

from collections.abc import Iterator

import click

from memctl.cli.output import Line
from memctl.model.mounts import Selection

scope_option = click.option(
    "--scope",
    type=click.Choice(["session", "project", "user"], case_sensitive=False),
    help="Whose mounts. By default the session's if one is named, else the project's, else the user's.",
)
session_option = click.option("--session", metavar="ID", help="The session whose mounts are meant.")

_STYLES = {"pending": "yellow", "verified": "green", "stale": "red"}


def mount_lines(selection: Selection) -> Iterator[Line]:
    if selection.place is None:
        yield "Nothing is mounted, so recall reads the current head."
        return
    if not selection.mounts:
        yield f"No head is mounted for the {selection.place}, so recall finds nothing."
        return
    yield f"Mounted for the {selection.place}:"
    width = max(len(mount.version) for mount in selection.mounts)
    for mount in selection.mounts:
        yield [
            (f"  {mount.version:<{width}}", "bold"),
            "  pinned  " if mount.pinned else "  live    ",
            (mount.state, _STYLES[mount.state]),
            f": {mount.reason}" if mount.reason else "",
        ]


def selection_lines(selection: Selection) -> Iterator[Line]:
    yield ["Writing to ", (selection.head, "bold")] if selection.head else "The current head was deleted."
    yield from mount_lines(selection)
