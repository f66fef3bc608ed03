"""Making the store what a snapshot holds, and keeping what that replaces."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
from msgspec import Struct

from memctl.access import Access
from memctl.files import move_into_place, unused_name
from memctl.model.errors import BadInput, Locked, NotFound, StoreUnavailable
from memctl.storage import (
    checking,
    destroying,
    keys,
    revisions,
    snapshot_file,
    snapshots,
    sqlite,
    sqlite_files,
    tokens,
)
from memctl.storage.sqlite import StoreDamaged, WrongKey
from memctl.storage.sqlite_database import files_locked, place_store, upgrade
from memctl.storage.transaction import Lane, Transaction
from memctl.upkeep import snapshot
from memctl.upkeep.copy import copy_verified
from memctl.upkeep.keys import BACKED_UP, known_passphrase, own_keys


class Restored(Struct, frozen=True, kw_only=True):
    taken: datetime
    revisions: int
    versions: int
    replaced: str | None
    """Where the store that was here is kept."""
    dry_run: bool


def restore(access: Access, path: Path, passphrase: str | None, *, dry_run: bool) -> Restored:
    """A dry run verifies the snapshot, and touches nothing of the store's."""
    if not dry_run:
        access.refuse_if_read_only()
    passphrase = passphrase or known_passphrase(access)
    label, key = _opened(access, path, passphrase)
    with _staging(access, dry_run) as incoming:
        snapshot_file.read_into(path, key, incoming)
        upgrade(incoming, str(path))
        with sqlite.transaction(incoming, write=True) as tx:
            if faults := checking.object_findings(tx):
                raise snapshot_file.damaged(path, faults[0].message)
            snapshots.record(tx, path, snapshots.ANY_REVISION)
            revision_count, version_count = checking.counts(tx)
        if dry_run:
            replaced = None
        elif access.database.is_local:
            replaced = _replace_file(access, incoming)
        else:
            replaced = _replace_on_server(access, incoming, passphrase)
    return Restored(
        taken=label.time,
        revisions=revision_count,
        versions=version_count,
        replaced=str(replaced) if replaced else None,
        dry_run=dry_run,
    )


@contextmanager
def _staging(access: Access, dry_run: bool) -> Iterator[apsw.Connection]:
    if dry_run:
        with (
            TemporaryDirectory(prefix="memctl-") as folder,
            sqlite.named_errors(folder),
            sqlite_files.staged(Path(folder, "staged")) as staged,
        ):
            yield staged
    else:
        with (
            files_locked(access.places),
            sqlite_files.staged(Path(f"{access.places.store}.staged")) as staged,
        ):
            yield staged


def _opened(access: Access, path: Path, passphrase: str | None) -> tuple[snapshot_file.Label, bytes]:
    if not path.exists():
        raise NotFound(f"there is no file {path}", hint="Check the path.")
    try:
        label = snapshot_file.label_of(path)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}", hint="Check its permissions.") from None
    if label is None:
        raise BadInput(
            f"{path} is not a snapshot, or is cut short", hint="Name a file from `memctl snapshot`."
        )
    if key := snapshot_file.key_in(label, own_keys(access), passphrase):
        return label, key
    if label.under_passphrase is None:
        raise StoreUnavailable(
            f"{path} has no passphrase, and the key of the store that it was taken from is not here",
            hint="Put that key in place with `memctl key restore FILE` first.",
        )
    raise Locked(
        f"the passphrase does not open {path}" if passphrase else f"{path} is under a passphrase",
        hint=f"Give it with --passphrase-file, or set {keys.PASSPHRASE_VARIABLE} to it.",
    )


def _replace_on_server(access: Access, incoming: apsw.Connection, passphrase: str | None) -> Path | None:
    """What it replaces opens with whatever opened the snapshot."""
    with sqlite.transaction(incoming, write=True) as restored:
        if told := access.database.create(access.caller.env, lambda tx: copy_verified(restored, tx)):
            access.notice(told)
            return None
        with access.writing(lane=Lane.ALONE) as tx:
            kept = _keep(access, tx, restored, passphrase)
            copy_verified(restored, tx)
    return kept


def _replace_file(access: Access, incoming: apsw.Connection) -> Path | None:
    store, kept = Path(access.places.store), None
    stamp = _stamp(access)
    if access.database.exists():
        try:
            with sqlite.named_errors(str(store)):
                return _replace_in_place(access, incoming)
        except StoreDamaged, WrongKey, keys.NoKey:
            access.database.close()
            sqlite_files.set_aside(store, kept := unused_name(store.with_name(f"{stamp}.db")))
    if not own_keys(access):
        keys.set_aside(access.places, stamp)
        keys.write_file(access.places, keys.KeyFile((keys.new_key(),)))
        access.notice(f"The store has a new key, with no passphrase: {access.places.key}. Back it up.")
    with sqlite.transaction(incoming, write=True) as tx:
        tx.new_generation()
    place_store(access.places, access.keys()[0], lambda target: sqlite_files.copy(incoming, target))
    return kept


def _replace_in_place(access: Access, incoming: apsw.Connection) -> Path:
    """Writers are held off from before the old state is copied, so none of their writes falls between."""
    access.database.close()
    with (
        sqlite_files.replaced_by(incoming, access.places.store, access.keys()),
        access.reading() as tx,
        sqlite.transaction(incoming, write=True) as restored,
    ):
        return _keep(access, tx, restored, known_passphrase(access))


def _keep(access: Access, tx: Transaction, restored: Transaction, passphrase: str | None) -> Path:
    kept = unused_name(Path(access.places.data, f"{_stamp(access)}.snapshot"))
    with snapshot.beside(access, tx, kept, passphrase, verify=False) as finished:
        move_into_place(finished, kept)
    _carry_over(access, tx, restored, kept)
    return kept


def _stamp(access: Access) -> str:
    return f"replaced-{access.now():%Y%m%d-%H%M%S}"


def _carry_over(access: Access, tx: Transaction, restored: Transaction, kept: Path) -> None:
    """What is known of files outside the store is as true as before."""
    for path in (*snapshots.recorded(tx), kept):
        snapshots.record(restored, path, snapshots.ANY_REVISION)
    restored.set_meta(BACKED_UP, tx.meta(BACKED_UP) or "")
    if revoked := tokens.keep_only_those_of(tx, restored):
        access.notice(f"Tokens that this store does not accept stay revoked: {', '.join(revoked)}.")
    back = revisions.of_items(restored, destroying.purged_ids(tx)) & destroying.unpurged(restored)
    if ids := sorted(set(revisions.ids(restored, back).values())):
        access.notice(f"The snapshot brings back what was purged since: {' '.join(ids)}. Purge it again.")
