"""Bring memories in from a file or a bundle."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import write_options
from memctl.model.versions import Write


@command("memctl import memories.jsonl", "memctl import memories.jsonl --dry-run")
@click.argument("source", metavar="FILE")
@write_options
def import_(app: App, source: str, write: Write) -> None:
    """Import FILE as one version, all or nothing; `-` reads standard input."""
    with app.open_input(source) as file:
        result = app.store.imports.from_stream(file, source, write=write)
    app.show(result, [f"{result.created} created, {result.updated} updated, {result.unchanged} unchanged"])
