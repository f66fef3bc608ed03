"""The operation log."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import msgspec

from memctl.model.caller import Caller
from memctl.model.errors import NotFound
from memctl.model.versions import Move, Operation
from memctl.storage.transaction import Transaction

_PAGE = 50
_MOVES = msgspec.json.Decoder(tuple[Move, ...])


def add(
    tx: Transaction,
    kind: str,
    caller: Caller,
    time: datetime,
    moves: Sequence[Move],
    undoes: int | None,
    session: str | None,
) -> int:
    return tx.insert(
        "INSERT INTO operations (time, kind, author, via, undoes, moves, request, session) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(time.isoformat(), kind, caller.author, caller.via, undoes),
        *(msgspec.json.encode(moves), caller.request, session),
    )


def for_request(tx: Transaction, request: str, kind: str) -> Operation | None:
    return next(iter(_select(tx, "request = ? AND kind = ?", request, kind)), None)


def get(tx: Transaction, n: int) -> Operation:
    found = _select(tx, "n = ?", n) if 0 < n < 2**63 else []
    if not found:
        raise NotFound(f"there is no operation {n}", hint="See the operations with `memctl op log`.")
    return found[0]


def newest_first(
    tx: Transaction, *, author: str | None = None, vias: Sequence[str] = ()
) -> Iterator[Operation]:
    """All of them, or those that `author` made through one of `vias`."""
    whose, parameters = ("author = ? AND via IN (?*) AND", (author, vias)) if author else ("", ())
    before = 2**62
    while page := _select(tx, f"{whose} n < ? ORDER BY n DESC LIMIT {_PAGE}", *parameters, before):
        yield from page
        before = page[-1].n


def last_undo_of(tx: Transaction, n: int) -> int | None:
    found: int | None = tx.value("SELECT max(n) FROM operations WHERE undoes = ?", n)
    return found


def _select(tx: Transaction, condition: str, *parameters: object) -> list[Operation]:
    sql = f"SELECT n, time, kind, author, via, undoes, moves, session FROM operations WHERE {condition}"
    return [
        Operation(n, datetime.fromisoformat(time), kind, author, via, undoes, _MOVES.decode(moves), session)
        for n, time, kind, author, via, undoes, moves, session in tx.rows(sql, *parameters)
    ]
