"""Show who wrote each revision of a memory."""

from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import at_option
from memctl.cli.output import Line
from memctl.cli.render import shortened
from memctl.model.items import Memory
from memctl.model.phrases import local_time

if TYPE_CHECKING:
    from memctl.history.blame import BlameEntry, Written

_PROVENANCE = ("source", "session", "speaker", "agent", "derived_from", "supersedes", "cites")


@command("memctl blame 3fa9", "memctl blame standup --at main@v4")
@click.argument("memory_id", metavar="ID")
@at_option
def blame(app: App, memory_id: str, at: str | None) -> None:
    """Show each version that changed the memory ID, newest first: who, when, and from what source."""
    result = app.store.memories.blame(memory_id, at=at)
    app.show(result, _lines(result.versions, app.caller.now()))


def _lines(entries: list[BlameEntry], now: datetime) -> Iterator[Line]:
    for entry, earlier in zip_longest(entries, entries[1:]):
        yield [(entry.version, "bold"), f"  {entry.change} {_by(entry, now)}  ", (entry.message, "dim")]
        if entry.origin:
            yield f"    first written in {entry.origin.version} {_by(entry.origin, now)}", "dim"
        if entry.memory:
            yield f"    {shortened(entry.memory.text)}"
            yield from _field_lines(entry.memory, earlier.memory if earlier else None)


def _by(written: Written, now: datetime) -> str:
    return f"by {written.author} ({written.via}), {local_time(written.time, now)}"


def _field_lines(memory: Memory, before: Memory | None) -> Iterator[Line]:
    """Where it came from, and whichever other fields this revision changed."""
    for name in Memory.__struct_fields__:
        value = getattr(memory, name)
        changed = before is not None and value != getattr(before, name)
        if name != "text" and (changed or (value and name in _PROVENANCE)):
            shown = ", ".join(value) if isinstance(value, tuple) else value
            yield f"    {name}: {'none' if shown in (None, '') else shortened(str(shown))}", "dim"
