"""Show what differs between two versions or bundles."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.render import change_lines


@command("memctl diff v4", "memctl diff main work --exit-code")
@click.argument("before", metavar="A")
@click.argument("after", metavar="[B]", required=False)
@click.option("--exit-code", is_flag=True, help="Exit with 1 if they differ.")
def diff(app: App, before: str, after: str | None, exit_code: bool) -> None:
    """Show what differs between A and B. B is the current head unless given."""
    result = app.store.history.diff(before, after)
    app.show(result, change_lines(result))
    app.exit_code = int(exit_code and not result.is_empty())
