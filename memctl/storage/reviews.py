"""Candidates that wait for a person."""

from collections.abc import Collection

import msgspec
from msgspec import Struct

from memctl.model.encoding import json_line
from memctl.model.intakes import Candidate
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Transaction


class Held(Struct, frozen=True):
    n: int
    target: int
    session: str
    reason: str
    replaces: str | None
    candidate: Candidate


def hold(
    tx: Transaction,
    target: int,
    session: str,
    mark: str,
    candidate: Candidate,
    reason: str,
    replaces: str | None,
) -> bool:
    """False if a candidate with this mark has been held before."""
    if tx.value("SELECT 1 FROM reviews WHERE mark = ?", mark):
        return False
    tx.run(
        "INSERT INTO reviews (target, session, mark, reason, replaces, candidate) VALUES (?, ?, ?, ?, ?, ?)",
        *(target, session, mark, reason, replaces, json_line(candidate)),
    )
    return True


def waiting(tx: Transaction, target: int | None = None) -> list[Held]:
    sql = "SELECT n, target, session, reason, replaces, candidate FROM reviews WHERE candidate IS NOT NULL"
    rows = tx.rows(sql) if target is None else tx.rows(f"{sql} AND target = ?", target)
    return [
        Held(n, of, session, reason, replaces, msgspec.json.decode(body, type=Candidate))
        for n, of, session, reason, replaces, body in sorted(rows)
    ]


def count(tx: Transaction) -> int:
    return int(tx.value("SELECT count(*) FROM reviews WHERE candidate IS NOT NULL"))


def settle(tx: Transaction, n: int, *, ask_again: bool) -> None:
    """An accepted candidate may be asked about again, once the write has been undone."""
    unmarked = ", mark = ''" if ask_again else ""
    tx.run(f"UPDATE reviews SET candidate = NULL{unmarked} WHERE n = ?", n)


def drop_citing(tx: Transaction, session: str, numbers: Collection[int]) -> None:
    for held in waiting(tx):
        if held.session == session and any(number in numbers for number in held.candidate.turns):
            settle(tx, held.n, ask_again=True)


def _purge(tx: Transaction, erasure: Erasure) -> None:
    for held in waiting(tx) if erasure.memories else ():
        if erasure.quoted_in(held.candidate.text):
            settle(tx, held.n, ask_again=True)


CARE = Care(kept=("reviews",), erase=_purge)
