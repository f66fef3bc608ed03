"""Pull, merge, export, commit and push a bundle."""

from collections.abc import Iterator
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.bundles import all_heads_option, both_option, folder_argument, git_lines, selection_options
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.model.bundles import Synced


@command("memctl sync memory", "memctl sync ~/memory --all-heads --both --quiet")
@folder_argument
@all_heads_option
@settle_options
@both_option
@selection_options
@write_options
@click.option("-q", "--quiet", is_flag=True, help="Print only what went wrong.")
def sync(app: App, folder: str, quiet: bool, **options: Any) -> None:
    """Merge the edits in DIR and those on its git remote into the head, then export, commit and push.

    It tries again when somebody else pushed first, never forces, and on failure leaves the repository
    as it was. A conflict exits with 4; for cron, --both settles it and loses no text. -m is the
    commit's message, and --dry-run only fetches.
    """
    result = app.store.bundles.sync(folder, **options)
    app.show(result, () if quiet else _lines(result))


def _lines(result: Synced) -> Iterator[Line]:
    if result.created or result.updated or result.removed:
        yield f"{result.created:,} created, {result.updated:,} updated, {result.removed:,} removed"
    if result.conflicts:
        yield f"Conflicts settled: {', '.join(result.conflicts)}"
    if result.dry_run:
        yield f"Dry run: nothing was changed. There is {'something' if result.pushed else 'nothing'} to push."
        return
    yield from git_lines(result)
    done = "Pushed " if result.pushed else "Now at " if result.changed else "Nothing changed: "
    yield [done, (", ".join(result.versions), "bold")]
