"""Let `git merge` merge a bundle's memories by id."""

import click

from memctl.cli.app import App
from memctl.cli.bundles import folder_argument
from memctl.cli.command import group


@group("memctl merge-driver install memory")
def merge_driver(app: App) -> None:
    """Let `git merge` merge a bundle's memories by id, and write its summary files afresh."""


@merge_driver.subcommand("memctl merge-driver install memory")
@folder_argument
def install(app: App, folder: str) -> None:
    """Set up the driver for the bundle in DIR. Commit its .gitattributes, and run this in every clone."""
    changed = app.store.bundles.install_merge_driver(folder)
    app.show({"changed": changed}, [f"Wrote {path}" for path in changed] or ["It is installed already."])


@merge_driver.subcommand("memctl merge-driver run %O %A %B %P")
@click.argument("base")
@click.argument("ours")
@click.argument("theirs")
@click.argument("name", metavar="PATH")
def run(app: App, base: str, ours: str, theirs: str, name: str) -> None:
    """What git runs for each file: merges BASE, OURS and THEIRS into OURS. Exits with 1 on a conflict."""
    clean = app.store.bundles.merge_file(base, ours, theirs, name)
    app.exit_code = int(not clean)
    app.show({"clean": clean}, ())


@merge_driver.subcommand("memctl merge-driver finish")
def finish(app: App) -> None:
    """What the post-merge hook runs: puts up-to-date summary files into the merge commit."""
    changed = app.store.bundles.finish_merge()
    app.show({"changed": changed}, (f"Rewrote {path}" for path in changed))
