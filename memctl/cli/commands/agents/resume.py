"""Let the hooks work in this project again."""

from memctl.cli.app import App
from memctl.cli.command import command


@command("memctl resume")
def resume(app: App) -> None:
    """End `memctl pause` for this project, and for any paused folder that holds it."""
    folders = app.store.agents.resume()
    lines = [f"The hooks work in {folder} again." for folder in folders]
    app.show({"resumed": folders}, lines or ["The hooks were not paused here."])
