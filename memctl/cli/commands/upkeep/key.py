"""Protect, back up or rotate the store's key."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.output import Line
from memctl.cli.passphrases import asking_if_locked, from_file, new_passphrase, passphrase_file_option

if TYPE_CHECKING:
    from memctl.upkeep.keys import KeyStatus


@group("memctl key backup /media/usb/memctl.key", "memctl key passphrase set", "memctl key rotate")
def key(app: App) -> None:
    """The store is encrypted with a random key, kept in a file of its own.

    Under a passphrase, every command needs MEMCTL_PASSPHRASE, or `memctl key unlock` once.
    """


@key.subcommand("memctl key status")
def status(app: App) -> None:
    """Say where the key is, how it is protected, and whether it has a backup."""
    found = app.store.keys.status()
    app.show(found, _status_lines(found))


@group("memctl key passphrase set", "memctl key passphrase remove")
def passphrase(app: App) -> None:
    """Set, change or remove the passphrase that wraps the key."""


key.add_command(passphrase)


@passphrase.subcommand("memctl key passphrase set", "memctl key passphrase set --passphrase-file new.txt")
@passphrase_file_option
def set_(app: App, passphrase_file: str | None) -> None:
    """Put the key under a passphrase. Nothing opens the store if that is lost.

    With no terminal and no --passphrase-file, it is the value of MEMCTL_PASSPHRASE.
    """
    unattended = passphrase_file is None and not app.terminal.interactive
    preset = app.caller.env.get("MEMCTL_PASSPHRASE") if unattended else None
    _replace_passphrase(app, preset or new_passphrase(app, passphrase_file))


@passphrase.subcommand("memctl key passphrase change")
@passphrase_file_option
def change(app: App, passphrase_file: str | None) -> None:
    """Put the key under another passphrase. Backups and snapshots keep the one that they have."""
    _replace_passphrase(app, new_passphrase(app, passphrase_file))


def _replace_passphrase(app: App, new: str) -> None:
    found = asking_if_locked(app, lambda old: app.store.keys.set_passphrase(new, passphrase=old))
    how = "The keyring has it." if found.keyring else "Set MEMCTL_PASSPHRASE, or run `memctl key unlock`."
    app.show(found, [f"The key is under the new passphrase. {how}"])


@passphrase.subcommand("memctl key passphrase remove")
def remove(app: App) -> None:
    """Keep the key without a passphrase."""
    found = asking_if_locked(app, lambda old: app.store.keys.set_passphrase(None, passphrase=old))
    app.show(found, ["The key has no passphrase."])


@key.subcommand("memctl key unlock")
@passphrase_file_option
def unlock(app: App, passphrase_file: str | None) -> None:
    """Keep the passphrase in the system's keyring, where hooks and other commands find it."""
    given = passphrase_file and from_file(app, passphrase_file)
    found = asking_if_locked(app, lambda typed: app.store.keys.unlock(passphrase=typed or given))
    app.show(found, ["Unlocked until `memctl key lock`."])


@key.subcommand("memctl key lock")
def lock(app: App) -> None:
    """Take the passphrase out of the keyring."""
    found = app.store.keys.lock()
    app.show(found, ["Locked." if found.passphrase else "The key has no passphrase, so it cannot be locked."])


@key.subcommand("memctl key backup /media/usb/memctl.key")
@click.argument("file", type=click.Path())
def backup(app: App, file: str) -> None:
    """Copy the key to FILE, under its passphrase if it has one."""
    found = asking_if_locked(app, lambda typed: app.store.keys.backup(file, passphrase=typed))
    app.show(found, [f"Copied the key to {file}. Keep it apart from the store and its snapshots."])


@key.subcommand("memctl key restore /media/usb/memctl.key")
@click.argument("file", type=click.Path())
def restore(app: App, file: str) -> None:
    """Put the key in FILE back, if it opens the store."""
    found = asking_if_locked(app, lambda typed: app.store.keys.restore(file, passphrase=typed))
    app.show(found, [f"The key is back in {found.file}."])


@key.subcommand("memctl key rotate")
def rotate(app: App) -> None:
    """Encrypt the store under a new key. Writers wait meanwhile, and a crash loses nothing."""
    found = asking_if_locked(app, lambda typed: app.store.keys.rotate(passphrase=typed))
    app.show(found, ["The store has a new key, which no backup holds. Run `memctl key backup FILE`."])


def _status_lines(found: KeyStatus) -> Iterator[Line]:
    yield f"Key:        {found.file}"
    yield f"Passphrase: {'in the keyring' if found.keyring else 'set' if found.passphrase else 'none'}"
    yield "Backup:     " + {True: "made", False: "none", None: "unknown while locked"}[found.backed_up]
