"""Make the store what a snapshot holds."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import yes_option
from memctl.cli.passphrases import asking_if_locked, from_file, passphrase_file_option
from memctl.cli.render import counted


@command("memctl restore memory.snapshot", "memctl restore memory.snapshot --passphrase-file phrase.txt")
@click.argument("file", type=click.Path())
@passphrase_file_option
@yes_option
def restore(app: App, file: str, passphrase_file: str | None, yes: bool) -> None:
    """Replace the whole store with the snapshot in FILE, once that is verified.

    The store that it replaces is kept, as a snapshot beside it.
    """
    if app.terminal.interactive and not yes:
        app.confirm(f"Replace every head with what {file} holds?")
    given = passphrase_file and from_file(app, passphrase_file)
    done = asking_if_locked(app, lambda typed: app.store.upkeep.restore(file, passphrase=typed or given))
    lines = [f"Restored {counted(done.revisions, 'revision')} and {counted(done.versions, 'version')}."]
    app.show(done, lines + ([f"What was here is kept in {done.replaced}."] if done.replaced else []))
