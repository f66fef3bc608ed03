"""What `purge` and `gc` share."""

from contextlib import closing
from pathlib import Path

from memctl.access import Access
from memctl.model.errors import StoreBusy, StoreUnavailable
from memctl.storage import copying, sqlite, sqlite_files
from memctl.storage.care import Erasure, cares
from memctl.storage.checking import UNSCRUBBED
from memctl.storage.sqlite_database import empty_journal, files_locked, open_store
from memctl.storage.transaction import Transaction

LARGEST_IN_MEMORY = 512 * 2**20
"""SQLite's own rewrite is quicker, but its temporary copy must stay in memory to stay off the disk."""


def erase_everywhere(tx: Transaction, erasure: Erasure) -> None:
    """From every table but that of the revisions themselves."""
    for care in cares():
        care.remove(tx, erasure)
    tx.new_generation()


def scrub(access: Access) -> None:
    """Rewrite the file, and note that the purges made before then are complete."""
    with access.reading() as tx:
        pending, size = tx.meta(UNSCRUBBED), tx.stored_bytes()
    try:
        if access.database.is_local and size > LARGEST_IN_MEMORY:
            _rewrite_through_a_file(access)
        else:
            access.database.scrub(access.keys, purged=bool(pending))
    except StoreBusy:
        raise
    except StoreUnavailable as error:
        raise StoreUnavailable(
            f"the change is made, but erased text may linger in old pages: {error.message}",
            hint="Put that right, then run `memctl fsck --repair`.",
        ) from error
    if pending:
        with access.writing() as tx:
            if tx.meta(UNSCRUBBED) == pending:
                tx.set_meta(UNSCRUBBED, "")


def _rewrite_through_a_file(access: Access) -> None:
    store = access.places.store
    with files_locked(access.places):
        with (
            sqlite_files.staged(Path(f"{store}.staged")) as rewritten,
            sqlite_files.replaced_by(rewritten, store, access.keys()),
            access.reading() as tx,
            sqlite.transaction(rewritten, write=True) as copied,
        ):
            copying.copy_into_blank(tx, copied)
        with closing(open_store(store, access.keys())[0]) as connection:
            empty_journal(connection, store)
