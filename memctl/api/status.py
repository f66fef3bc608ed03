"""The state of the store at a glance."""

from collections.abc import Iterator

from msgspec import Struct

from memctl.access import Access
from memctl.bundle.status import bundle_notes
from memctl.history.mount_states import selection_status
from memctl.history.resolve import resolve
from memctl.history.selection import choices
from memctl.history.views import listed
from memctl.intake import intake_status
from memctl.model.filters import EVERYTHING
from memctl.model.mounts import MountScope, MountStatus
from memctl.model.notes import Note
from memctl.prompts.status import status_notes as hook_notes
from memctl.recall import model_status
from memctl.sleep import status as sleep_status
from memctl.storage import vectors
from memctl.storage.transaction import Transaction
from memctl.upkeep import keys


class Status(Struct, frozen=True, kw_only=True):
    head: str | None
    """None, like `version`, if the current head was deleted."""
    version: str | None
    memories: int
    store: str
    exists: bool
    key: str | None
    """None for a store on PostgreSQL."""
    awaiting_vectors: int
    mounts: list[MountStatus]
    mount_scope: MountScope | None
    """Whose list `mounts` is. None where nobody has one, so that the current head is read."""
    mount_place: str | None
    notes: list[Note]


def status(access: Access, session: str | None = None) -> Status:
    with access.reading() as tx:
        views = [resolve(access, tx, None)] if access.caller.head or choices(access, tx).head() else []
        selection = selection_status(access, tx, session)
        return Status(
            head=views[0].head.name if views else None,
            version=views[0].label if views else None,
            memories=len(listed(tx, views, EVERYTHING, access.now())),
            store=access.database.label,
            exists=access.database.exists(),
            key=access.places.key if access.database.is_local else None,
            awaiting_vectors=len(vectors.awaiting(tx)),
            mounts=selection.mounts,
            mount_scope=selection.scope,
            mount_place=selection.place,
            notes=list(_notes(access, tx)),
        )


def _notes(access: Access, tx: Transaction) -> Iterator[Note]:
    """Each feature's part must cost the same in a store of any size."""
    yield from keys.status_notes(access, tx)
    yield from model_status.status_notes(access, tx)
    yield from sleep_status.status_notes(access, tx)
    yield from intake_status.status_notes(access, tx)
    yield from hook_notes(access, tx)
    yield from bundle_notes(access, tx)
