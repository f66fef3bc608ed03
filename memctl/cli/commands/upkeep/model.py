"""Show, fetch or change the embedding model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.output import Line
from memctl.model.phrases import counted

if TYPE_CHECKING:
    from memctl.api.models import Embedded
    from memctl.recall.model_status import ModelStatus


@group("memctl model show", "memctl model use multilingual")
def model(app: App) -> None:
    """Show, fetch or change the model that finds memories by their meaning."""


@model.subcommand("memctl model show")
def show(app: App) -> None:
    """Show the model, where it is, and whether it made the store's vectors."""
    status = app.store.models.show()
    app.show(status, _lines(status))


@model.subcommand("memctl model fetch")
def fetch(app: App) -> None:
    """Download or repair the model, and give every memory a vector made by it."""
    _show_embedded(app, app.store.models.fetch())


@model.subcommand(
    "memctl model use multilingual",
    "memctl model use sentence-transformers/all-mpnet-base-v2",
    "memctl model use ./models/minilm",
    "memctl model use text-embedding-3-small --url https://api.openai.com/v1 --key-variable OPENAI_API_KEY",
)
@click.argument("name")
@click.option("--url", help="An OpenAI-compatible endpoint. Every memory and query is sent to it.")
@click.option("--key-variable", metavar="NAME", help="The environment variable that holds its key.")
def use(app: App, name: str, url: str | None, key_variable: str | None) -> None:
    """Switch to the model NAME, and embed every memory again. If that is interrupted, run it again.

    NAME is `default`, `multilingual`, a sentence-transformers model on the hub, or a folder.
    """
    _show_embedded(app, app.store.models.use(name, url=url, key_variable=key_variable))


def _show_embedded(app: App, result: Embedded) -> None:
    app.show(result, [*_lines(result), f"Embedded {counted(result.embedded, 'revision')}."])


def _lines(status: ModelStatus) -> Iterator[Line]:
    yield [("Model    ", "dim"), (status.name, "bold"), f" ({status.runtime or 'not on this machine'})"]
    if status.location:
        yield [("At       ", "dim"), status.location]
    made = f"{status.dimensions} dimensions, by {status.vectors_made_by}"
    yield [("Vectors  ", "dim"), made if status.vectors_made_by else "none yet"]
    yield from ((each, "yellow") for each in status.advice)
