"""What was destroyed on purpose, so that an old bundle or transcript cannot bring it back."""

import hmac
import secrets
from collections.abc import Iterable

from memctl.model.encoding import canonical, json_line
from memctl.model.items import Edge, Item, Memory
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

EVERY_HEAD = 0
_SALT = "tombstone_salt"

CARE = Care(kept=("tombstones",))


def bars(tx: Transaction, item: Item, head: int = EVERY_HEAD) -> bool:
    """Whether a bulk path must skip this item rather than put it into the head numbered `head`."""
    salt = tx.meta(_SALT)
    if salt is None:
        return False
    marks = _marks(salt, item)
    if isinstance(item, Edge):
        marks += [_mark(salt, "id", item.evidence)]
    elif not isinstance(item, Memory):
        marks += [_mark(salt, "id", source) for source in item.derived_from]
    return any(_marked(tx, mark, head) for mark in marks)


def bars_text(tx: Transaction, text: str, user: str | None = None) -> bool:
    """Whether a purged memory of this user had just this text."""
    salt = tx.meta(_SALT)
    return salt is not None and _marked(tx, _mark(salt, "text", text.strip(), user), EVERY_HEAD)


def add(tx: Transaction, items: Iterable[Item], head: int = EVERY_HEAD, *, whole: bool = True) -> None:
    """Bar these revisions, and if `whole` also any memory with the id or text of one."""
    salt = tx.meta(_SALT) or secrets.token_hex(16)
    tx.set_meta(_SALT, salt)
    tx.run_many(
        "INSERT INTO tombstones VALUES (?, ?) ON CONFLICT DO NOTHING",
        ((mark, head) for item in items for mark in _marks(salt, item)[: None if whole else 1]),
    )


def _marked(tx: Transaction, mark: bytes, head: int) -> bool:
    return bool(
        tx.value("SELECT 1 FROM tombstones WHERE mark = ? AND head IN (?, ?)", mark, EVERY_HEAD, head)
    )


def _marks(salt: str, item: Item) -> list[bytes]:
    marks = [_mark(salt, "revision", canonical(item))]
    if isinstance(item, Memory):
        marks += [_mark(salt, "id", item.id), _mark(salt, "text", item.text.strip(), item.user)]
    return marks


def _mark(salt: str, *parts: object) -> bytes:
    return hmac.digest(salt.encode(), json_line(parts), "sha256")[:12]
