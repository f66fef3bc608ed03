"""Give a version a fixed name, or list the tags."""

import click

from memctl.cli.app import App
from memctl.cli.command import command


@command("memctl tag", "memctl tag known-good main@v12", "memctl tag --delete known-good")
@click.argument("name", required=False)
@click.argument("ref", required=False)
@click.option("-d", "--delete", is_flag=True, help="Delete the tag NAME.")
def tag(app: App, name: str | None, ref: str | None, delete: bool) -> None:
    """Name REF, or the current head's newest version. With no NAME, list the tags.

    A tag is a REF, never moves, and keeps its version safe from `memctl gc`.
    """
    if delete:
        if name is None or ref is not None:
            raise click.UsageError("--delete takes one NAME")
        gone = app.store.heads.delete_tag(name)
        app.show(gone, [f"Deleted the tag {gone.name}, which named {gone.version}."])
    elif name is None:
        found = app.store.heads.tags()
        app.show({"tags": found}, ([(each.name, "bold"), f"  {each.version}"] for each in found))
    else:
        made = app.store.heads.tag(name, ref)
        app.show(made, [[f"Tagged {made.version} as ", (made.name, "bold"), "."]])
