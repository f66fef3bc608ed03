"""What cognitive-sleep keeps from one night to the next. Any of it may be missing: a run makes it again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyroaring import AbstractBitMap, BitMap

from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Row, Transaction


class Wording(NamedTuple):
    revision: int
    importance: float
    wording: int | None
    terms: bytes


def stored(tx: Transaction, reader: str) -> list[Row]:
    """Nothing if other rules than `reader` made them."""
    return tx.rows("SELECT * FROM wordings") if tx.meta("wordings_by") == reader else []


def add(tx: Transaction, reader: str, made: Sequence[Wording]) -> None:
    if tx.meta("wordings_by") != reader or not tx.value("SELECT max(revision) FROM wordings"):
        for table in CARE.derived:
            tx.run(f"DELETE FROM {table}")
        tx.set_meta("wordings_by", reader)
    # What was purged meanwhile must leave no trace.
    sql = "SELECT n FROM revisions WHERE n IN (?*) AND body IS NOT NULL"
    there = tx.numbers(sql, [each.revision for each in made])
    tx.run_many(
        "INSERT INTO wordings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [each for each in made if each.revision in there],
    )


def share(tx: Transaction, revision: int, twin: int, importance: float) -> None:
    """`twin` has the same text and owner."""
    if row := tx.row("SELECT wording, terms FROM wordings WHERE revision = ?", revision):
        tx.run("INSERT INTO wordings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", twin, importance, *row)


def least_important(tx: Transaction) -> Iterator[int]:
    return (n for (n,) in tx.rows("SELECT revision FROM wordings ORDER BY importance, revision LIMIT 2000"))


def examined(tx: Transaction, head: int) -> BitMap:
    packed = tx.value("SELECT revisions FROM examined WHERE head = ?", head)
    return BitMap.deserialize(packed) if packed else BitMap()


def set_examined(tx: Transaction, head: int, revisions: AbstractBitMap) -> None:
    sql = "INSERT INTO examined VALUES (?, ?) ON CONFLICT (head) DO UPDATE SET revisions = excluded.revisions"
    tx.run(sql, head, BitMap(revisions, optimize=True).serialize())


def _erase(tx: Transaction, erasure: Erasure) -> None:
    tx.run("DELETE FROM wordings WHERE revision IN (?*)", list(erasure.revisions))


CARE: Care = Care(derived=("wordings", "examined"), erase=_erase, check=lambda tx, fresh: ())
