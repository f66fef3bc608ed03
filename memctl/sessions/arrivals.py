"""Queueing a session's new turns for the automatic targets of its project."""

from datetime import datetime

from memctl.access import Access
from memctl.history.selection import choices
from memctl.model.mounts import Place
from memctl.storage import intake_queue, sessions, tenancy
from memctl.storage.intake_queue import Chosen
from memctl.storage.transaction import Transaction


def note_arrival(
    access: Access,
    tx: Transaction,
    session: str,
    first: int,
    *,
    folder: str | None = None,
    spoken: datetime | None = None,
) -> None:
    """Call it after adding the turns from `first` on. `folder` is where the agent works, if not the caller's.

    Give `spoken` for turns that may be old: a target that was chosen later does not get them.
    """
    sessions.set_folder(tx, session, folder or access.caller.cwd)
    if intake_queue.anyone_has_chosen(tx):
        for target in targets_in(access, tx, sessions.folder(tx, session))[1]:
            if tenancy.sees_head(tx, target.head) and (spoken is None or spoken >= target.since):
                intake_queue.enqueue(tx, session, target.head, first - 1, access.now())


def targets_in(access: Access, tx: Transaction, folder: str) -> tuple[Place | None, list[Chosen]]:
    """Those of the project around the folder, or else of the user."""
    return intake_queue.chosen(tx, choices(access.changed(cwd=folder), tx).places)
