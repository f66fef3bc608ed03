"""Running a relayed command line with its caller's surroundings."""

from collections.abc import Iterable
from io import BytesIO

from memctl.api.store import Store
from memctl.cli.app import App
from memctl.cli.completion import answer
from memctl.cli.hooks import noting_failures
from memctl.cli.main import run
from memctl.cli.output import Line
from memctl.cli.terminal import Terminal
from memctl.relay.client import COMPLETING
from memctl.resident.background import Background

Reply = tuple[int, bytes, bytes]
"""The exit code, stdout and stderr."""


class _NeedsItsTerminal(Exception):
    pass


class _RelayedApp(App):
    def leave_resident(self) -> None:
        raise _NeedsItsTerminal

    def confirm(self, question: str, preview: Iterable[Line] = ()) -> None:
        raise _NeedsItsTerminal

    def page(self, drawn: Iterable[str]) -> None:
        raise _NeedsItsTerminal

    def finish(self) -> None:
        """The background does it."""


def watch_intake(store: Store, background: Background, env: dict[str, str], cwd: str) -> None:
    app = _RelayedApp(Terminal(env, cwd, BytesIO(), BytesIO(), BytesIO(), None, False), store)
    background.add(cwd, noting_failures(app, "automatic intake", lambda: app.store.agents.run_intake()))


def run_relayed(
    store: Store,
    background: Background,
    argv: list[str],
    env: dict[str, str],
    cwd: str,
    stdin: bytes,
    size: tuple[int, int] | None,
    interactive: bool,
    request: str | None,
) -> Reply | None:
    """None sends the command back to its own process."""
    out, err = BytesIO(), BytesIO()
    terminal = Terminal(env, cwd, BytesIO(stdin), out, err, size, interactive)
    app = _RelayedApp(terminal, store, request)
    if COMPLETING in env:
        return 0, answer(env, lambda: app.store).encode(), b""
    try:
        code = run(argv, app)
    except _NeedsItsTerminal:
        return None
    for job in app.afterwards:
        background.add(app.caller.cwd, job)
    return code, out.getvalue(), err.getvalue()
