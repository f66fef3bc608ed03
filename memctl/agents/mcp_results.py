"""What tools answer: only what a model needs, and no more than its client lets through."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from memctl.model.diff import Outcome
from memctl.model.hits import Hit
from memctl.model.items import Memory

TEXT_BYTES = 30_000
"""For all the texts in one result. Clients drop a result of over 25,000 tokens."""
MOST = 50
Limit = Annotated[int, Meta(ge=1, description=f"At most {MOST} are returned.")]


class Note(Struct, kw_only=True, omit_defaults=True):
    id: str
    text: str
    date: str
    kind: str
    tags: tuple[str, ...] = ()
    source: str | None = None
    external_id: str | None = None
    user: str | None = None
    head: str | None = None
    score: float | None = None


class Notes(Struct):
    memories: list[Note]


class Changed(Struct, kw_only=True, omit_defaults=True):
    version: str
    applied: bool
    counts: dict[str, int]
    added: list[Note] = []
    removed: list[Note] = []
    changed: list[Note] = []


def shortened(text: str, among: int = 1) -> str:
    """One of `among` texts that share a result."""
    room, encoded = TEXT_BYTES // max(among, 1), text.encode()
    if len(encoded) <= room:
        return text
    return f"{encoded[:room].decode(errors='ignore')}… [{len(encoded) - room:,} more bytes]"


def notes(memories: Sequence[Memory], among: int = 0) -> list[Note]:
    return [
        Note(
            id=memory.id,
            text=shortened(memory.text, among or len(memories)),
            date=memory.created_at.date().isoformat(),
            kind=memory.kind,
            tags=memory.tags,
            source=memory.source,
            external_id=memory.external_id,
            user=memory.user,
            head=memory.head if isinstance(memory, Hit) else None,
            score=memory.score if isinstance(memory, Hit) else None,
        )
        for memory in memories
    ]


def changed(outcome: Outcome) -> Changed:
    parts = {
        "added": outcome.added,
        "removed": outcome.removed,
        "changed": [c.after for c in outcome.changed],
    }
    shown = sum(len(part[:MOST]) for part in parts.values())
    return Changed(
        version=outcome.version,
        applied=not outcome.dry_run,
        counts={name: len(part) for name, part in parts.items()},
        **{name: notes(part[:MOST], shown) for name, part in parts.items()},
    )
