"""Move memories to another head."""

from memctl.cli.app import App
from memctl.cli.command import command
from memctl.cli.render import outcome_lines
from memctl.cli.transfer import ids_and_head, transfer_options
from memctl.model.versions import Write


@command("memctl move 3fa9 77c0 main", "memctl move standup --head main --to work")
@transfer_options
def move(app: App, words: tuple[str, ...], to: str | None, force: bool, write: Write) -> None:
    """Move memories from the current head to HEAD. They keep their ids, and one `undo` moves them back."""
    outcome = app.store.memories.move(*ids_and_head(words, to), force=force, write=write)
    taken = f"Would be taken out of {outcome.source}" if write.dry_run else f"Taken out in {outcome.source}"
    app.show(outcome, [*outcome_lines(outcome), taken])
