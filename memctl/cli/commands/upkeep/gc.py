"""Drop history that is older than a period."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import dry_run_option, yes_option
from memctl.cli.output import Line
from memctl.model.phrases import counted
from memctl.model.times import parse_period

if TYPE_CHECKING:
    from memctl.upkeep.gc import Collected


@command("memctl gc --older-than 90d --dry-run", "memctl gc --older-than 1y --yes")
@click.option("--older-than", metavar="PERIOD", required=True, help="Such as 90d, 12w or 1y.")
@click.option(
    "--grace", metavar="PERIOD", help="Whatever was done this recently can still be undone; 7d by default."
)
@dry_run_option
@yes_option
def gc(app: App, older_than: str, grace: str | None, dry_run: bool, yes: bool) -> None:
    """Drop old versions of every head, and the revisions that only they held. It cannot be undone.

    What a head holds now stays, and so does every version that a tag, mount or checkpoint holds.
    """
    periods = [parse_period(each) for each in (older_than, grace) if each is not None]
    if not (yes or dry_run):
        plan = app.store.upkeep.gc(*periods, dry_run=True)
        if plan.versions or plan.revisions:
            app.confirm(f"Drop {counted(plan.versions, 'version')} for good?", _lines(plan))
    result = app.store.upkeep.gc(*periods, dry_run=dry_run)
    app.show(result, _lines(result))


def _lines(result: Collected) -> Iterator[Line]:
    verb = "Would drop" if result.dry_run else "Dropped"
    yield f"{verb} {counted(result.versions, 'version')} and {counted(result.revisions, 'revision')}."
    if result.held:
        yield f"Kept for tags, mounts, checkpoints and merges: {counted(result.held, 'version')}."
    if result.in_grace:
        yield f"Kept for the grace period (see --grace): {counted(result.in_grace, 'version')}."
