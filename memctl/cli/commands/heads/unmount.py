"""Stop recall from reading some heads, or any."""

import click

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import mount_lines, scope_option, session_option
from memctl.cli.options import exactly_one
from memctl.model.mounts import MountScope


@command("memctl unmount work", "memctl unmount --all --session s1", "memctl unmount --reset")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Leave an empty list, which means no memory.")
@click.option("--reset", is_flag=True, help="Drop the list, so that the next wider scope's applies.")
@scope_option
@session_option
def unmount(
    app: App,
    names: tuple[str, ...],
    everything: bool,
    reset: bool,
    scope: MountScope | None,
    session: str | None,
) -> None:
    """Take heads off the list that recall reads. The heads themselves are not changed."""
    exactly_one([names, everything, reset], "NAME, --all and --reset")
    if names:
        selection = app.store.mounts.unmount(names, scope=scope, session=session)
    elif everything:
        selection = app.store.mounts.unmount_all(scope=scope, session=session)
    else:
        selection = app.store.mounts.reset(scope=scope, session=session)
    app.show(selection, mount_lines(selection))
