"""Print the completion script for bash, zsh or fish."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.completion import SHELLS, script_for


@command(
    "memctl completions bash >> ~/.bashrc", "memctl completions fish > ~/.config/fish/completions/memctl.fish"
)
@click.argument("shell", type=click.Choice(SHELLS, case_sensitive=False))
def completions(app: App, shell: str) -> None:
    """Print the script with which the shell completes commands, heads, tags, versions and ids."""
    script = script_for(shell)
    app.show({"shell": shell, "script": script}, script.expandtabs(4).splitlines())
