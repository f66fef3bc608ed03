"""Show what differs between two versions or bundles."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.diff_lines import markdown_lines, text_lines


@command(
    "memctl diff origin/main:memory memory",
    "memctl diff v4",
    "memctl diff main work --exit-code",
    "memctl diff main@yesterday --format markdown",
)
@click.argument("before", metavar="A")
@click.argument("after", metavar="[B]", required=False)
@click.option("--exit-code", is_flag=True, help="Exit with 1 if they differ.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="Markdown suits a pull request.",
)
def diff(app: App, before: str, after: str | None, exit_code: bool, form: str) -> None:
    """Show what differs between A and B, word by word. B is the current head unless given.

    Each is a REF, a bundle's folder, or GIT_REVISION:FOLDER. Bundles need no store, key or model.
    """
    app.json |= form == "json"
    result = app.store.history.diff(before, after)
    app.show(result, markdown_lines(result) if form == "markdown" else text_lines(result))
    app.exit_code = int(exit_code and not result.is_empty())
