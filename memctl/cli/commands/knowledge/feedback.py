"""Say that a memory helped or misled."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.render import short_id
from memctl.model.usage import Verdict


@command("memctl feedback 3fa9 up", 'memctl feedback 3fa9 down --reason "about the old cluster"')
@click.argument("memory_id", metavar="ID")
@click.argument("verdict", type=click.Choice(["up", "down"], case_sensitive=False))
@click.option("-m", "--reason", help="Why; `memctl stats ID` shows it.")
def feedback(app: App, memory_id: str, verdict: Verdict, reason: str | None) -> None:
    """Say that the memory ID helped (up) or misled (down).

    Feedback settles near-ties in recall. It makes no version and is in no export.
    """
    result = app.store.usage.feedback(memory_id, verdict, reason=reason)
    app.show(result, [[short_id(result.id), f"  {result.up:,} up, {result.down:,} down"]])
