"""The targets of automatic intake, and its queue: one row for each session and head."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Struct

from memctl.model.encoding import json_line
from memctl.model.mounts import Place
from memctl.model.times import microseconds
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

CARE = Care(kept=("automatic_targets", "intake_queue"))


class Chosen(Struct, frozen=True):
    head: int
    since: datetime


class Queued(Struct, frozen=True):
    session: str
    head: int
    position: int
    user_turns: int
    tokens: int
    arrived: int
    flushed: int
    intake: int | None
    held_until: int


def chosen(tx: Transaction, places: Sequence[Place]) -> tuple[Place | None, list[Chosen]]:
    """The first of the places that has made a choice, and its targets."""
    sql = "SELECT place, targets FROM automatic_targets WHERE place IN (?*)"
    found: dict[str, bytes] = dict(tx.rows(sql, [place.key for place in places]))
    for place in places:
        if place.key in found:
            return place, msgspec.json.decode(found[place.key], type=list[Chosen])
    return None, []


def choose(tx: Transaction, place: Place, targets: list[Chosen]) -> None:
    body = json_line(targets)
    sql = "INSERT INTO automatic_targets VALUES (?, ?) ON CONFLICT (place) DO UPDATE SET targets = ?"
    tx.run(sql, place.key, body, body)


def anyone_has_chosen(tx: Transaction) -> bool:
    return bool(tx.value("SELECT 1 FROM automatic_targets LIMIT 1"))


def enqueue(tx: Transaction, session: str, head: int, position: int, now: datetime) -> None:
    """`position` counts only if the head is new to the session."""
    tx.run(
        "INSERT INTO intake_queue VALUES (?, ?, ?, 0, 0, ?, 0, NULL, 0)"
        " ON CONFLICT (session, head) DO UPDATE SET arrived = excluded.arrived",
        *(session, head, position, microseconds(now)),
    )
    recount(tx, session)


def start_over(tx: Transaction, session: str, head: int) -> None:
    sql = "UPDATE intake_queue SET position = 0 WHERE session = ? AND head = ? AND intake IS NULL"
    tx.run(sql, session, head)
    recount(tx, session)


def entries(tx: Transaction) -> list[tuple[str, int, int | None]]:
    """Each row's session, head and intake."""
    return tx.rows("SELECT session, head, intake FROM intake_queue")


def remove(tx: Transaction, session: str, head: int) -> None:
    tx.run("DELETE FROM intake_queue WHERE session = ? AND head = ?", session, head)


def waiting(tx: Transaction) -> list[Queued]:
    """The rows that have turns to take in, for heads that exist."""
    sql = (
        f"SELECT {', '.join(Queued.__struct_fields__)} FROM intake_queue"
        " WHERE tokens > 0 AND head IN (SELECT n FROM heads WHERE folded IS NOT NULL)"
    )
    return [Queued(*row) for row in tx.stream(f"{sql} ORDER BY arrived, session, head")]


def flush(tx: Transaction, session: str) -> None:
    """Make the turns so far due, however few they are."""
    sql = "UPDATE intake_queue SET flushed = (SELECT max(number) FROM turns WHERE session = ?)"
    tx.run(f"{sql} WHERE session = ?", session, session)


def hold(tx: Transaction, row: Queued, intake: int, until: datetime) -> None:
    sql = "UPDATE intake_queue SET intake = ?, held_until = ? WHERE session = ? AND head = ?"
    tx.run(sql, intake, microseconds(until), row.session, row.head)


def hold_intake(tx: Transaction, session: str, intake: int, until: datetime) -> None:
    sql = "UPDATE intake_queue SET held_until = ? WHERE session = ? AND intake = ?"
    tx.run(sql, microseconds(until), session, intake)


def advance(tx: Transaction, session: str, head: int | None, intake: int | None, position: int) -> None:
    """Call it in the transaction in which the intake's target finishes. Other intakes move nothing."""
    tx.run(
        "UPDATE intake_queue SET position = ?, intake = NULL, held_until = 0"
        " WHERE session = ? AND head = ? AND coalesce(intake, 0) = ?",
        *(position, session, head, intake or 0),
    )
    recount(tx, session)


def recount(tx: Transaction, session: str) -> None:
    later = "FROM turns t WHERE t.session = intake_queue.session AND t.number > intake_queue.position"
    tx.run(
        f"UPDATE intake_queue SET user_turns = (SELECT count(*) {later} AND role = 'user' AND t.tokens > 0),"
        f" tokens = (SELECT coalesce(sum(t.tokens), 0) {later} AND role <> 'tool') WHERE session = ?",
        session,
    )
