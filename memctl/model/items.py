"""What a head holds: memories, edges and pages.

Field order is part of the canonical encoding. A new field goes last and has a default.
"""

from datetime import datetime
from hashlib import sha256
from secrets import token_hex
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Moment = Annotated[datetime, Meta(tz=True)]
Importance = Annotated[float, Meta(ge=0, le=1)]
MemoryId = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}\Z")]
Scope = Literal["global", "session"]
SHORTEST_PREFIX = 4
"""How much of a memory's id must be given for it to count as an ID."""


class Memory(Struct, frozen=True, kw_only=True):
    """One self-contained fact or conversation turn."""

    id: MemoryId
    text: str
    kind: str = "fact"
    importance: Importance = 0.5
    tags: tuple[str, ...] = ()
    external_id: str | None = None
    user: str | None = None
    agent: str | None = None
    source: str | None = None
    session: str | None = None
    turn: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    speaker: str | None = None
    scope: Scope = "global"
    created_at: Moment
    expires_at: Moment | None = None
    pinned: bool = False
    captured: bool = False
    parent: str | None = None
    supersedes: tuple[str, ...] = ()
    derived_from: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    meta: dict[str, Any] = {}


class Edge(Struct, frozen=True, kw_only=True):
    """A typed, weighted relation between two entities. `evidence` is a memory's id."""

    src: str
    dst: str
    kind: str = "relates_to"
    weight: float = 0.5
    evidence: str | None = None
    user: str | None = None
    agent: str | None = None

    @property
    def id(self) -> str:
        owner = (self.user or "", self.agent or "") if self.user or self.agent else ()
        return _derived_id("edge", self.src.casefold(), self.dst.casefold(), self.kind.casefold(), *owner)


class Page(Struct, frozen=True, kw_only=True):
    """A Markdown document. `derived_from` holds the ids of the memories that it was compiled from."""

    slug: str
    title: str
    text: str
    tags: tuple[str, ...] = ()
    derived_from: tuple[str, ...] = ()
    meta: dict[str, Any] = {}

    @property
    def id(self) -> str:
        return page_id(self.slug)


Item = Memory | Edge | Page
ITEM_TYPES: dict[str, type[Item]] = {"memory": Memory, "edge": Edge, "page": Page}


def type_name(item: Item) -> str:
    return type(item).__name__.lower()


def new_memory_id() -> str:
    return token_hex(8)


def short_id(memory_id: str) -> str:
    """memctl's own ids are random, so their start is enough. An imported id may not be."""
    is_random = len(memory_id) >= 16 and all(digit in "0123456789abcdef-" for digit in memory_id)
    return memory_id[:8] if is_random else memory_id


def page_id(slug: str) -> str:
    return _derived_id("page", slug.casefold())


def _derived_id(prefix: str, *parts: str) -> str:
    # Hashed, because ids go into versions, from which no text can be erased.
    return f"{prefix}:{sha256(chr(0).join(parts).encode()).hexdigest()[:16]}"
