"""Copying and moving memories between heads."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace
from pyroaring import BitMap

from memctl.history.diff import outcome
from memctl.history.draft import Draft
from memctl.history.lookup import locate
from memctl.history.memories import memory_in, retagged, same_memory, store_memory
from memctl.history.selection import views_at_hand
from memctl.history.views import View
from memctl.history.write import OpenOperation
from memctl.model.diff import Outcome
from memctl.model.errors import Conflict, WrongUsage
from memctl.model.items import Memory
from memctl.model.versions import Head, Write
from memctl.storage import lineage, revisions


class Transferred(Outcome, frozen=True, kw_only=True):
    """What changed in the receiving head. For a move, `source` is the version that the other is at."""

    source: str | None = None


def copy_memories(
    opened: OpenOperation, memory_ids: Sequence[str], to: Head, force: bool, write: Write
) -> Transferred:
    views = [
        view
        for view in views_at_hand(opened.access, opened.tx)
        if (view.head, view.version.n) != (to, to.version)
    ]
    if not views:
        raise _same_head(to)
    target = opened.draft(to, write.expect)
    for memory_id in memory_ids:
        _receive(target, *locate(opened.tx, views, memory_id), force)
    return Transferred(**asdict(_committed(target, write)))


def move_memories(
    opened: OpenOperation, memory_ids: Sequence[str], to: Head, force: bool, write: Write
) -> Transferred:
    source, target = opened.draft(expect=write.expect), opened.draft(to)
    moving = [memory_in(source, each) for each in memory_ids]
    if source.base.head.n == to.n:
        raise _same_head(to)
    for memory in moving:
        _receive(target, source.base, memory, force)
        source.remove(memory.id)
    return Transferred(**asdict(_committed(target, write)), source=_committed(source, write).version)


def _receive(target: Draft, source: View, memory: Memory, force: bool) -> None:
    """What the target holds is replaced only if the source once held just that, or by force."""
    held = target.get(memory.id)
    twin = same_memory(target.tx, target.live - revisions.of_item(target.tx, memory.id), memory)
    if isinstance(held, Memory):
        if twin and held != memory:
            raise _differs(target, twin, "Forget one of the two there first.")
        earlier = lineage.touching(target.tx, source.version, BitMap([revisions.number_of(target.tx, held)]))
        if not (force or earlier or held == memory):
            raise _differs(target, held)
        store_memory(target, memory, held)
    elif twin is None:
        target.put(memory)
    elif force:
        store_memory(target, replace(memory, id=twin.id), twin)
    elif replace(memory, id=twin.id, created_at=twin.created_at, tags=twin.tags) == twin:
        store_memory(target, retagged(twin, memory.tags, ()), twin)
    else:
        raise _differs(target, twin)


def _committed(draft: Draft, write: Write) -> Outcome:
    return outcome(draft.tx, draft.base, draft.commit(write.message), dry_run=write.dry_run)


def _differs(target: Draft, held: Memory, hint: str = "Pass --force to replace it.") -> Conflict:
    return Conflict(f"{target.base.head.name} holds this memory with other content, as {held.id}", hint=hint)


def _same_head(head: Head) -> WrongUsage:
    return WrongUsage(
        f"{head.name} is both the source and the destination", hint="Name the source with --head."
    )
