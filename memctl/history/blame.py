"""Who wrote each revision of a memory."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from memctl.history.lookup import find_memory, missing
from memctl.history.views import View, items_in, version_label
from memctl.model.items import Memory
from memctl.model.versions import Version
from memctl.storage import heads, lineage, origins, revisions, versions
from memctl.storage.transaction import Transaction


class Written(Struct, frozen=True, kw_only=True):
    version: str
    id: str
    time: datetime
    message: str
    action: str
    author: str
    via: str


class BlameEntry(Written, frozen=True, kw_only=True):
    change: Literal["added", "changed", "removed"]
    source: str | None
    memory: Memory | None
    """As this version left it."""
    origin: Written | None
    """Where the revision was first written, if this version only merged, copied or restored it."""


class Blame(Struct, frozen=True):
    id: str
    versions: list[BlameEntry]


def blame(tx: Transaction, views: Sequence[View], given: str) -> Blame:
    """In the past of the first view that holds the memory, or else of the first that once did."""
    if memory := find_memory(tx, items_in(tx, views), given):
        revision = revisions.number_of(tx, memory)
        holder = next(view for view in views if revision in view.live)
        return Blame(memory.id, list(_entries(tx, holder, memory.id)))
    for view in views:
        if memory := find_memory(tx, lineage.ever_live(tx, view.version), given):
            return Blame(memory.id, list(_entries(tx, view, memory.id)))
    raise missing(tx, views, given)


def _entries(tx: Transaction, view: View, memory_id: str) -> Iterator[BlameEntry]:
    numbers = revisions.of_item(tx, memory_id)
    after = numbers & view.live
    for version in lineage.touching(tx, view.version, numbers):
        before = after ^ (versions.toggled(tx, version.n) & numbers)
        memory = next(iter(revisions.memories(tx, after).values()), None)
        first = origins.first_to_hold(tx, after.min()) if after else version
        yield BlameEntry(
            **_fields(version_label(view.head, version), version),
            change="removed" if not after else "changed" if before else "added",
            source=memory.source if memory else None,
            memory=memory,
            origin=None if first.n == version.n else Written(**_fields(_label(tx, first), first)),
        )
        after = before


def _label(tx: Transaction, version: Version) -> str:
    return version_label(heads.get(tx, version.line), version)


def _fields(label: str, version: Version) -> dict[str, Any]:
    names = ("time", "message", "action", "author", "via")
    return {"version": label, "id": version.hash.hex(), **{name: getattr(version, name) for name in names}}
