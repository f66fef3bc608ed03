"""Intakes and their targets."""

from datetime import datetime

import msgspec
from msgspec import Struct

from memctl.model.encoding import json_line
from memctl.model.intakes import UNFINISHED, Action, Candidate, Range, State
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Row, Transaction


class Stored(Struct, frozen=True):
    n: int
    span: Range
    time: datetime
    automatic: bool
    candidates: list[Candidate] | None


class StoredTarget(Struct, frozen=True):
    n: int
    intake: int
    name: str
    head: int | None
    expect: str | None
    state: State
    version: int | None
    changes: list[tuple[Action, int]]
    skipped: int
    attempts: int
    error: str | None


def add(tx: Transaction, span: Range, time: datetime, *, automatic: bool) -> int:
    sql = "INSERT INTO intakes (session, span, time, automatic) VALUES (?, ?, ?, ?)"
    return tx.insert(sql, span.session, json_line(span), time.isoformat(), int(automatic))


def get(tx: Transaction, n: int) -> Stored | None:
    row = tx.row("SELECT span, time, automatic, candidates FROM intakes WHERE n = ?", n)
    if row is None:
        return None
    span, time, automatic, candidates = row
    return Stored(
        n,
        msgspec.json.decode(span, type=Range),
        datetime.fromisoformat(time),
        bool(automatic),
        candidates and msgspec.json.decode(candidates, type=list[Candidate]),
    )


def newest(tx: Transaction, limit: int) -> list[int]:
    return [n for (n,) in tx.stream("SELECT n FROM intakes ORDER BY n DESC LIMIT ?", limit)]


def unfinished(tx: Transaction, states: tuple[State, ...] = UNFINISHED) -> list[int]:
    """Newest first."""
    sql = "SELECT DISTINCT intake FROM intake_targets WHERE state IN (?*) ORDER BY intake DESC"
    return [n for (n,) in tx.stream(sql, states)]


def set_candidates(tx: Transaction, n: int, candidates: list[Candidate] | None) -> None:
    body = None if candidates is None else json_line(candidates)
    tx.run("UPDATE intakes SET candidates = ? WHERE n = ?", body, n)


def drop_candidates(tx: Transaction, session: str) -> None:
    """A retry then distils again, from the turns that are left."""
    tx.run("UPDATE intakes SET candidates = NULL WHERE session = ? AND candidates IS NOT NULL", session)


def add_target(tx: Transaction, intake: int, name: str, head: int | None, expect: str | None = None) -> None:
    tx.run(
        "INSERT INTO intake_targets (intake, name, head, expect, state, changes, skipped, attempts)"
        " VALUES (?, ?, ?, ?, 'pending', ?, 0, 0)",
        *(intake, name, head, expect, b"[]"),
    )


def targets(tx: Transaction, intake: int) -> list[StoredTarget]:
    return [_target(row) for row in tx.stream(f"{_SELECT_TARGET} WHERE intake = ? ORDER BY n", intake)]


def target(tx: Transaction, n: int) -> StoredTarget:
    return _target(tx.rows(f"{_SELECT_TARGET} WHERE n = ?", n)[0])


def save_target(tx: Transaction, saved: StoredTarget) -> None:
    tx.run(
        "UPDATE intake_targets SET head = ?, expect = ?, state = ?, version = ?, changes = ?, skipped = ?,"
        " attempts = ?, error = ? WHERE n = ?",
        *(saved.head, saved.expect, saved.state, saved.version, json_line(saved.changes), saved.skipped),
        *(saved.attempts, saved.error, saved.n),
    )
    if not any(each.state in UNFINISHED for each in targets(tx, saved.intake)):
        set_candidates(tx, saved.intake, None)


_SELECT_TARGET = f"SELECT {', '.join(StoredTarget.__struct_fields__)} FROM intake_targets"


def _target(row: Row) -> StoredTarget:
    stored = StoredTarget(*row)
    return msgspec.structs.replace(stored, changes=msgspec.json.decode(row[7], type=list[tuple[Action, int]]))


def _purge(tx: Transaction, erasure: Erasure) -> None:
    if erasure.memories:
        tx.run("UPDATE intakes SET candidates = NULL WHERE candidates IS NOT NULL")


CARE = Care(kept=("intakes", "intake_targets"), erase=_purge)
