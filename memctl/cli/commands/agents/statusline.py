"""Print one line for an agent's status bar."""

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.hooks import failures_noted, payload_of


@command("memctl statusline")
def statusline(app: App) -> None:
    """Print the first mounted head, how many more there are, and their state.

    The agent's JSON on stdin names the session and the project.
    """
    line = "memory: unavailable"
    with failures_noted(app, "statusline"):
        session = payload_of(app).session
        line = f"memory: {'paused' if app.store.agents.is_paused() else _mounted(app, session)}"
    app.show({"text": line}, [line])


def _mounted(app: App, session: str | None) -> str:
    selection = app.store.mounts.status(session=session)
    if selection.scope is None:
        return app.store.status().version or "none"
    if not selection.mounts:
        return "none"
    first = next((mount for mount in selection.mounts if mount.head == selection.head), selection.mounts[0])
    states = {mount.state for mount in selection.mounts}
    state = next(each for each in ("stale", "pending", "verified") if each in states)
    others = len(selection.mounts) - 1
    return f"{first.version}{f' +{others}' * bool(others)} · {state}"
