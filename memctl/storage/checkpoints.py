"""The table of checkpoints."""

import os
from collections.abc import Collection
from datetime import datetime

import msgspec

from memctl.model.checkpoints import Record, Sizes
from memctl.storage import chunks
from memctl.storage.transaction import Row, Transaction

_FIELDS = Record.__struct_fields__
_COLUMNS = ", ".join(_FIELDS)
_HEADS = msgspec.json.Decoder(dict[int, int])
_ALL = 2**31


def add(tx: Transaction, record: Record) -> None:
    tx.run(f"INSERT INTO checkpoints ({_COLUMNS}) VALUES ({', '.join('?' * len(_FIELDS))})", *_row(record))


def update(tx: Transaction, record: Record) -> None:
    assignments = ", ".join(f"{name} = ?" for name in _FIELDS)
    tx.run(f"UPDATE checkpoints SET {assignments} WHERE id = ?", *_row(record), record.id)


def delete(tx: Transaction, ids: Collection[str]) -> None:
    tx.run("DELETE FROM checkpoints WHERE id IN (?*)", list(ids))


def get(tx: Transaction, checkpoint_id: str) -> Record | None:
    return next(iter(_select(tx, "id = ?", checkpoint_id)), None)


def with_prefix(tx: Transaction, prefix: str) -> list[Record]:
    return _select(tx, "id >= ? AND id < ?", prefix, f"{prefix}g", limit=5)


def everything(tx: Transaction) -> list[Record]:
    """Newest first, as all lists here are, and with those in the trash."""
    return _select(tx, "1 = 1")


def of_workspace(tx: Transaction, workspace: bytes, limit: int = _ALL) -> list[Record]:
    return _select(tx, "workspace = ?", workspace, limit=limit)


def named(tx: Transaction, workspace: bytes) -> list[Record]:
    return _select(tx, "workspace = ? AND name IS NOT NULL", workspace)


def last_session_in(tx: Transaction, workspace: bytes) -> str | None:
    """The one last spoken in there, by its turns or by the checkpoints taken before its prompts."""
    inside = workspace + os.fsencode(os.sep)
    sql = "SELECT updated_at, id FROM sessions WHERE turns > 0 AND (folder = ? OR substr(folder, 1, ?) = ?)"
    rows = tx.rows(sql, workspace, len(inside), inside)
    found = [(datetime.fromisoformat(time), session) for time, session in rows]
    prompted = _select(tx, "workspace = ? AND cause = 'prompt' AND session IS NOT NULL", workspace, limit=1)
    found += [(each.time, each.session) for each in prompted]
    return max(found)[1] if found else None


def sizes(tx: Transaction) -> Sizes:
    [(count, logical)] = tx.rows("SELECT count(*), coalesce(sum(size), 0) FROM checkpoints")
    return Sizes(count=count, logical=logical, stored=chunks.stored_bytes(tx))


def _select(tx: Transaction, condition: str, *parameters: object, limit: int = _ALL) -> list[Record]:
    sql = f"SELECT {_COLUMNS} FROM checkpoints WHERE {condition} ORDER BY n DESC LIMIT ?"
    found = []
    for row in tx.stream(sql, *parameters, limit):
        fields = dict(zip(_FIELDS, row, strict=True))
        fields |= {"heads": _HEADS.decode(fields["heads"]), "pinned": bool(fields["pinned"])}
        found.append(msgspec.convert(fields, Record))
    return found


def _row(record: Record) -> Row:
    fields = msgspec.to_builtins(record, builtin_types=[bytes])
    fields |= {"heads": msgspec.json.encode(record.heads).decode(), "pinned": int(record.pinned)}
    return tuple(fields[name] for name in _FIELDS)
