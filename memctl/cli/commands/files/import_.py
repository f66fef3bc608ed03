"""Bring memories in from a file, a bundle or another tool."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from memctl.cli.app import App
from memctl.cli.bundles import all_heads_option, both_option
from memctl.cli.command import command
from memctl.cli.conflicts import settle_options
from memctl.cli.options import write_options
from memctl.cli.output import Line
from memctl.model.phrases import counted
from memctl.model.versions import Write

if TYPE_CHECKING:
    from memctl.api.imports import Imported


@command("memctl import memories.jsonl", "memctl import CLAUDE.md --dry-run", "memctl import ~/notes")
@click.argument("source", metavar="DIR|FILE|-", type=click.Path(readable=False, allow_dash=True))
@click.option("--revive", is_flag=True, help="Bring back memories that were forgotten.")
@click.option("--overwrite", is_flag=True, help="Let an earlier revision replace the current one.")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"], case_sensitive=False),
    help="How to read 01/02/2024, where the file does not tell.",
)
@settle_options
@both_option
@all_heads_option
@write_options
def import_(app: App, source: str, dates: str | None, write: Write, **choices: Any) -> None:
    """Import a file or a folder as one version, all or nothing; `-` reads standard input.

    The format is recognised by content: JSON Lines, JSON, CSV, Markdown notes, OKF, and the files of
    mem0, MemPalace, basic-memory, loop-memory and the MCP memory server. Credentials are redacted.
    Importing the same thing twice changes nothing.

    A bundle is merged: what was edited, added or deleted in it since the last export or import arrives,
    and newer work in the store stays. A conflict changes nothing and exits with 4.
    """
    from memctl.api.imports import ImportOptions

    options = ImportOptions(day_first=dates == "day-first" if dates else None, **choices)
    if source == "-":
        result = app.store.imports.from_stream(app.terminal.stdin, source, options, write=write)
    else:
        result = app.store.imports.from_path(source, options, write=write)
    app.show(result, _lines(result))


def _lines(result: Imported) -> Iterator[Line]:
    counts = [f"{result.created:,} created", f"{result.updated:,} updated", f"{result.unchanged:,} unchanged"]
    counts += [f"{count:,} {name}" for name in ("removed", "skipped") if (count := getattr(result, name))]
    counts += [
        counted(count, noun) for noun, count in (("edge", result.edges), ("page", result.pages)) if count
    ]
    yield ", ".join(counts)
    if result.dry_run:
        yield f"Dry run: {result.version} is unchanged."
    else:
        changed = result.created or result.updated or result.removed or result.edges or result.pages
        yield ["Now at " if changed else "Nothing changed: ", (result.version, "bold")]
