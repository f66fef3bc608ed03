"""Pinning and dropping checkpoints, and letting old ones go."""

import secrets
from datetime import datetime, timedelta

from msgspec.structs import replace

from memctl.access import Access
from memctl.checkpoints.lookup import refuse_if_taken
from memctl.history.subjects import Subject
from memctl.model.checkpoints import TRASH_TIME, Pruned, Record
from memctl.model.errors import NotFound
from memctl.settings.checkpoints import CheckpointSettings
from memctl.storage import checkpoints
from memctl.storage.transaction import Transaction

_LAST_PRUNED = "checkpoints pruned"
_PRUNE_EVERY = timedelta(hours=6)


def still_there(tx: Transaction, checkpoint_id: str) -> Record:
    record = checkpoints.get(tx, checkpoint_id)
    if record is None:
        raise NotFound(
            f"checkpoint {checkpoint_id} has been deleted",
            hint="See those that remain with `memctl checkpoint list`.",
        )
    return record


def _set_trashed(tx: Transaction, checkpoint_id: str, time: str | None) -> None:
    record = still_there(tx, checkpoint_id)
    if time is None:
        refuse_if_taken(tx, record.workspace, record.name)
    checkpoints.update(tx, replace(record, trashed=datetime.fromisoformat(time) if time else None))


PINNED = Subject(
    "checkpoint pin",
    lambda tx, key: "1" if still_there(tx, key).pinned else None,
    lambda tx, key, value: checkpoints.update(tx, replace(still_there(tx, key), pinned=bool(value))),
    lambda _, move: f"checkpoint {move.key} {'pinned' if move.after else 'unpinned'}",
)
TRASHED = Subject(
    "checkpoint trash",
    lambda tx, key: time.isoformat() if (time := still_there(tx, key).trashed) else None,
    _set_trashed,
    lambda _, move: f"checkpoint {move.key} {'in' if move.after else 'out of'} the trash",
)


def prune(access: Access, *, dry_run: bool = False, for_room: bool = False) -> Pruned:
    """Expired checkpoints go into the trash, and what has been there for a day goes for good.

    `for_room` spares the expired ones that day.
    """
    from memctl.storage.checkpoint_care import sweep

    now, keep_days = access.now(), access.settings(CheckpointSettings).keep_days
    trashed, deleted = [], []
    with access.writing(dry_run=dry_run) as tx:
        for record in checkpoints.everything(tx):
            expiry = record.expiry(keep_days)
            expired = expiry is not None and expiry <= now
            if (expired and for_room) or (record.trashed and record.trashed + TRASH_TIME <= now):
                deleted.append(record.id)
            elif expired and not record.trashed:
                trashed.append(record.id)
                checkpoints.update(tx, replace(record, trashed=now))
        checkpoints.delete(tx, deleted)
        count, freed = sweep(tx)
        tx.set_meta(_LAST_PRUNED, now.isoformat())
    return Pruned(trashed=trashed, deleted=deleted, chunks=count, freed=freed, dry_run=dry_run)


def erase(access: Access, ids: list[str], *, dry_run: bool) -> Pruned:
    from memctl.storage.checking import UNSCRUBBED
    from memctl.storage.checkpoint_care import sweep
    from memctl.upkeep.erasing import scrub

    with access.writing(dry_run=dry_run) as tx:
        checkpoints.delete(tx, ids)
        count, freed = sweep(tx)
        tx.set_meta(UNSCRUBBED, secrets.token_hex(8))
    if not dry_run:
        scrub(access)
    return Pruned(trashed=[], deleted=ids, chunks=count, freed=freed, dry_run=dry_run)


def prune_if_due(access: Access) -> None:
    with access.reading() as tx:
        last = tx.meta(_LAST_PRUNED)
    if last is None or abs(access.now() - datetime.fromisoformat(last)) > _PRUNE_EVERY:
        prune(access)
