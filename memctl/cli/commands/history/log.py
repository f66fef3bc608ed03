"""List a head's versions, or draw all heads' forks and merges."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import Time
from memctl.cli.output import Line, Piece
from memctl.cli.version_graph import drawn
from memctl.model.log import LogEntry, LogFilter
from memctl.model.phrases import local_time


@command(
    "memctl log", "memctl log work@v40 -n 5", "memctl log --since yesterday --via sleep", "memctl log --graph"
)
@click.argument("ref", required=False)
@click.option("-n", "--limit", type=click.IntRange(0, 2**31), help="At most this many.")
@click.option("--graph", is_flag=True, help="Draw forks and merges: of every head, or those leading to REF.")
@click.option("--since", type=Time(), help="Only those made at or after this time.")
@click.option("--until", type=Time(end_of_day=True), help="Only those made up to this time.")
@click.option("--author", help="Only this author's.")
@click.option("--via", help="Only those made through this: cli, python, sleep, intake and so on.")
@click.option("--action", help="Only those made by this: remember, forget, merge and so on.")
@click.option("--grep", metavar="TEXT", help="Only those whose message holds this text.")
@click.option("--memory", metavar="ID", help="Only those that added, changed or removed this memory.")
def log(app: App, ref: str | None, limit: int | None, graph: bool, **where: Any) -> None:
    """List the versions up to REF, newest first, and mark those that are tagged or mounted."""
    history, now = app.store.history, app.caller.now()
    entries = (history.graph if graph else history.log)(ref, where=LogFilter(**where), limit=limit)
    lines: Iterator[Line]
    if graph:
        lines = ([row, " ", *_pieces(entry, now)] if entry else [row] for row, entry in drawn(entries))
    else:
        lines = (_pieces(entry, now) for entry in entries)
    app.show({"versions": entries}, lines)


def _pieces(entry: LogEntry, now: datetime) -> list[Piece]:
    own_head = entry.version.rpartition("@")[0]
    marks = [
        *(f"head: {name}" for name in entry.heads if name != own_head),
        *(f"tag: {name}" for name in entry.tags),
        *(["mounted"] if entry.mounted else []),
    ]
    counts = {"+": entry.added, "~": entry.changed, "-": entry.removed}
    return [
        (entry.version, "bold"),
        (f"  {entry.id[:8]}", "yellow"),
        f"  {local_time(entry.time, now)}  ",
        (entry.author + (f" via {entry.via}" if entry.via != "cli" else ""), "dim"),
        f"  {entry.message}",
        ("".join(f" {sign}{count:,}" for sign, count in counts.items() if count), "dim"),
        (f"  ({', '.join(marks)})" if marks else "", "cyan"),
    ]
