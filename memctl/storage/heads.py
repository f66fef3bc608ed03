"""Heads: names that point at versions."""

import secrets
from datetime import datetime

from pyroaring import BitMap

from memctl.model.encoding import digest
from memctl.model.refs import folded
from memctl.model.versions import Head, VersionObject
from memctl.storage import tenancy, versions
from memctl.storage.transaction import Transaction

FIRST_HEAD = "main"
_SELECT = "SELECT n, name, version, base FROM heads"


def named(tx: Transaction, name: str) -> Head | None:
    row = tx.row(f"{_SELECT} WHERE folded = ?", folded(name))
    return Head(*row) if row and tenancy.sees_head(tx, row[0]) else None


def get(tx: Transaction, n: int) -> Head:
    """Also a deleted head."""
    return Head(*tx.rows(f"{_SELECT} WHERE n = ?", n)[0])


def existing(tx: Transaction) -> list[Head]:
    rows = tx.rows(f"{_SELECT} WHERE folded IS NOT NULL ORDER BY folded")
    return [Head(*row) for row in rows if tenancy.sees_head(tx, row[0])]


def oldest(tx: Transaction) -> Head:
    """`main`, under whatever name it has now; once that is deleted, the head made after it."""
    rows = tx.rows(f"{_SELECT} WHERE folded IS NOT NULL ORDER BY n")
    return next(Head(*row) for row in rows if tenancy.sees_head(tx, row[0]))


def name_of(tx: Transaction, n: int) -> str | None:
    """None for a deleted head."""
    name: str | None = tx.value("SELECT name FROM heads WHERE n = ? AND folded IS NOT NULL", n)
    return name if tenancy.sees_head(tx, n) else None


def set_name(tx: Transaction, n: int, name: str | None) -> None:
    """None deletes the head."""
    tx.run(
        "UPDATE heads SET name = coalesce(?, name), folded = ? WHERE n = ?", name, name and folded(name), n
    )


def add_fork(tx: Transaction, name: str, base: int) -> Head:
    sql = "INSERT INTO heads (name, folded, version, base) VALUES (?, ?, ?, ?)"
    return get(tx, tx.insert(sql, name, folded(name), base, base))


def add_empty(tx: Transaction, name: str, time: datetime, author: str, via: str) -> Head:
    n = tx.insert("INSERT INTO heads (name, folded, version) VALUES (?, ?, 0)", name, folded(name))
    message = "empty head"
    start = VersionObject(
        number=0,
        time=time,
        author=author,
        via=via,
        action="start",
        message=digest(message.encode()).hex(),
        nonce=secrets.token_hex(8),
    )
    move(tx, n, versions.add(tx, n, start, message, BitMap(), BitMap()).n)
    return get(tx, n)


def move(tx: Transaction, n: int, version: int) -> None:
    tx.run("UPDATE heads SET version = ? WHERE n = ?", version, n)
