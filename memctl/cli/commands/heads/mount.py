"""Choose the heads that recall reads."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import mount_lines, scope_option, session_option
from memctl.model.mounts import MountScope


@command("memctl mount work main", "memctl mount handbook@v12 --scope user", "memctl mount work --session s1")
@click.argument("refs", metavar="[REF]...", nargs=-1)
@scope_option
@session_option
def mount(app: App, refs: tuple[str, ...], scope: MountScope | None, session: str | None) -> None:
    """Add heads to those that recall reads; with no REF, show them.

    A head's name mounts it live, and any other REF pins it to that version. A session's list takes
    the place of the project's, and a project's that of the user's.
    """
    if scope and not refs:
        raise click.UsageError("--scope needs a REF to mount")
    mounts = app.store.mounts
    selection = mounts.mount(refs, scope=scope, session=session) if refs else mounts.status(session=session)
    app.show(selection, mount_lines(selection))
