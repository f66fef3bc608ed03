"""Revisions: each stored once under its hash, and known everywhere else by its number."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import islice
from typing import cast

from pyroaring import AbstractBitMap, BitMap

from memctl.model.encoding import canonical, decode_item, digest
from memctl.model.errors import BadInput
from memctl.model.items import Item, Memory, type_name
from memctl.model.times import microseconds
from memctl.storage import facets, keywords, tenancy, traits, vectors
from memctl.storage.transaction import Transaction

Numbers = Collection[int] | AbstractBitMap
_FEW = 2000
"""So few revisions are quicker to sort than to find in the index of all."""


def put(tx: Transaction, item: Item) -> int:
    tenancy.check_revision(tx, item)
    body = canonical(item)
    body_hash = digest(body)
    if known := tx.row("SELECT n, body IS NULL FROM revisions WHERE hash = ?", body_hash):
        number, purged = known
        if purged:
            raise BadInput(
                f"{item.id} was purged and cannot be brought back", hint="Write it anew if it is wanted."
            )
        return int(number)
    n = tx.insert(
        "INSERT INTO revisions (hash, type, item, created_at, turn, expires_at, body) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (hash) DO NOTHING",
        *(body_hash, type_name(item), item.id, *time_columns(item), body),
    )
    if not n:
        # The writer of another head was first.
        return number_of(tx, item)
    index(tx, n, item)
    return n


def number_of(tx: Transaction, item: Item) -> int:
    """0 if the store has never held this revision."""
    return int(tx.value("SELECT n FROM revisions WHERE hash = ?", digest(canonical(item))) or 0)


def time_columns(item: Item) -> tuple[int | None, int, int | None]:
    if not isinstance(item, Memory):
        return None, 0, None
    expiry = microseconds(item.expires_at) if item.expires_at else None
    return microseconds(item.created_at), item.turn or 0, expiry


def index(tx: Transaction, n: int, item: Item) -> None:
    """Enter a revision in everything that is derived from it."""
    facets.add(tx, n, item)
    if isinstance(item, Memory):
        keywords.add(tx, n, item)
        traits.add(tx, n, item)
        vectors.request(tx, n)


def stream(tx: Transaction, numbers: Numbers) -> Iterator[tuple[int, Item]]:
    sql = "SELECT n, type, body FROM revisions WHERE n IN (?*) AND body IS NOT NULL"
    for n, item_type, body in tx.stream(sql, list(tenancy.own(tx, numbers))):
        yield n, decode_item(item_type, body)


def items(tx: Transaction, numbers: Numbers) -> dict[int, Item]:
    return dict(stream(tx, numbers))


def memories(tx: Transaction, numbers: Numbers) -> dict[int, Memory]:
    """For numbers that are known to be memories'."""
    return cast("dict[int, Memory]", items(tx, numbers))


def item(tx: Transaction, n: int) -> Item:
    return items(tx, [n])[n]


def ids(tx: Transaction, numbers: Numbers) -> dict[int, str]:
    return dict(tx.rows("SELECT n, item FROM revisions WHERE n IN (?*)", list(numbers)))


def ids_and_hashes(tx: Transaction, numbers: Numbers) -> Iterator[tuple[int, str, bytes]]:
    return tx.stream("SELECT n, item, hash FROM revisions WHERE n IN (?*)", list(numbers))


def of_item(tx: Transaction, item_id: str) -> BitMap:
    return BitMap(n for (n,) in tx.stream("SELECT n FROM revisions WHERE item = ?", item_id))


def of_items(tx: Transaction, item_ids: Collection[str]) -> BitMap:
    return tx.numbers("SELECT n FROM revisions WHERE item IN (?*)", list(item_ids))


def with_id_prefix(tx: Transaction, prefix: str) -> BitMap:
    return tx.numbers("SELECT n FROM revisions WHERE item >= ? AND item < ?", prefix, f"{prefix}~")


def created_before(tx: Transaction, moment: datetime) -> BitMap:
    return tx.numbers("SELECT n FROM revisions WHERE created_at < ?", microseconds(moment))


def created_after(tx: Transaction, moment: datetime) -> BitMap:
    return tx.numbers("SELECT n FROM revisions WHERE created_at > ?", microseconds(moment))


def expired_by(tx: Transaction, moment: datetime) -> BitMap:
    return tx.numbers("SELECT n FROM revisions WHERE expires_at <= ?", microseconds(moment))


def newest(tx: Transaction, among: AbstractBitMap, count: int) -> BitMap:
    """The `count` newest of some memories. Turn, then id, settles which of one time is newer."""
    sql = "SELECT n FROM revisions WHERE {} ORDER BY created_at DESC, turn DESC, item DESC"
    if len(among) <= _FEW:
        rows = tx.stream(sql.format("n IN (?*) AND +created_at IS NOT NULL"), list(among))
    else:
        rows = tx.stream(sql.format("created_at IS NOT NULL"))
    return BitMap(islice((n for (n,) in rows if n in among), count))
