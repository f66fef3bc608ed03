"""Proving that the store is sound, and rebuilding what is derived."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from memctl.access import Access
from memctl.model.checkpoints import Restorable
from memctl.model.errors import StoreUnavailable
from memctl.storage import checking, copying, migrations, sqlite, sqlite_files
from memctl.storage.care import cares
from memctl.storage.checking import Finding
from memctl.storage.checkpoint_care import verdicts
from memctl.storage.object_care import PARTLY_DERIVED, fill_afresh
from memctl.storage.sqlite_database import empty_store, files_locked
from memctl.storage.transaction import Lane, Transaction
from memctl.upkeep.erasing import scrub


class Checked(Struct, frozen=True, kw_only=True):
    ok: bool
    findings: list[Finding]
    """What is wrong now."""
    repaired: list[Finding] = []
    """What was wrong before a repair."""
    revisions: int | None = None
    versions: int | None = None
    """How many were verified, if all is well."""
    checkpoints: list[Restorable] = []


def check(access: Access) -> Checked:
    # Pages that a connection has cached would hide damage to the file.
    access.database.close()
    with access.reading() as tx:
        return _with_checkpoints(tx, _checked(tx))


def repair(access: Access) -> Checked:
    """Derive everything again, verify the result, and only then make it the store."""
    access.refuse_if_read_only()
    before = check(access)
    if not access.database.exists() or any(each.kind == "object" for each in before.findings):
        return before
    after = _rebuilt_beside(access) if access.database.is_local else _rebuilt_in_place(access)
    scrub(access)
    repaired = [each for each in before.findings if each.kind != "checkpoint"]
    with access.reading() as tx:
        return _with_checkpoints(tx, replace(after, repaired=repaired))


def _rebuilt_beside(access: Access) -> Checked:
    store = access.places.store
    with (
        files_locked(access.places),
        sqlite_files.staged(Path(f"{store}.staged")) as rebuilt,
        sqlite_files.replaced_by(rebuilt, store, access.keys()),
        access.reading() as tx,
    ):
        with sqlite.transaction(rebuilt, write=True) as fresh:
            _rebuild(tx, fresh)
        with sqlite.transaction(rebuilt, write=False) as fresh:
            return _verified(fresh)


def _rebuilt_in_place(access: Access) -> Checked:
    """On a server, whose own pages are its business. Nothing is committed unless it verifies."""
    with access.writing(lane=Lane.ALONE) as tx:
        unscrubbed = tx.meta(checking.UNSCRUBBED) or ""
        with empty_store(lambda _: None) as fresh:
            fill_afresh(tx, fresh, bulk=False)
            anew = [care for care in cares() if not care.costly or checking.index_findings(care, tx, fresh)]
            tables = [table for care in anew for table in care.derived]
            copying.copy_tables(fresh, tx, [*PARTLY_DERIVED, *tables])
        tx.set_meta(checking.UNSCRUBBED, "")
        after = _verified(tx)
        tx.set_meta(checking.UNSCRUBBED, unscrubbed)
        tx.new_generation()
    return after


def _verified(rebuilt: Transaction) -> Checked:
    after = _checked(rebuilt)
    if not after.ok:
        raise StoreUnavailable(
            f"the rebuilt store is not sound either: {after.findings[0].message}",
            hint="The store was left untouched. Run `memctl restore FILE` with a snapshot.",
        )
    return after


def _with_checkpoints(tx: Transaction, checked: Checked) -> Checked:
    """Apart from the rest, since a damaged one must not stand in the way of a repair."""
    if any(each.kind == "object" for each in checked.findings):
        return checked
    found = verdicts(tx)
    damaged = [
        Finding("checkpoint", f"{each.id} cannot be restored: {each.problem}")
        for each in found
        if each.problem
    ]
    return replace(
        checked, ok=checked.ok and not damaged, findings=checked.findings + damaged, checkpoints=found
    )


def _checked(tx: Transaction) -> Checked:
    if findings := checking.findings(tx):
        return Checked(ok=False, findings=findings)
    revisions, versions = checking.counts(tx)
    return Checked(ok=True, findings=[], revisions=revisions, versions=versions)


def _rebuild(tx: Transaction, fresh: Transaction) -> None:
    migrations.migrate(fresh, 0)
    fill_afresh(tx, fresh)
    fresh.set_meta(checking.UNSCRUBBED, "")
    for care in cares():
        if care.costly and not checking.index_findings(care, tx, fresh):
            checking.carry_over(care, tx, fresh)
