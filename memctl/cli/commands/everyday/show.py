"""Show one memory in full."""

from collections.abc import Iterator

import click
import msgspec

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import at_option
from memctl.cli.output import Line
from memctl.cli.render import item_line
from memctl.cli.turns import turn_lines
from memctl.model.encoding import json_line
from memctl.model.items import Memory


@command("memctl show 3fa9", "memctl show standup --at main@v4", "memctl show 3fa9 --evidence")
@click.argument("memory_id", metavar="ID")
@at_option
@click.option("--evidence", is_flag=True, help="Also show the turns that it cites.")
@click.option("--parents", is_flag=True, help="Also show its parent, that one's parent, and so on.")
def show(app: App, memory_id: str, at: str | None, evidence: bool, parents: bool) -> None:
    """Show the memory ID: its id, a unique prefix of that, or its external id."""
    memory = app.store.memories.show(memory_id, at=at)
    result, lines = msgspec.structs.asdict(memory), list(_lines(memory))
    if parents:
        result["parents"] = chain = app.store.memories.parents(memory.id, at=at)
        lines += ["", ("Parents:" if chain else "It has no parent here.", "bold"), *map(item_line, chain)]
    if evidence:
        result["evidence"] = turns = app.store.sessions.evidence(memory)
        lines += [
            "",
            ("Evidence:" if turns else "It cites no turn of this store.", "bold"),
            *turn_lines(turns),
        ]
    app.show(result, lines)


def _lines(memory: Memory) -> Iterator[Line]:
    for name, value in msgspec.to_builtins(memory).items():
        if name != "text" and value is not False and value not in (None, (), {}):
            shown = ", ".join(value) if isinstance(value, tuple) else value
            yield [(f"{name:<13}", "dim"), shown if isinstance(shown, str) else json_line(shown).decode()]
    yield ""
    yield from (f"    {line}" for line in memory.text.split("\n"))
