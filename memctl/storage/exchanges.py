"""The queue of prompts and replies on their way into sessions."""

import os
from datetime import UTC, datetime

from msgspec import Struct

from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Transaction


class Exchange(Struct, frozen=True):
    session: str
    agent: str
    folder: str
    head: int
    time: datetime
    prompt: str | None
    reply: str | None


def add(tx: Transaction, exchange: Exchange, *, finished: bool) -> None:
    tx.run(
        "INSERT INTO exchanges (session, agent, folder, head, time, finished, prompt, reply) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(exchange.session, exchange.agent, os.fsencode(exchange.folder), exchange.head),
        *(exchange.time.astimezone(UTC).isoformat(), int(finished), exchange.prompt, exchange.reply),
    )


def waiting_prompt(tx: Transaction, session: str) -> str | None:
    prompt: str | None = tx.value("SELECT prompt FROM exchanges WHERE session = ? AND finished = 0", session)
    return prompt


def finish(tx: Transaction, session: str, reply: str | None) -> None:
    tx.run("UPDATE exchanges SET finished = 1, reply = ? WHERE session = ? AND finished = 0", reply, session)


def next_ready(tx: Transaction, abandoned_before: datetime) -> tuple[int, Exchange] | None:
    row = tx.row(
        "SELECT n, session, agent, folder, head, time, prompt, reply FROM exchanges "
        "WHERE finished = 1 OR time < ? ORDER BY n LIMIT 1",
        abandoned_before.astimezone(UTC).isoformat(),
    )
    if row is None:
        return None
    n, session, agent, folder, head, time, prompt, reply = row
    return n, Exchange(session, agent, os.fsdecode(folder), head, datetime.fromisoformat(time), prompt, reply)


def remove(tx: Transaction, n: int) -> None:
    tx.run("DELETE FROM exchanges WHERE n = ?", n)


def remove_waiting(tx: Transaction, session: str) -> None:
    tx.run("DELETE FROM exchanges WHERE session = ? AND finished = 0", session)


def _erase(tx: Transaction, erasure: Erasure) -> None:
    for n, *texts in tx.rows("SELECT n, prompt, reply FROM exchanges"):
        cleaned = [text and erasure.redacted(text) for text in texts]
        if cleaned != texts:
            tx.run("UPDATE exchanges SET prompt = ?, reply = ? WHERE n = ?", *cleaned, n)


CARE = Care(kept=("exchanges",), erase=_erase)
