"""Recall counts and feedback, by memory id."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from memctl.model.usage import Feedback, Use
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Transaction


def add_recalls(tx: Transaction, recalls: Iterable[tuple[str, int, datetime]]) -> None:
    """Each is a memory's id, how many more times it was recalled, and when last."""
    tx.run_many(
        "INSERT INTO recalls VALUES (?, ?, ?) "
        "ON CONFLICT (memory) DO UPDATE SET times = recalls.times + excluded.times, last = excluded.last",
        [(memory_id, times, last.isoformat()) for memory_id, times, last in recalls],
    )


def add_feedback(tx: Transaction, memory_id: str, given: Feedback) -> None:
    tx.run(
        "INSERT INTO feedback (memory, verdict, time, author, reason) VALUES (?, ?, ?, ?, ?)",
        *(memory_id, given.verdict, given.time.isoformat(), given.author, given.reason),
    )


def of(tx: Transaction, memory_ids: Collection[str]) -> dict[str, Use]:
    """Memories that were never recalled and have no feedback are left out."""
    found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    wanted = list(memory_ids)
    for memory_id, times, last in tx.stream("SELECT * FROM recalls WHERE memory IN (?*)", wanted):
        found[memory_id].update(recalls=times, last_recalled=datetime.fromisoformat(last))
    sql = "SELECT memory, verdict, count(*) FROM feedback WHERE memory IN (?*) GROUP BY memory, verdict"
    for memory_id, verdict, count in tx.stream(sql, wanted):
        found[memory_id][verdict] = count
    return {memory_id: Use(**fields) for memory_id, fields in found.items()}


def used_ids(tx: Transaction) -> list[str]:
    return [each for (each,) in tx.stream("SELECT memory FROM recalls UNION SELECT memory FROM feedback")]


def feedback_on(tx: Transaction, memory_id: str) -> list[Feedback]:
    """Newest first."""
    sql = "SELECT verdict, time, author, reason FROM feedback WHERE memory = ? ORDER BY n DESC"
    return [
        Feedback(verdict, datetime.fromisoformat(time), author, reason)
        for verdict, time, author, reason in tx.stream(sql, memory_id)
    ]


def _erase(tx: Transaction, erasure: Erasure) -> None:
    for table in CARE.kept:
        tx.run(f"DELETE FROM {table} WHERE memory IN (?*)", list(erasure.ids))
    for n, reason in tx.rows("SELECT n, reason FROM feedback WHERE reason IS NOT NULL"):
        if erasure.quoted_in(reason):
            tx.run("UPDATE feedback SET reason = ? WHERE n = ?", erasure.redacted(reason), n)


CARE: Care = Care(kept=("recalls", "feedback"), erase=_erase)
