"""Choose the head that is written to."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import selection_lines


@command("memctl switch work")
@click.argument("name")
def switch(app: App, name: str) -> None:
    """Make NAME the current head of this project or, outside any project, your own.

    Mounts stay as they are.
    """
    selection = app.store.mounts.switch(name)
    app.show(selection, selection_lines(selection))
