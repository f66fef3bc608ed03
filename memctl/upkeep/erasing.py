"""What `purge` and `gc` share."""

from memctl.access import Access
from memctl.storage.care import Erasure, cares
from memctl.storage.checking import UNSCRUBBED
from memctl.storage.sqlite import Transaction


def erase_everywhere(tx: Transaction, erasure: Erasure) -> None:
    """From every table but that of the revisions themselves."""
    for care in cares():
        care.remove(tx, erasure)
    tx.new_generation()


def scrub(access: Access) -> None:
    """Rewrite the file, and note that the purges made before then are complete."""
    with access.reading() as tx:
        pending = tx.meta(UNSCRUBBED)
    access.database.scrub(access.keys, purged=bool(pending))
    if pending:
        with access.writing() as tx:
            if tx.meta(UNSCRUBBED) == pending:
                tx.set_meta(UNSCRUBBED, "")
