"""Make the hooks do nothing in this project."""

from memctl.cli.app import App
from memctl.cli.command import command


@command("memctl pause")
def pause(app: App) -> None:
    """Make the hooks recall and record nothing in this project, until `memctl resume`."""
    folder = app.store.agents.pause()
    app.show({"paused": folder}, [f"The hooks are paused in {folder}."])
