"""Writing single memories into a draft."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pyroaring import AbstractBitMap

from memctl.history import repeats
from memctl.history.draft import Draft
from memctl.history.lookup import find_memory, locate
from memctl.history.views import view_of
from memctl.model.errors import Conflict
from memctl.model.facets import identity
from memctl.model.fields import Given, new_memory, updated_memory
from memctl.model.items import Memory
from memctl.storage import facets, heads, revisions
from memctl.storage.transaction import Transaction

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
    tags = retagged(existing, given.get("tags", ()), ()).tags
    return updated_memory(existing, {**given, "created_at": existing.created_at, "tags": tags})


def store_memory(draft: Draft, memory: Memory, existing: Memory | None) -> Status:
    if memory == existing:
        return "unchanged"
    draft.put(memory)
    if existing and existing.text != memory.text:
        repeats.release(draft, memory)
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
    if "kind" in given and given["kind"] is None:
        given = {**given, "kind": new_memory({"text": memory.text}, draft.now).kind}
    edited = updated_memory(memory, _with_whole_ids(draft, given))
    if identity(edited) != identity(memory):
        _refuse_twin(draft, edited)
    if given.get("supersedes"):
        _stop_superseding(draft, edited, only_by=superseded_through(draft, edited))
    store_memory(draft, edited, memory)
    return edited


def memory_in(draft: Draft, given_id: str) -> Memory:
    return find_memory(draft.tx, draft.live, given_id) or locate(draft.tx, [draft.base], given_id)[1]


def retagged(memory: Memory, add: Sequence[str], remove: Sequence[str]) -> Memory:
    """Tags match in any letter case. One that is both removed and added is respelled."""
    unwanted = {tag.strip().casefold() for tag in remove}
    tags = [tag for tag in memory.tags if tag.casefold() not in unwanted]
    for tag in add:
        if tag.strip().casefold() not in map(str.casefold, tags):
            tags.append(tag.strip())
    return updated_memory(memory, {"tags": tags})


def _refuse_twin(draft: Draft, memory: Memory) -> None:
    found = facets.lookup(draft.tx, *identity(memory)) & draft.live
    for other in revisions.memories(draft.tx, found).values():
        if other.id != memory.id and identity(other) == identity(memory):
            shared = f"has the external id {memory.external_id!r}" if memory.external_id else "says that"
            raise Conflict(
                f"memory {other.id} already {shared}",
                hint="Edit that memory instead, or forget one of the two.",
            )


def superseded_through(draft: Draft, memory: Memory) -> set[str]:
    """What the memory supersedes, what those supersede, and so on."""
    found, waiting = {memory.id}, set(memory.supersedes)
    while waiting:
        found |= waiting
        older = revisions.memories(draft.tx, revisions.of_items(draft.tx, waiting) & draft.live)
        waiting = {each for old in older.values() for each in old.supersedes} - found
    return found


def _revived(existing: Memory, now: datetime) -> Given:
    return {"expires_at": None} if existing.expires_at and existing.expires_at <= now else {}


def _stop_superseding(draft: Draft, memory: Memory, only_by: set[str] | None = None) -> None:
    """Make `memory` current again. Two memories that superseded each other would both be hidden."""
    linked = facets.lookup(draft.tx, "supersedes", memory.id) & draft.live
    for newer in revisions.memories(draft.tx, linked).values():
        if only_by is None or newer.id in only_by:
            others = [each for each in newer.supersedes if each != memory.id]
            draft.put(updated_memory(newer, {"supersedes": others}))


def _with_whole_ids(draft: Draft, given: Given) -> Given:
    links: Given = {
        name: [_linked_id(draft, each) for each in given[name] if each]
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
    return locate(draft.tx, [view_of(draft.tx, head) for head in heads.existing(draft.tx)], given_id)[1].id
