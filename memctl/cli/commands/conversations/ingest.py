"""Record conversations from transcripts and exports."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.model.items import Scope
from memctl.model.phrases import counted
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.transcripts import Ingested


@command(
    "memctl ingest ~/.claude/projects",
    "memctl ingest chatgpt-export.zip --head chats --dry-run",
    "memctl ingest ~/.codex/sessions --no-memories",
)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--no-memories", is_flag=True, help="Only record the sessions, for `intake` to distil.")
@click.option("--user", help="Whose conversations they are.")
@click.option("--agent", help="Which agent's conversations they are.")
@click.option("--tag", "tags", multiple=True, help="Tag the memories. Can be repeated.")
@click.option(
    "--scope",
    type=click.Choice(["global", "session"]),
    default="global",
    help="With `session`, only its session recalls a memory.",
)
@write_options
def ingest(
    app: App,
    paths: tuple[str, ...],
    no_memories: bool,
    user: str | None,
    agent: str | None,
    tags: tuple[str, ...],
    scope: Scope,
    write: Write,
) -> None:
    """Record the sessions in files, folders and zips, and store each turn that says something as a memory.

    It reads Claude Code and Codex transcripts, ChatGPT and Claude exports, and role/content JSON.
    Tool calls, system text and reasoning are left out, and credentials are redacted. Running it
    again adds only the new turns, and a forgotten one stays forgotten.
    """
    result = app.store.transcripts.ingest(
        paths, capture=not no_memories, user=user, agent=agent, tags=tags, scope=scope, write=write
    )
    app.show(result, _lines(result))
    app.hand_over_intake()


def _lines(result: Ingested) -> Iterator[Line]:
    roles = f" ({result.user_turns:,} user, {result.assistant_turns:,} assistant)" if result.turns else ""
    yield f"{counted(result.sessions, 'session')}, {counted(result.turns, 'new turn')}{roles}"
    skipped = f", {result.skipped:,} left out as forgotten or erased" if result.skipped else ""
    yield f"{counted(result.created, 'memory')} created{skipped}"
    if result.unknown:
        types = ", ".join(f"{name} ({count:,})" for name, count in list(result.unknown.items())[:8])
        yield f"Records of unknown types: {types}", "dim"
    if result.dry_run:
        yield f"Dry run: {result.version} is unchanged."
    else:
        yield ["Now at " if result.created else "Still at ", (result.version, "bold")]
