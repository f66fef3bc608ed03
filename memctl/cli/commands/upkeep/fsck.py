"""Check the store against its hashes, or rebuild its indexes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.output import Line
from memctl.model.phrases import counted

if TYPE_CHECKING:
    from memctl.upkeep.fsck import Checked


@command("memctl fsck", "memctl fsck --repair")
@click.option("--repair", is_flag=True, help="Rebuild everything derived; writers wait meanwhile.")
def fsck(app: App, repair: bool) -> None:
    """Check that every object matches its hash, and that every index agrees with the objects.

    Exits with 1 if anything is wrong. A repair changes the store only once its result is verified.
    """
    checked = app.store.upkeep.repair() if repair else app.store.upkeep.fsck()
    app.exit_code = int(not checked.ok)
    app.show(checked, _lines(checked))


def _lines(checked: Checked) -> Iterator[Line]:
    for finding in checked.repaired:
        yield [("repaired: ", "green"), finding.message]
    for finding in checked.findings:
        yield [(f"{finding.kind}: ", "red"), finding.message]
    if checked.checkpoints:
        whole = sum(each.restorable for each in checked.checkpoints)
        yield f"{whole:,} of {counted(len(checked.checkpoints), 'checkpoint')} can be restored."
    if checked.ok:
        revisions, versions = checked.revisions or 0, checked.versions or 0
        yield f"The store is sound: {counted(revisions, 'revision')}, {counted(versions, 'version')}."
    elif any(finding.kind == "object" for finding in checked.findings):
        yield "Objects cannot be rebuilt. Run `memctl restore FILE` with a snapshot."
    elif all(finding.kind == "checkpoint" for finding in checked.findings):
        yield "No memory is lost. Erase the damaged ones with `memctl checkpoint drop ID --now`."
    else:
        yield "No memory is lost. Run `memctl fsck --repair`."
