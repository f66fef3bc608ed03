"""Copy the whole store into one encrypted file."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.passphrases import new_passphrase, passphrase_file_option


@command("memctl snapshot memory.snapshot --passphrase", "memctl snapshot /backups/memory.snapshot --keep 7")
@click.argument("file", type=click.Path())
@click.option("--keep", type=click.IntRange(min=1), metavar="N", help="Rotate: keep N, as FILE, FILE.1, …")
@click.option("--passphrase", "ask", is_flag=True, help="Ask for a passphrase that opens it anywhere.")
@passphrase_file_option
def snapshot(app: App, file: str, keep: int | None, ask: bool, passphrase_file: str | None) -> None:
    """Write every head, with its history, to FILE. Others can go on writing meanwhile.

    The store's key opens it. So does the passphrase given here, or else the store's own passphrase or
    MEMCTL_PASSPHRASE, which is how to restore it on another machine.
    """
    passphrase = new_passphrase(app, passphrase_file) if ask or passphrase_file else None
    taken = app.store.upkeep.snapshot(file, keep=keep, passphrase=passphrase)
    opener = "its passphrase or the store's key" if taken.passphrase else "the store's key alone"
    app.show(taken, [f"Wrote {file} ({taken.bytes / 1e6:,.1f} MB). It opens with {opener}."])
