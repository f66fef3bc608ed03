"""See or stop the process that keeps the model warm."""

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.relay.client import ask


@group("memctl daemon status", "memctl daemon stop")
def daemon(app: App) -> None:
    """The resident process keeps the model and the store warm between commands.

    It starts when it is needed and exits when it is idle. MEMCTL_NO_DAEMON=1 does without it.
    """


@daemon.subcommand("memctl daemon status")
def status(app: App) -> None:
    """Say whether it is running."""
    if found := _ask(app, "status"):
        line = f"Running as process {found['pid']}, with {found['peak_memory_bytes'] // 2**20} MB at most."
        app.show({"running": True, **found}, [line])
    else:
        app.show({"running": False}, ["Not running."])


@daemon.subcommand("memctl daemon stop")
def stop(app: App) -> None:
    """Stop it, once the requests under way are answered."""
    found = _ask(app, "stop")
    app.show({"running": False, "stopped": bool(found)}, ["Stopped." if found else "Not running."])


def _ask(app: App, action: str) -> dict[str, int] | None:
    reply = ask(app.places, action)
    return reply if isinstance(reply, dict) else None
