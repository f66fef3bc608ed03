"""Show the current head, and anything that needs attention."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.mounts import mount_lines, session_option
from memctl.cli.output import Line
from memctl.model.mounts import Selection
from memctl.model.phrases import counted

if TYPE_CHECKING:
    from memctl.api.status import Status


@command("memctl status", "memctl status --session 4f2a")
@session_option
def status(app: App, session: str | None) -> None:
    """Show the current head, the mounts, where the store is, and anything that needs attention."""
    result = app.store.status(session=session)
    app.show(result, _lines(result))


def _lines(status: Status) -> Iterator[Line]:
    if status.version:
        yield ["On ", (status.version, "bold"), f", {counted(status.memories, 'memory')}"]
    else:
        yield "The current head was deleted; choose another with `memctl switch NAME`.", "yellow"
    if status.mount_place:
        yield from mount_lines(
            Selection(
                head=status.head, scope=status.mount_scope, place=status.mount_place, mounts=status.mounts
            )
        )
    yield f"Store: {status.store}" + ("" if status.exists else " (the first write creates it)")
    if status.key:
        yield f"Key:   {status.key}"
    for note in status.notes:
        yield note.message, "yellow" if note.attention else ""
