"""Bases: what each bundle held when this store last wrote or read it."""

import os
from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct
from pyroaring import AbstractBitMap, BitMap

from memctl.model.encoding import digest
from memctl.storage import revisions
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Row, Transaction


class BaseKey(Struct, frozen=True):
    folder: str
    branch: str
    """Git's name for it, or the commit where none is checked out. Empty outside a repository."""
    head: int
    selection: str


class Details(Struct, frozen=True, kw_only=True):
    time: datetime
    stamp: str = ""
    """Of the files, to see without reading them that they are untouched."""
    commit: str | None = None
    """The one that git had checked out."""
    exported: int | None = None
    """The version that was last exported."""
    intact: bool = False
    """The files were just what that export wrote."""
    committed: str | None = None
    """Stands for the store's tags at the time, if that export was committed."""
    asked: bool = False
    """This store chose the selection, rather than finding it in the folder."""
    imported: int | None = None
    """The version that an import made since then."""
    aliases: dict[str, str] = {}
    """The head's id for a memory that the bundle has under another."""
    marks: tuple[str, ...] = ()
    """Stand for the exports that the folder has held, oldest first."""


class Base(Struct, frozen=True):
    key: BaseKey
    held: AbstractBitMap
    """The revisions that the bundle held."""
    past: AbstractBitMap
    """Those, and all that it held before."""
    details: Details


class Sync(Struct, frozen=True, kw_only=True):
    """A folder's last sync."""

    time: datetime
    failure: str | None = None
    merged: str | None = None
    """The newest commit of the remote that the store has taken in."""
    head: int = 0
    """The head that took it in, or 0 for all heads."""


def base(tx: Transaction, key: BaseKey) -> Base | None:
    sql = "SELECT * FROM bundle_bases WHERE folder = ? AND branch = ? AND head = ? AND selection = ?"
    row = tx.row(sql, *_columns(key))
    return _base(row) if row else None


def of_folder(tx: Transaction, folder: str) -> list[Base]:
    """Newest first."""
    return _newest_first(tx.rows("SELECT * FROM bundle_bases WHERE folder = ?", os.fsencode(folder)))


def exports_of(tx: Transaction, head: int) -> list[tuple[str, Details]]:
    """The folders that the head was exported to, oldest first."""
    rows = tx.rows("SELECT folder, details FROM bundle_bases WHERE head = ?", head)
    found = ((os.fsdecode(folder), msgspec.json.decode(details, type=Details)) for folder, details in rows)
    return sorted((each for each in found if each[1].exported), key=lambda each: each[1].time)


def save(tx: Transaction, new: Base) -> None:
    _store(tx, new)
    note_copies(tx, new.key.folder, new.held)


def drop(tx: Transaction, folder: str, branch: str) -> None:
    tx.run("DELETE FROM bundle_bases WHERE folder = ? AND branch = ?", os.fsencode(folder), branch)


def lines(tx: Transaction, numbers: AbstractBitMap) -> list[tuple[int, str, bytes]]:
    """Each revision's number, its item's id and its canonical JSON."""
    return tx.rows("SELECT n, item, body FROM revisions WHERE n IN (?*) AND body IS NOT NULL", numbers)


def bodies(tx: Transaction, numbers: AbstractBitMap) -> list[bytes]:
    among, *parameters = _among("n", numbers)
    sql = f"SELECT body FROM revisions WHERE {among} AND body IS NOT NULL"
    return [body for (body,) in tx.stream(sql, *parameters)]


def _among(column: str, numbers: AbstractBitMap) -> tuple[str, *tuple[object, ...]]:
    """A condition and its parameters. Most of a store is picked quicker by naming the rest."""
    last = numbers.max() if numbers else 0
    if 2 * len(numbers) > last:
        return f"{column} <= ? AND {column} NOT IN (?*)", last, BitMap(range(last)) - numbers
    return f"{column} IN (?*)", numbers


def known(tx: Transaction, bodies: Iterable[bytes]) -> set[bytes]:
    """Those that are some revision's canonical JSON."""
    return {body for body in bodies if tx.value("SELECT n FROM revisions WHERE hash = ?", digest(body))}


def spellings(tx: Transaction, numbers: AbstractBitMap) -> list[str]:
    """Of the entities that these revisions mention."""
    among, *parameters = _among("revision + 0", numbers)
    sql = f"SELECT DISTINCT value FROM facets WHERE name = 'spelled' AND {among}"
    return [value for (value,) in tx.stream(sql, *parameters)]


def syncs(tx: Transaction) -> dict[str, Sync]:
    rows = tx.rows("SELECT folder, body FROM bundle_syncs ORDER BY folder")
    return {os.fsdecode(folder): msgspec.json.decode(body, type=Sync) for folder, body in rows}


def note_sync(tx: Transaction, folder: str, sync: Sync) -> None:
    sql = "INSERT INTO bundle_syncs VALUES (?, ?) ON CONFLICT (folder) DO UPDATE SET body = excluded.body"
    tx.run(sql, os.fsencode(folder), msgspec.json.encode(sync))


def note_copies(tx: Transaction, folder: str, held: AbstractBitMap) -> None:
    packed = tx.value("SELECT ever FROM bundle_folders WHERE folder = ?", os.fsencode(folder))
    _set_copies(tx, os.fsencode(folder), held | BitMap.deserialize(packed) if packed else held)


def _set_copies(tx: Transaction, folder: bytes, ever: AbstractBitMap) -> None:
    sql = "INSERT INTO bundle_folders VALUES (?, ?) ON CONFLICT (folder) DO UPDATE SET ever = excluded.ever"
    tx.run(sql, folder, _packed(ever))


def _store(tx: Transaction, new: Base) -> None:
    tx.run(
        """INSERT INTO bundle_bases VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (folder, branch, head, selection)
        DO UPDATE SET held = excluded.held, past = excluded.past, details = excluded.details""",
        *(*_columns(new.key), _packed(new.held), _packed(new.past), msgspec.json.encode(new.details)),
    )


def _columns(key: BaseKey) -> Row:
    return os.fsencode(key.folder), key.branch, key.head, key.selection


def _base(row: Row) -> Base:
    key = BaseKey(os.fsdecode(row[0]), *row[1:4])
    return Base(
        key, BitMap.deserialize(row[4]), BitMap.deserialize(row[5]), msgspec.json.decode(row[6], type=Details)
    )


def _newest_first(rows: list[Row]) -> list[Base]:
    return sorted(map(_base, rows), key=lambda each: each.details.time, reverse=True)


def _packed(numbers: AbstractBitMap) -> bytes:
    return BitMap(numbers, optimize=True).serialize()


def _erase(tx: Transaction, erasure: Erasure) -> None:
    going = BitMap(erasure.revisions)
    for old in map(_base, tx.rows("SELECT * FROM bundle_bases")):
        if old.past & going:
            details = msgspec.structs.replace(old.details, intact=False)
            _store(tx, Base(old.key, old.held - going, old.past - going, details))
    for folder, packed in tx.rows("SELECT folder, ever FROM bundle_folders"):
        ever = BitMap.deserialize(packed)
        if lost := ever & going:
            # Other revisions of those items stand in, so that a later purge still names the folder.
            stand_ins = revisions.of_items(tx, {erasure.revisions[n].id for n in lost})
            _set_copies(tx, folder, (ever | stand_ins) - going)


def _copies(tx: Transaction, erasure: Erasure) -> list[str]:
    going = BitMap(erasure.revisions)
    rows = tx.rows("SELECT folder, ever FROM bundle_folders ORDER BY folder")
    return [f"bundle {os.fsdecode(folder)}" for folder, packed in rows if BitMap.deserialize(packed) & going]


CARE = Care(kept=("bundle_bases", "bundle_folders", "bundle_syncs"), erase=_erase, copies=_copies)
