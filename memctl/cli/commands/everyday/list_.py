"""List memories, newest first."""

import click
from msgspec.structs import replace

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import at_option, filter_options
from memctl.cli.render import item_line
from memctl.model.filters import Filter


@command("memctl list --tag ops --limit 20", "memctl list --grep postgres --at main@yesterday")
@click.option("-n", "--limit", type=click.IntRange(min=0), help="At most this many.")
@click.option("--grep", metavar="TEXT", help="Only those that hold this text, in any letter case.")
@click.option("--all", "outdated", is_flag=True, help="Superseded and expired ones too.")
@click.option("--forgotten", is_flag=True, help="Those that were once held and are no longer.")
@at_option
@filter_options
def list_(
    app: App,
    limit: int | None,
    grep: str | None,
    outdated: bool,
    forgotten: bool,
    at: str | None,
    where: Filter,
) -> None:
    """List the current memories of the mounted heads, newest first."""
    memories = app.store.memories.list(
        replace(where, outdated=outdated), at=at, limit=limit, grep=grep, forgotten=forgotten
    )
    app.show({"memories": memories}, map(item_line, memories))
