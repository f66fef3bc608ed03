"""The only SQL that destroys objects: for `purge`, and for `gc`."""

from collections.abc import Collection

from pyroaring import AbstractBitMap, BitMap

from memctl.storage import replay, versions
from memctl.storage.care import PURGED
from memctl.storage.object_care import packed
from memctl.storage.transaction import Transaction


def unpurged(tx: Transaction) -> BitMap:
    return tx.numbers("SELECT n FROM revisions") - tx.numbers("SELECT revision FROM purged")


def purged_ids(tx: Transaction) -> set[str]:
    """The memories of which no revision is left."""
    sql = """SELECT item FROM purged JOIN revisions gone ON gone.n = revision WHERE type = 'memory'
        AND NOT EXISTS (SELECT 1 FROM revisions WHERE item = gone.item AND body IS NOT NULL)"""
    return {item for (item,) in tx.stream(sql)}


def blank_revisions(tx: Transaction, numbers: AbstractBitMap) -> None:
    """The hashes stay, so that every version that names them still verifies."""
    blank = "body = NULL, created_at = NULL, turn = 0, expires_at = NULL"
    tx.run(f"UPDATE revisions SET {blank} WHERE n IN (?*)", numbers)
    tx.run_many("INSERT INTO purged VALUES (?)", ((n,) for n in numbers))


def messages(tx: Transaction) -> dict[int, str]:
    return dict(tx.stream("SELECT n, message FROM versions WHERE message NOT IN ('', ?)", PURGED))


def blank_messages(tx: Transaction, numbers: Collection[int]) -> None:
    tx.run("UPDATE versions SET message = ? WHERE n IN (?*)", PURGED, list(numbers))


def versions_changing(tx: Transaction, revisions: AbstractBitMap) -> BitMap:
    return tx.numbers("SELECT version FROM changes WHERE revision IN (?*)", revisions)


def cut_at(tx: Transaction, n: int) -> None:
    """Give a version its full listing, so that it no longer needs those before it."""
    live = versions.live(tx, n)
    sql = "INSERT INTO cuts VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    tx.run(sql, n, replay.listing_hash(tx, live), packed(live))
    tx.run("INSERT INTO listings VALUES (?, ?) ON CONFLICT DO NOTHING", n, packed(live))


def drop(tx: Transaction, old_versions: AbstractBitMap, old_revisions: AbstractBitMap) -> None:
    """A dropped version keeps its row, which numbers, merges and the operation log refer to."""
    tx.run("UPDATE versions SET message = '' WHERE n IN (?*)", old_versions)
    for table in ("version_bodies", "listings", "cuts"):
        tx.run(f"DELETE FROM {table} WHERE version IN (?*)", old_versions)
    tx.run("DELETE FROM revisions WHERE n IN (?*)", old_revisions)
