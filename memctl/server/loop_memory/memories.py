"""Writing, listing, forgetting and rating memories."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, Required, TypedDict, Unpack

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from memctl.api.remote.client import Client
from memctl.model.fields import Given
from memctl.model.filters import Filter
from memctl.model.items import Memory, Scope

MOST = 500
Limit = Annotated[int, Meta(ge=1, lt=2**31)]
"""Anything above `MOST` counts as that."""
_Seconds = Annotated[float, Meta(ge=0, le=1e11)]
Value = Literal["up", "down", "ignore"]
_OUR_NAMES = {"session_id": "session", "agent_id": "agent", "user_id": "user"}


class NewRow(TypedDict, total=False):
    text: Required[str]
    kind: str | None
    importance: float | None
    tags: list[str] | None
    source: str | None
    session_id: str | None
    external_id: str | None
    agent_id: str | None
    user_id: str | None
    ttl: _Seconds | None
    created_at: _Seconds | None
    scope: Scope | None


class Row(Struct, kw_only=True):
    """A memory. Times are seconds since 1970, and outside a recall `score` is the importance."""

    id: str
    text: str
    kind: str
    importance: float
    score: float
    tags: Sequence[str]
    source: str | None
    session_id: str | None
    external_id: str | None
    agent_id: str | None
    user_id: str | None
    created_at: float
    updated_at: float
    expires_at: float | None


class FailedRow(Struct):
    error: str
    input: Any


class Batch(Struct):
    items: list[Any]
    """For each item a memory, or `error` and `input`."""
    count: int


class Rows(Struct):
    memories: list[Row]
    count: int
    next_offset: int | None


class Deleted(Struct):
    deleted: int
    memory_id: str
    version: str


class Rated(Struct):
    ok: bool
    memory_id: str
    value: Value
    deleted: int
    reason: str | None


def row_of(memory: Memory) -> Row:
    fields = asdict(memory)
    same = ("id", "text", "kind", "importance", "tags", "source", "external_id")
    return Row(
        **{name: fields[name] for name in same},
        **{theirs: fields[ours] for theirs, ours in _OUR_NAMES.items()},
        score=memory.importance,
        created_at=memory.created_at.timestamp(),
        updated_at=memory.created_at.timestamp(),
        expires_at=memory.expires_at.timestamp() if memory.expires_at else None,
    )


def _fields(row: NewRow) -> Given:
    given: Given = {_OUR_NAMES.get(name, name): each for name, each in row.items() if each not in (None, "")}
    if "importance" in given:
        given["importance"] = min(max(given["importance"], 0), 1)
    if "created_at" in given:
        given["created_at"] = datetime.fromtimestamp(given["created_at"], UTC)
    if ttl := given.pop("ttl", None):
        given["expires_at"] = datetime.now(UTC) + timedelta(seconds=ttl)
    return given | {"text": row["text"]}


def add_memory(client: Client, **row: Unpack[NewRow]) -> Row:
    """Store a memory. With the same user, agent and external id it is an update."""
    remembered = client.memories.remember(**_fields(row))
    return row_of(client.memories.show(remembered.id, at=remembered.version))


def add_memories(client: Client, items: Annotated[list[Any], Meta(max_length=MOST)]) -> Batch:
    """Store memories as one version. A bad item is reported in its place, and the others are stored."""
    results: dict[int, Row | FailedRow] = {}
    good: dict[int, Given] = {}
    for index, item in enumerate(items):
        try:
            good[index] = _fields(msgspec.convert(item, NewRow))
        except msgspec.ValidationError as error:
            results[index] = FailedRow(str(error), item)
    for index, each in zip(good, client.memories.remember_each(list(good.values())), strict=True):
        results[index] = row_of(each.memory) if each.memory else FailedRow(each.error or "", items[index])
    return Batch([results[index] for index in range(len(items))], len(items))


def get_memory(client: Client, id: str) -> Row:
    """One memory, by its id or external id."""
    return row_of(client.memories.show(id))


def list_memories(
    client: Client,
    agent_id: str | None = None,
    user_id: str | None = None,
    session_id: str | None = None,
    kind: str | None = None,
    external_id: str | None = None,
    tag: tuple[str, ...] = (),
    q: str | None = None,
    min_score: float = 0,
    at: str | None = None,
    limit: Limit = 50,
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0,
) -> Rows:
    """Memories, newest first. `q` is text that they hold. `next_offset` is the next page's `offset`."""
    where = Filter(
        agent=agent_id or None,
        user=user_id or None,
        session=session_id or None,
        kind=kind or None,
        external_id=external_id or None,
        tags=tag,
    )
    end = offset + min(limit, MOST)
    found = client.memories.list(where, at=at, limit=None if min_score else end + 1, grep=q or None)
    found = [memory for memory in found if memory.importance >= min_score]
    rows = [row_of(memory) for memory in found[offset:end]]
    return Rows(rows, len(rows), end if len(found) > end else None)


def forget_memory(client: Client, id: str) -> Deleted:
    """Forget a memory. It stays in the head's history."""
    outcome = client.memories.forget([id])
    return Deleted(len(outcome.removed), outcome.removed[0].id, outcome.version)


def forget_named(
    client: Client, external_id: str, agent_id: str | None = None, user_id: str | None = None
) -> Deleted:
    """Forget the memory with this user, agent and external id."""
    return forget_memory(client, client.memories.named(external_id, user=user_id, agent=agent_id).id)


def feedback_on_memory(client: Client, id: str, value: Value = "up", reason: str | None = None) -> Rated:
    """Say that a memory helped or misled. `ignore` forgets it."""
    memory_id = client.usage.feedback(id, "up" if value == "up" else "down", reason=reason).id
    deleted = forget_memory(client, memory_id).deleted if value == "ignore" else 0
    return Rated(True, memory_id, value, deleted, reason)


def feedback_on_named(
    client: Client,
    external_id: str,
    agent_id: str | None = None,
    user_id: str | None = None,
    value: Value = "up",
    reason: str | None = None,
) -> Rated:
    """Feedback on the memory with this user, agent and external id."""
    return feedback_on_memory(
        client, client.memories.named(external_id, user=user_id, agent=agent_id).id, value, reason
    )
