"""Show one memory in full."""

from collections.abc import Iterator

import click
import msgspec

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import at_option
from memctl.cli.output import Line
from memctl.model.encoding import json_line
from memctl.model.items import Memory


@command("memctl show 3fa9", "memctl show standup --at main@v4")
@click.argument("memory_id", metavar="ID")
@at_option
def show(app: App, memory_id: str, at: str | None) -> None:
    """Show the memory ID: its id, a unique prefix of that, or its external id."""
    memory = app.store.memories.show(memory_id, at=at)
    app.show(memory, _lines(memory))


def _lines(memory: Memory) -> Iterator[Line]:
    for name, value in msgspec.to_builtins(memory).items():
        if name != "text" and value is not False and value not in (None, (), {}):
            shown = ", ".join(value) if isinstance(value, tuple) else value
            yield [(f"{name:<13}", "dim"), shown if isinstance(shown, str) else json_line(shown).decode()]
    yield ""
    yield from (f"    {line}" for line in memory.text.split("\n"))
