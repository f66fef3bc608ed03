"""List a head's versions."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.render import local_time


@command("memctl log", "memctl log work@v40 -n 5")
@click.argument("ref", required=False)
@click.option("-n", "--limit", type=click.IntRange(min=0), help="At most this many.")
def log(app: App, ref: str | None, limit: int | None) -> None:
    """List the versions up to REF, newest first."""
    entries = app.store.history.log(ref, limit=limit)
    now = app.caller.now()
    app.show(
        {"versions": entries},
        (
            [
                (each.version, "bold"),
                (f"  {each.id[:8]}", "yellow"),
                f"  {local_time(each.time, now)}  {each.message}",
            ]
            for each in entries
        ),
    )
