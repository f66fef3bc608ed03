"""Show the store's totals, or how one memory is used."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.checkpoints import size
from memctl.cli.command import command
from memctl.cli.output import Line
from memctl.cli.render import short_id, shortened
from memctl.model.phrases import counted, local_time

if TYPE_CHECKING:
    from memctl.api.usage import MemoryStats, Stats


@command("memctl stats", "memctl stats 3fa9")
@click.argument("memory_id", metavar="[ID]", required=False)
def stats(app: App, memory_id: str | None) -> None:
    """Show what the store holds and how it is used, or the recalls of and feedback on the memory ID."""
    if memory_id is None:
        totals = app.store.usage.stats()
        app.show(totals, _store_lines(totals))
    else:
        use = app.store.usage.of(memory_id)
        app.show(use, _memory_lines(use, app.caller.now()))


def _row(label: str, *parts: str) -> Line:
    return [(f"{label:<10}", "dim"), ", ".join(parts)]


def _store_lines(stats: Stats) -> Iterator[Line]:
    store = stats.store
    assert store, "the command line is never a tenant"
    yield _row("Reading", *stats.reading)
    yield _row("Memories", f"{stats.memories:,} current", f"{stats.outdated:,} superseded or expired")
    if stats.kinds:
        yield _row("Kinds", *(f"{count:,} {kind}" for kind, count in stats.kinds.items()))
    yield _row("Graph", counted(stats.entities, "entity"), counted(stats.edges, "edge"))
    yield _row("Pages", f"{stats.pages:,}")
    yield _row("Recalls", f"{stats.recalls:,}", f"{counted(stats.never_recalled, 'memory')} never recalled")
    yield _row("Window", counted(stats.window_tokens, "token"))
    yield _row("Feedback", f"{stats.up:,} up", f"{stats.down:,} down")
    yield _row(
        "Store",
        counted(store.heads, "head"),
        counted(store.versions, "version"),
        counted(store.revisions, "revision"),
        f"{store.bytes / 1e6:,.1f} MB",
    )
    if (held := store.checkpoints).count:
        yield _row(
            "Files",
            f"{size(held.logical)} in {counted(held.count, 'checkpoint')}",
            f"{size(held.stored)} stored",
        )
    if stats.most_recalled:
        yield from ("", ("Most recalled", "bold"))
    for use in stats.most_recalled:
        yield [f"{use.recalls:>8,}  ", short_id(use.id), "  ", shortened(use.text, 80)]


def _memory_lines(use: MemoryStats, now: datetime) -> Iterator[Line]:
    yield [short_id(use.id), "  ", shortened(use.text)]
    last = [f"last at {local_time(use.last_recalled, now)}"] if use.last_recalled else []
    yield _row("Recalls", f"{use.recalls:,}", *last)
    if use.entities:
        yield _row("Entities", *use.entities)
    yield _row("Feedback", f"{use.up:,} up", f"{use.down:,} down")
    for each in use.feedback:
        reason = f": {each.reason}" if each.reason else ""
        yield f"  {each.verdict:<8}{local_time(each.time, now)}  {each.author}{reason}"
