"""Show the current head, and anything that needs attention."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.output import Line
from memctl.cli.render import counted

if TYPE_CHECKING:
    from memctl.api.status import Status


@command("memctl status")
def status(app: App) -> None:
    """Show the current head, where the store is, and anything that needs attention."""
    result = app.store.status()
    app.show(result, _lines(result))


def _lines(status: "Status") -> Iterator[Line]:
    yield ["On ", (status.version, "bold"), f", {counted(status.memories, 'memory')}"]
    yield f"Store: {status.store}" + ("" if status.exists else " (the first write creates it)")
    yield f"Key:   {status.key}"
    if status.awaiting_vectors:
        yield (
            f"{counted(status.awaiting_vectors, 'memory')} without a vector; run `memctl model fetch`.",
            "yellow",
        )
