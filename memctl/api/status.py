"""The state of the store at a glance."""

from msgspec import Struct

from memctl.access import Access
from memctl.history.resolve import resolve
from memctl.history.views import listed
from memctl.model.filters import EVERYTHING
from memctl.storage import vectors


class Status(Struct, frozen=True, kw_only=True):
    head: str
    version: str
    memories: int
    store: str
    exists: bool
    key: str
    awaiting_vectors: int


def status(access: Access) -> Status:
    with access.reading() as tx:
        view = resolve(access, tx, None)
        return Status(
            head=view.head.name,
            version=view.label,
            memories=len(listed(tx, [view], EVERYTHING, access.now())),
            store=access.places.store,
            exists=access.database.exists(),
            key=access.places.key,
            awaiting_vectors=len(vectors.awaiting(tx)),
        )
