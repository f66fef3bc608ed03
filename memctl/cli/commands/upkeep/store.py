"""Copy the whole store to or from PostgreSQL."""

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.model.phrases import counted


@group("memctl store copy local postgresql://memctl@db/memory")
def store(app: App) -> None:
    """A store is `local`, the encrypted file, or a PostgreSQL database that many machines share.

    MEMCTL_STORE or the setting store.url chooses the one that commands use.
    """


@store.subcommand(
    "memctl store copy local postgresql://memctl@db/memory", "memctl store copy postgresql://db/memory local"
)
@click.argument("source")
@click.argument("target")
def copy(app: App, source: str, target: str) -> None:
    """Copy every head and all history from SOURCE to TARGET, and verify the hashes there.

    Each is `local` or a postgresql:// URL. TARGET must hold no store yet; SOURCE stays as it is.
    """
    done = app.store.upkeep.copy(source, target)
    held = f"{counted(done.revisions, 'revision')} and {counted(done.versions, 'version')}"
    app.show(done, [f"Copied and verified {held}.", "Choose it with MEMCTL_STORE or the setting store.url."])
