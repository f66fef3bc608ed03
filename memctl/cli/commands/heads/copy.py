"""Copy memories into another head."""

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.render import outcome_lines
from memctl.cli.transfer import ids_and_head, transfer_options
from memctl.model.versions import Write


@command("memctl copy 3fa9 77c0 main", "memctl copy standup --head work --to main")
@transfer_options
def copy(app: App, words: tuple[str, ...], to: str | None, force: bool, write: Write) -> None:
    """Copy memories of the current or a mounted head into HEAD. They keep their ids."""
    outcome = app.store.memories.copy(*ids_and_head(words, to), force=force, write=write)
    app.show(outcome, outcome_lines(outcome))
