"""What intake has to say in `status`."""

from collections.abc import Iterator

from memctl.access import Access
from memctl.model.notes import Note
from memctl.sessions.arrivals import targets_in
from memctl.storage import heads, intake_queue, intakes, reviews
from memctl.storage.transaction import Transaction


def status_notes(access: Access, tx: Transaction) -> Iterator[Note]:
    chosen = targets_in(access, tx, access.caller.cwd)[1] if intake_queue.anyone_has_chosen(tx) else []
    if names := [name for each in chosen if (name := heads.name_of(tx, each.head))]:
        yield Note("intake", f"Automatic intake into {', '.join(names)}.")
    elif chosen:
        yield Note(
            "intake",
            "Automatic intake has stopped: its head was deleted. See `memctl intake auto --help`.",
            True,
        )
    if waiting := reviews.count(tx):
        yield Note("intake", f"Waiting for review: {waiting:,}. See `memctl intake review`.", True)
    if failed := intakes.unfinished(tx, ("conflict", "failed")):
        yield Note("intake", f"Failed intakes: {len(failed):,}. See `memctl intake list --unfinished`.", True)
