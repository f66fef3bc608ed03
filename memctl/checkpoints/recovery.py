"""What the next command does about a rewind that was cut short."""

import os

from memctl.access import Access
from memctl.model.errors import MemctlError, StoreBusy

_PATIENCE_SECONDS = 0.5


def recover(access: Access) -> None:
    """It never fails the command, which may be the very one that mends the store or its key."""
    try:
        settle_first(access.changed(patience=_PATIENCE_SECONDS))
    except StoreBusy:
        access.notice("A rewind is under way, so its files may not be in place yet.")
    except MemctlError as error:
        access.notice(f"A rewind was cut short, and cannot be settled yet: {error.message}.")


def settle_first(access: Access) -> None:
    """For what reads the workspace, and so must not see half a rewind."""
    if os.path.exists(access.places.rewind):
        from memctl.checkpoints.journal import settle

        if outcome := settle(access):
            access.notice(f"A rewind was cut short; {outcome}.")
