"""Give this project a head of its own."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import selection_lines


@command("memctl init", "memctl init shop", "memctl init shop --existing")
@click.argument("name", required=False)
@click.option("--existing", is_flag=True, help="Use the head NAME that is there already.")
def init(app: App, name: str | None, existing: bool) -> None:
    """Make a head for this project, write to it here, and mount it with main.

    A project is a git repository with all its worktrees, or else this folder and those in it. The head
    is named after it unless NAME is given. Nothing is written into the project.
    """
    selection = app.store.mounts.init(app.caller.head if name is None else name, existing=existing)
    app.show(selection, selection_lines(selection))
