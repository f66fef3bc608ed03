"""Tags: fixed names for versions."""

from memctl.model.refs import folded
from memctl.model.versions import Tag
from memctl.storage import tenancy
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

_SELECT = "SELECT name, head, version FROM tags"


def named(tx: Transaction, name: str) -> Tag | None:
    row = tx.row(f"{_SELECT} WHERE folded = ?", folded(name))
    return Tag(*row) if row and tenancy.sees_head(tx, row[1]) else None


def existing(tx: Transaction) -> list[Tag]:
    return [Tag(*row) for row in tx.rows(f"{_SELECT} ORDER BY folded") if tenancy.sees_head(tx, row[1])]


def add(tx: Transaction, tag: Tag) -> None:
    tx.run("INSERT INTO tags VALUES (?, ?, ?, ?)", folded(tag.name), tag.name, tag.head, tag.version)


def remove(tx: Transaction, name: str) -> None:
    tx.run("DELETE FROM tags WHERE folded = ?", folded(name))


CARE = Care(kept=("tags",), holds=lambda tx: [tag.version for tag in existing(tx)])
