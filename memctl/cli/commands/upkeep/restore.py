"""Make the store what a snapshot holds."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.options import dry_run_option, yes_option
from memctl.cli.passphrases import asking_if_locked, from_file, passphrase_file_option
from memctl.model.phrases import counted, local_time


@command("memctl restore memory.snapshot", "memctl restore memory.snapshot --passphrase-file phrase.txt")
@click.argument("file", type=click.Path())
@passphrase_file_option
@dry_run_option
@yes_option
def restore(app: App, file: str, passphrase_file: str | None, dry_run: bool, yes: bool) -> None:
    """Replace the whole store with the snapshot in FILE, once that is verified.

    The store that it replaces is kept, as a snapshot beside it.
    """
    if app.terminal.interactive and not (yes or dry_run):
        app.confirm(f"Replace every head with what {file} holds?")
    given = passphrase_file and from_file(app, passphrase_file)
    done = asking_if_locked(
        app, lambda typed: app.store.upkeep.restore(file, passphrase=typed or given, dry_run=dry_run)
    )
    held = f"{counted(done.revisions, 'revision')} and {counted(done.versions, 'version')}"
    if dry_run:
        app.show(done, [f"Would restore {held}, as of {local_time(done.taken, app.caller.now())}."])
    else:
        kept = [f"What was here is kept in {done.replaced}."] if done.replaced else []
        app.show(done, [f"Restored {held}.", *kept])
