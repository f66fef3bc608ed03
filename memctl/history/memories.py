"""Writing single memories into a draft."""

from datetime import datetime
from typing import Literal

from pyroaring import AbstractBitMap

from memctl.history.draft import Draft
from memctl.history.lookup import find_memory, memory_named
from memctl.history.views import memories_in, view_of
from memctl.model.errors import Conflict
from memctl.model.facets import identity
from memctl.model.fields import Given, new_memory, updated_memory
from memctl.model.items import Memory
from memctl.storage import facets, heads, revisions
from memctl.storage.sqlite import Transaction

Status = Literal["created", "updated", "unchanged"]


def same_memory(tx: Transaction, among: AbstractBitMap, memory: Memory) -> Memory | None:
    """The memory that writing this one would repeat, whatever its id."""
    found = facets.lookup(tx, *identity(memory)) & among
    return min(revisions.memories(tx, found).values(), key=lambda each: each.id) if found else None


def repeated(existing: Memory, given: Given) -> Memory:
    """`existing` after it was written again with the given fields."""
    if given.get("external_id") or given.get("id") == existing.id:
        return updated_memory(existing, given)
    # Saying the same thing again does not move when it was first said, nor take its tags away.
    tags = (*existing.tags, *given.get("tags", ()))
    return updated_memory(existing, {**given, "created_at": existing.created_at, "tags": tags})


def store_memory(draft: Draft, memory: Memory, existing: Memory | None) -> Status:
    if memory == existing:
        return "unchanged"
    draft.put(memory)
    return "updated" if existing else "created"


def remember(draft: Draft, given: Given) -> Memory:
    """Add the memory, or update the one that it repeats. Either way it is current afterwards."""
    given = _with_whole_ids(draft, given)
    memory = new_memory(given, draft.now)
    existing = same_memory(draft.tx, draft.live, memory)
    if existing:
        memory = repeated(existing, {**_revived(existing, draft.now), **given})
        _stop_superseding(draft, memory)
    store_memory(draft, memory, existing)
    return memory


def edit(draft: Draft, memory: Memory, given: Given) -> Memory:
    edited = updated_memory(memory, _with_whole_ids(draft, given))
    other = same_memory(draft.tx, draft.live, edited) if edited.external_id else None
    if other and other.id != memory.id:
        raise Conflict(
            f"memory {other.id} already has the external id {edited.external_id!r}",
            hint="Edit that memory, or choose another external id.",
        )
    if "supersedes" in given:
        _stop_superseding(draft, edited, only_by=edited.supersedes)
    store_memory(draft, edited, memory)
    return edited


def memory_in(draft: Draft, given_id: str) -> Memory:
    return memory_named(draft.tx, draft.live, given_id, draft.base.head.name)


def _revived(existing: Memory, now: datetime) -> Given:
    return {"expires_at": None} if existing.expires_at and existing.expires_at <= now else {}


def _stop_superseding(draft: Draft, memory: Memory, only_by: tuple[str, ...] | None = None) -> None:
    """Make `memory` current again. Two memories that superseded each other would both be hidden."""
    linked = facets.lookup(draft.tx, "supersedes", memory.id) & draft.live
    for newer in revisions.memories(draft.tx, linked).values():
        if only_by is None or newer.id in only_by:
            others = [each for each in newer.supersedes if each != memory.id]
            draft.put(updated_memory(newer, {"supersedes": others}))


def _with_whole_ids(draft: Draft, given: Given) -> Given:
    links: Given = {
        name: [_linked_id(draft, each) for each in given[name]]
        for name in ("supersedes", "derived_from")
        if given.get(name)
    }
    if given.get("parent"):
        links["parent"] = _linked_id(draft, given["parent"])
    return {**given, **links}


def _linked_id(draft: Draft, given_id: str) -> str:
    """A link may lead into another head."""
    if memory := find_memory(draft.tx, draft.live, given_id):
        return memory.id
    everywhere = memories_in(draft.tx, [view_of(draft.tx, head) for head in heads.existing(draft.tx)])
    return memory_named(draft.tx, everywhere, given_id, "any head").id
