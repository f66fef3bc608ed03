"""Which head a caller writes to, and which heads it reads."""

from memctl.access import Access
from memctl.history.views import View, view_of
from memctl.model.errors import NotFound
from memctl.model.versions import Head
from memctl.storage import heads
from memctl.storage.sqlite import Transaction


def head_named(tx: Transaction, name: str) -> Head:
    head = heads.named(tx, name)
    if head is None:
        raise NotFound(f"there is no head named {name!r}", hint="See the heads with `memctl head list`.")
    return head


def current_head(access: Access, tx: Transaction) -> Head:
    return head_named(tx, access.caller.head or heads.FIRST_HEAD)


def mounted_views(access: Access, tx: Transaction, session: str | None = None) -> list[View]:
    """What a read sees when it names no REF."""
    return [view_of(tx, current_head(access, tx))]
