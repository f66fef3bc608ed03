"""The objects' tables, and deriving everything else from them."""

from collections.abc import Iterator

from pyroaring import AbstractBitMap, BitMap

from memctl.model.encoding import decode_item
from memctl.model.versions import Version
from memctl.storage import replay, revisions, versions
from memctl.storage.care import Care, Erasure, cares, differences
from memctl.storage.transaction import Transaction

PARTLY_DERIVED = ("revisions", "versions")
"""Kept tables that have derived columns."""
_FROM_BODY = Version.__struct_fields__[3:]
_BITMAPS = {"versions": "SELECT n, toggled FROM versions", "listings": "SELECT version, live FROM listings"}


def fill_afresh(tx: Transaction, fresh: Transaction, *, bulk: bool = True) -> None:
    """Copy what is kept into an empty store, and derive the rest there. The objects must be sound."""
    for care in cares():
        for table in care.kept:
            if bulk or table not in care.bulky:
                copy_table(tx, fresh, table)
    for n, item_type, body in tx.stream("SELECT n, type, body FROM revisions WHERE body IS NOT NULL"):
        item = decode_item(item_type, body)
        sql = "UPDATE revisions SET created_at = ?, turn = ?, expires_at = ? WHERE n = ?"
        fresh.run(sql, *revisions.time_columns(item), n)
        revisions.index(fresh, n, item)
    for step in replay.steps(tx):
        _derive_version(fresh, step)
    for care in cares():
        if care.rebuild:
            care.rebuild(fresh)


def copy_table(source: Transaction, target: Transaction, table: str) -> None:
    target.run(f"DELETE FROM {table}")
    if first := source.row(f"SELECT * FROM {table} LIMIT 1"):
        slots = ", ".join("?" * len(first))
        target.run_many(f"INSERT INTO {table} VALUES ({slots})", source.stream(f"SELECT * FROM {table}"))


def packed(numbers: AbstractBitMap) -> bytes:
    return BitMap(numbers, optimize=True).serialize()


def _derive_version(tx: Transaction, step: replay.Step) -> None:
    tx.run_many("INSERT INTO changes VALUES (?, ?)", ((revision, step.n) for revision in step.toggled))
    if step.stored:
        columns = ", ".join(f"{name} = ?" for name in (*_FROM_BODY, "toggled"))
        values = versions.derived_columns(tx, step.stored, step.message)
        tx.run(f"UPDATE versions SET {columns} WHERE n = ?", *values, packed(step.toggled), step.n)
        if step.is_cut or step.stored.number % versions.LISTING_EVERY == 0:
            tx.run("INSERT INTO listings VALUES (?, ?)", step.n, packed(step.live))


def _check(tx: Transaction, fresh: Transaction) -> Iterator[str]:
    yield from differences(tx, fresh, "revisions", "n, created_at, turn, expires_at")
    yield from differences(tx, fresh, "versions", versions.COLUMNS)
    yield from differences(tx, fresh, "changes")
    yield from differences(tx, fresh, "facets")
    for table, sql in _BITMAPS.items():
        found: dict[int, bytes] = dict(tx.stream(sql))
        expected: dict[int, bytes] = dict(fresh.stream(sql))
        if found.keys() != expected.keys() or not all(_same_set(found[n], expected[n]) for n in found):
            yield f"the bitmaps in {table} do not agree with the objects"


def _same_set(found: bytes, expected: bytes) -> bool:
    """One set has several packed forms."""
    try:
        return found == expected or BitMap.deserialize(found) == BitMap.deserialize(expected)
    except ValueError, TypeError, IndexError:
        return False


def _erase(tx: Transaction, erasure: Erasure) -> None:
    going = BitMap(erasure.revisions)
    sql = "SELECT n, toggled FROM versions WHERE n IN (SELECT version FROM changes WHERE revision IN (?*))"
    for n, toggled in tx.rows(sql, going):
        tx.run("UPDATE versions SET toggled = ? WHERE n = ?", packed(BitMap.deserialize(toggled) - going), n)
    for (n,) in tx.rows("SELECT version FROM listings"):
        live = BitMap.deserialize(tx.value("SELECT live FROM listings WHERE version = ?", n))
        if live.intersect(going):
            tx.run("UPDATE listings SET live = ? WHERE version = ?", packed(live - going), n)
    for table in ("changes", "facets"):
        tx.run(f"DELETE FROM {table} WHERE revision IN (?*)", going)


CARE = Care(
    kept=("meta", "revisions", "purged", "version_bodies", "versions", "cuts", "heads", "operations"),
    derived=("listings", "changes", "facets"),
    erase=_erase,
    check=_check,
)
