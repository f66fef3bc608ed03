"""Copying the store into one encrypted file."""

from contextlib import AbstractContextManager
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path

import apsw
from msgspec import Struct

from memctl.access import Access
from memctl.files import move_into_place
from memctl.model.errors import BadInput, Conflict, NotFound, StoreUnavailable, WrongUsage, unwritable
from memctl.storage import (
    checking,
    copying,
    facets,
    snapshot_file,
    snapshots,
    sqlite,
    sqlite_files,
)
from memctl.storage.sqlite import SqliteTransaction
from memctl.storage.transaction import Transaction
from memctl.upkeep.keys import known_passphrase, own_keys


class Snapshot(Struct, frozen=True, kw_only=True):
    file: str
    time: datetime
    bytes: int
    passphrase: bool
    """Whether a passphrase opens it. The store's key always does."""
    earlier: list[str]
    """The older snapshots that rotation kept, newest first."""


def take(access: Access, path: Path, keep: int | None, passphrase: str | None) -> Snapshot:
    if not access.database.exists():
        raise NotFound("there is no store to take a snapshot of", hint="The first write creates one.")
    if keep is not None and keep < 1:
        raise BadInput("at least one snapshot must be kept", hint="Give --keep 1 or more.")
    passphrase = passphrase or known_passphrase(access)
    if not (passphrase or access.database.is_local):
        raise WrongUsage(
            f"{access.database.label} has no key, so its snapshot needs a passphrase",
            hint="Pass --passphrase or --passphrase-file, or set MEMCTL_PASSPHRASE.",
        )
    try:
        series = _series(path, keep)
        with access.reading() as tx:
            latest = facets.latest_revision(tx)
            with beside(access, tx, path, passphrase, verify=True) as finished:
                moves = _make_room(series, keep or 1)
                move_into_place(finished, path)
        size = path.stat().st_size
    except OSError as error:
        raise unwritable(path, error) from None
    if not access.caller.read_only:
        _record(access, path, latest, moves)
    earlier = [str(new) for _, new in reversed(moves) if new]
    return Snapshot(
        file=str(path), time=access.now(), bytes=size, passphrase=bool(passphrase), earlier=earlier
    )


def beside(
    access: Access, tx: Transaction, path: Path, passphrase: str | None, *, verify: bool
) -> AbstractContextManager[Path]:
    """What `tx` sees, as a snapshot under a temporary name."""

    def fill(target: apsw.Connection) -> None:
        if isinstance(tx, SqliteTransaction):
            sqlite_files.copy(tx.connection, target)
        with sqlite.transaction(target, write=True) as copied:
            if not isinstance(tx, SqliteTransaction):
                copying.copy_into_blank(tx, copied)
            # A damaged store must not push good snapshots out of a rotation.
            if verify and (faults := checking.object_findings(copied)):
                raise StoreUnavailable(
                    f"the store is damaged: {faults[0].message}",
                    hint="No snapshot was taken. Run `memctl fsck`.",
                )

    return snapshot_file.written_beside(path, fill, access.now(), own_keys(access), passphrase)


def _numbered(path: Path, age: int) -> Path:
    return path.with_name(f"{path.name}.{age}") if age else path


def _series(path: Path, keep: int | None) -> list[Path]:
    """FILE, FILE.1 and so on, as far as they exist. Nothing but a snapshot is ever moved or replaced."""
    series = list(takewhile(Path.exists, (_numbered(path, age) for age in count())))
    for each in series[:keep]:
        if snapshot_file.label_of(each) is None:
            raise Conflict(f"{each} exists and is not a snapshot", hint="Choose another name.")
        if keep is None:
            raise Conflict(f"{path} exists", hint="Pass --keep 1 to replace it, or --keep N to rotate N.")
    return list(takewhile(snapshot_file.label_of, series))


def _make_room(series: list[Path], keep: int) -> list[tuple[Path, Path | None]]:
    """Each file, oldest first, with where it went."""
    moves = [
        (each, _numbered(series[0], age + 1) if age + 1 < keep else None) for age, each in enumerate(series)
    ]
    for old, new in reversed(moves):
        if new:
            old.replace(new)
        elif old != series[0]:
            old.unlink()
    return moves[::-1]


def _record(access: Access, path: Path, latest: int, moves: list[tuple[Path, Path | None]]) -> None:
    with access.writing() as tx:
        known = snapshots.recorded(tx)
        for old, new in moves:
            snapshots.remove(tx, old)
            if new:
                snapshots.record(tx, new, known.get(old, snapshots.ANY_REVISION))
        snapshots.record(tx, path, latest)
