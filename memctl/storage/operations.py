"""The operation log."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from memctl.model.caller import Caller
from memctl.model.versions import Move, Operation
from memctl.storage.sqlite import Transaction

_MOVES = msgspec.json.Decoder(tuple[Move, ...])


def add(
    tx: Transaction, kind: str, caller: Caller, time: datetime, moves: Sequence[Move], undoes: int | None
) -> int:
    return tx.insert(
        "INSERT INTO operations (time, kind, author, via, undoes, moves, request) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(
            time.isoformat(),
            kind,
            caller.author,
            caller.via,
            undoes,
            msgspec.json.encode(moves),
            caller.request,
        ),
    )


def for_request(tx: Transaction, request: str, kind: str) -> Operation | None:
    return next(iter(_select(tx, "request = ? AND kind = ?", request, kind)), None)


def _select(tx: Transaction, condition: str, *parameters: object) -> list[Operation]:
    sql = f"SELECT n, time, kind, author, via, undoes, moves FROM operations WHERE {condition}"
    return [
        Operation(n, datetime.fromisoformat(time), kind, author, via, undoes, _MOVES.decode(moves))
        for n, time, kind, author, via, undoes, moves in tx.rows(sql, *parameters)
    ]
