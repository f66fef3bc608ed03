"""What ties turns to transcripts, so that neither reading one again nor a hook doubles a turn."""

from memctl.model.turns import Turn
from memctl.storage import turns
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

CARE = Care(kept=("bookmarks",))


def with_key(tx: Transaction, session: str, key: str) -> list[Turn]:
    return sorted(turns.select(tx, session, "key = ?", key), key=lambda turn: turn.number)


def claim(tx: Transaction, session: str, digest: str, key: str) -> Turn | None:
    """The first turn with this digest that came by itself, which from now on has the key."""
    number = tx.value(
        "SELECT min(number + 0) FROM turns WHERE session = ? AND digest = ? AND key IS NULL", session, digest
    )
    if number is None:
        return None
    tx.run("UPDATE turns SET key = ? WHERE session = ? AND number = ?", key, session, number)
    return turns.get(tx, session, number)


def unclaimed_child(tx: Transaction, session: str, parent: int | None) -> int | None:
    """The newest turn that follows `parent` and that no transcript has shown yet."""
    sql = "SELECT max(number + 0) FROM turns WHERE session = ? AND key IS NULL AND parent "
    child: int | None = (
        tx.value(f"{sql} IS NULL", session) if parent is None else tx.value(f"{sql} = ?", session, parent)
    )
    return child


def not_yet_appended(tx: Transaction, session: str, digest: str) -> list[Turn]:
    """The turns with this digest that only a transcript has shown."""
    return turns.select(tx, session, "digest = ? AND appended = 0", digest)


def mark_appended(tx: Transaction, turn: Turn) -> None:
    tx.run("UPDATE turns SET appended = 1 WHERE session = ? AND number = ?", turn.session, turn.number)


def was_captured(tx: Transaction, turn: Turn) -> bool:
    return bool(
        tx.value("SELECT captured FROM turns WHERE session = ? AND number = ?", turn.session, turn.number)
    )


def mark_captured(tx: Transaction, turn: Turn) -> None:
    tx.run("UPDATE turns SET captured = 1 WHERE session = ? AND number = ?", turn.session, turn.number)


def latest_turn(tx: Transaction) -> int:
    """A point in the store's whole log, for `times_read`."""
    return int(tx.value("SELECT max(n) FROM turns") or 0)


def times_read(tx: Transaction, session: str, digest: str, up_to: int) -> int:
    sql = "SELECT count(*) FROM turns WHERE session = ? AND digest = ? AND key IS NOT NULL AND n + 0 <= ?"
    return int(tx.value(sql, session, digest, up_to))


def went_back_since(tx: Transaction, head: int, version_number: int) -> bool:
    sql = "SELECT 1 FROM versions WHERE line = ? AND number > ? AND action IN ('rollback', 'undo') LIMIT 1"
    return bool(tx.value(sql, head, version_number))


def bookmark(tx: Transaction, file: str) -> bytes | None:
    body: bytes | None = tx.value("SELECT body FROM bookmarks WHERE file = ?", file)
    return body


def set_bookmark(tx: Transaction, file: str, body: bytes) -> None:
    tx.run("INSERT INTO bookmarks VALUES (?, ?) ON CONFLICT (file) DO UPDATE SET body = ?", file, body, body)
