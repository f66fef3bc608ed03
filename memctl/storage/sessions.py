"""The table of sessions. Their turns are in `turns`."""

import os
from datetime import datetime

import msgspec

from memctl.model.tenant import EVERYONE
from memctl.model.turns import Session
from memctl.storage import tenancy
from memctl.storage.transaction import Row, Transaction

_SELECT = "SELECT id, title, source, owner, agent, started_at, updated_at, turns, position FROM sessions"


def get(tx: Transaction, session: str) -> Session | None:
    """Also one that has no turn left."""
    return next(iter(_select(tx, "id = ?", session)), None)


def existing(tx: Transaction) -> list[Session]:
    """Those that have a turn, the one last spoken in first."""
    return sorted(_select(tx, "turns > 0"), key=lambda each: (each.updated_at, each.id), reverse=True)


def with_prefix(tx: Transaction, prefix: str) -> list[Session]:
    return _select(tx, "turns > 0 AND id >= ? AND id < ?", prefix, f"{prefix}\U0010ffff")[:5]


def _select(tx: Transaction, condition: str, *parameters: object) -> list[Session]:
    found = map(_session, tx.stream(f"{_SELECT} WHERE {condition}", *parameters))
    return [session for session in found if tenancy.sees_session(tx, session)]


def is_hidden(tx: Transaction, session: str) -> bool:
    return tx.tenant != EVERYONE and get(tx, session) is None


def add(
    tx: Transaction,
    session: str,
    time: datetime,
    *,
    title: str | None = None,
    source: str | None = None,
    user: str | None = None,
    agent: str | None = None,
) -> None:
    """Does nothing if the session is there."""
    owner = tenancy.claimed(tx.tenant, {"user": user, "agent": agent})
    tx.run(
        "INSERT INTO sessions (id, title, source, owner, agent, started_at, updated_at, turns)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT (id) DO NOTHING",
        *(session, title, source, owner["user"], owner["agent"], time.isoformat(), time.isoformat()),
    )
    if is_hidden(tx, session):
        raise tenancy.session_refused(tx, session)


def set_folder(tx: Transaction, session: str, folder: str) -> None:
    """A session stays with the folder in which it began."""
    tx.run("UPDATE sessions SET folder = ? WHERE id = ? AND folder IS NULL", os.fsencode(folder), session)


def folder(tx: Transaction, session: str) -> str:
    return os.fsdecode(tx.value("SELECT folder FROM sessions WHERE id = ?", session) or b"")


def move(tx: Transaction, session: str, position: int | None) -> None:
    """The summary goes, since it may cover turns that are no longer on the way to `position`."""
    sql = "UPDATE sessions SET position = ?, summary = NULL, summarized = NULL WHERE id = ?"
    tx.run(sql, position, session)


def summary(tx: Transaction, session: str) -> tuple[str | None, int | None]:
    """The summary of what has left the window, and the last turn that it covers."""
    return tx.row("SELECT summary, summarized FROM sessions WHERE id = ?", session) or (None, None)


def set_summary(tx: Transaction, session: str, text: str, last: int) -> None:
    tx.run("UPDATE sessions SET summary = ?, summarized = ? WHERE id = ?", text, last, session)


def drop_retellings(tx: Transaction, session: str) -> None:
    """The title and the summary may repeat what is being erased from a turn."""
    tx.run("UPDATE sessions SET title = NULL, summary = NULL, summarized = NULL WHERE id = ?", session)


def _session(row: Row) -> Session:
    return msgspec.convert(dict(zip(Session.__struct_fields__, row, strict=True)), Session)
