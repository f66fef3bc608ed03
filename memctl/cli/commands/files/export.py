"""Write a head as plain files, for people and for git."""

from collections.abc import Iterator
from typing import Any, get_args

import click

from memctl.cli.app import App
from memctl.cli.bundles import all_heads_option, folder_argument, git_lines, selection_options
from memctl.cli.command import command
from memctl.cli.options import at_option, dry_run_option
from memctl.cli.output import Line
from memctl.model.bundles import Exported, Format


@command(
    "memctl export memory --commit",
    "memctl export ops-notes --tag ops",
    "memctl export memories.csv --format csv",
)
@folder_argument
@click.option("--commit", is_flag=True, help="Commit the files, and nothing else that is staged.")
@click.option("-m", "--message", help="The commit's message.")
@click.option(
    "--format",
    type=click.Choice(get_args(Format), case_sensitive=False),
    default="bundle",
    help="A bundle by default.",
)
@at_option
@selection_options
@all_heads_option
@click.option("--force", is_flag=True, help="Discard edits in the bundle that were not imported.")
@dry_run_option
def export(app: App, folder: str, **options: Any) -> None:
    """Write the current head into DIR: MEMORY.md to read, memories.jsonl to diff, and its pages and graph.

    The same memories always give the same bytes. Captured chat and session-scoped memories are left out
    unless asked for. A folder keeps its filters until it is given others. Exits with 4 rather than
    overwrite a file that memctl did not write, or an edit that was not imported.
    """
    given = {name for name, value in options.items() if value}
    plain = options["format"] == "bundle" and given <= {"commit", "format"}
    result = app.store.bundles.already_exported(folder, commit=options["commit"]) if plain else None
    if result is None:
        app.leave_resident()
        result = app.store.bundles.export(folder, **options)
    app.show(result, _lines(result, folder))


def _lines(result: Exported, folder: str) -> Iterator[Line]:
    versions = (", ".join(result.versions), "bold")
    if not result.changed:
        yield [f"Nothing changed: {folder} holds ", versions]
    elif result.dry_run:
        yield from (f"~ {name}" for name in result.files)
        yield f"Dry run: {folder} is unchanged."
    else:
        yield ["Exported ", versions, f" to {folder}"]
    yield from git_lines(result)
