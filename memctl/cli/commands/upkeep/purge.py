"""Erase memories for good, from every version and index."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import dry_run_option, yes_option
from memctl.cli.output import Line
from memctl.cli.render import item_line
from memctl.model.phrases import counted, first_few

if TYPE_CHECKING:
    from memctl.upkeep.purge import Purged

_MOST_NAMED = 20


@command("memctl purge 3fa9", "memctl purge 3fa9 77c0 --dry-run")
@click.argument("memory_ids", metavar="ID...", nargs=-1, required=True)
@dry_run_option
@yes_option
def purge(app: App, memory_ids: tuple[str, ...], dry_run: bool, yes: bool) -> None:
    """Erase memories from every version of every head, and from the file itself. It cannot be undone.

    Their copies, edges, pages and turns go with them. Bundles and snapshots that hold them are named.
    To take a memory out and keep its history, use `memctl forget`.
    """
    if not (yes or dry_run):
        plan = app.store.upkeep.purge(memory_ids, dry_run=True)
        app.confirm(f"Erase {counted(len(plan.purged), 'memory')} for good?", _lines(plan))
        memory_ids = tuple(memory.id for memory in plan.memories)
    result = app.store.upkeep.purge(memory_ids, dry_run=dry_run)
    app.show(result, _lines(result))


def _lines(result: Purged) -> Iterator[Line]:
    for memory in result.memories:
        yield [("- ", "red"), *item_line(memory)]
    yield (
        f"{'Would erase' if result.dry_run else 'Erased'} {counted(result.revisions, 'revision')} of: "
        f"{first_few(result.purged, _MOST_NAMED)}"
    )
    for label, names in (
        ("With it, the same text in", result.duplicates),
        ("With it, edges", [f"{result.edges:,}"] if result.edges else []),
        ("With it, in pages", result.pages),
        ("Heads that change", result.heads),
        ("Related memories that remain", result.related),
    ):
        if names:
            yield f"{label}: {first_few(names, _MOST_NAMED)}"
    for place in result.copies:
        yield [("Still held by ", "yellow"), place]
    yield "Earlier exports, git history and backups may still hold it.", "dim"
