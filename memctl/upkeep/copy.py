"""Copying a whole store, with its history, between the local file and PostgreSQL."""

from msgspec import Struct

from memctl.access import Access
from memctl.model.errors import Conflict, NotFound, StoreUnavailable
from memctl.storage import checking, copying
from memctl.storage.transaction import Transaction


class Copied(Struct, frozen=True, kw_only=True):
    source: str
    target: str
    revisions: int
    versions: int
    """How many were verified in the copy."""


def copy(source: Access, target: Access) -> Copied:
    """The target is made in one transaction, so it is whole and verified, or is not there."""
    target.refuse_if_read_only()
    if not source.database.exists():
        raise NotFound(f"there is no store in {source.database.label}", hint="Name the store to copy first.")
    with source.reading() as tx:
        if target.database.exists() or not (
            told := target.database.create(target.caller.env, lambda made: copy_verified(tx, made))
        ):
            raise Conflict(
                f"there is a store in {target.database.label} already",
                hint="Copy into an empty database, or into another MEMCTL_HOME.",
            )
        revisions, versions = checking.counts(tx)
    target.notice(told)
    return Copied(
        source=source.database.label, target=target.database.label, revisions=revisions, versions=versions
    )


def copy_verified(source: Transaction, target: Transaction) -> None:
    if faults := copying.copy_store(source, target):
        raise StoreUnavailable(
            f"the copy does not verify: {faults[0]}",
            hint="Nothing was changed. Run `memctl fsck` on the source.",
        )
