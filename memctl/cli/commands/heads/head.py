"""List, make, rename and delete heads."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.options import yes_option
from memctl.cli.output import Line
from memctl.model.phrases import counted, local_time

if TYPE_CHECKING:
    from memctl.api.heads import HeadSummary


@group("memctl head list", "memctl head new work")
def head(app: App) -> None:
    """List, make, rename and delete heads: named, versioned collections of memories."""


@head.subcommand("memctl head list")
def list_(app: App) -> None:
    """List the heads. A star marks the current one."""
    found = app.store.heads.list()
    app.show({"heads": found}, _head_lines(app, found))


@head.subcommand("memctl head new work")
@click.argument("name")
def new(app: App, name: str) -> None:
    """Make the empty head NAME. `memctl fork` makes one that starts from another."""
    made = app.store.heads.new(name)
    app.show(made, [["Made the empty head ", (made.name, "bold"), "."]])


@head.subcommand("memctl head rename work acme")
@click.argument("name")
@click.argument("new_name")
def rename(app: App, name: str, new_name: str) -> None:
    """Rename the head NAME. Its history, tags and mounts go with it."""
    renamed = app.store.heads.rename(name, new_name)
    app.show(renamed, [[f"Renamed {name} to ", (renamed.name, "bold"), "."]])


@head.subcommand("memctl head delete experiment")
@click.argument("name")
@yes_option
def delete(app: App, name: str, yes: bool) -> None:
    """Delete the head NAME. `memctl undo` brings it back, so it asks only on a terminal."""
    if app.terminal.interactive and not yes:
        app.confirm(f"Delete the head {name!r}?")
    gone = app.store.heads.delete(name)
    held = counted(gone.memories, "memory")
    app.show(gone, [f"Deleted {gone.name}, which held {held}. `memctl undo` brings it back."])


def _head_lines(app: App, found: list[HeadSummary]) -> Iterator[Line]:
    width, now = max(len(each.version) for each in found), app.caller.now()
    for each in found:
        yield [
            "* " if each.current else "  ",
            (each.version.ljust(width), "bold green" if each.current else "bold"),
            f"  {local_time(each.time, now)}  {counted(each.memories, 'memory')}",
            (f"  forked from {each.forked_from}" if each.forked_from else "", "dim"),
        ]
