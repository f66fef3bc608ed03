"""Running a relayed command line with its caller's surroundings."""

from collections.abc import Iterable
from io import BytesIO

from memctl.api.store import Store
from memctl.cli.app import App
from memctl.cli.main import run
from memctl.cli.output import Line
from memctl.cli.terminal import Terminal

Reply = tuple[int, bytes, bytes]
"""The exit code, stdout and stderr."""


class _NeedsItsTerminal(Exception):
    pass


class _RelayedApp(App):
    def confirm(self, question: str, preview: Iterable[Line] = ()) -> None:
        raise _NeedsItsTerminal


def run_relayed(
    store: Store,
    argv: list[str],
    env: dict[str, str],
    cwd: str,
    stdin: bytes,
    columns: int | None,
    interactive: bool,
    request: str | None,
) -> Reply | None:
    """None sends the command back to its own process."""
    out, err = BytesIO(), BytesIO()
    terminal = Terminal(env, cwd, BytesIO(stdin), out, err, columns, interactive)
    try:
        code = run(argv, _RelayedApp(terminal, store, request))
    except _NeedsItsTerminal:
        return None
    return code, out.getvalue(), err.getvalue()
