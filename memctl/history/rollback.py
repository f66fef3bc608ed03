"""Returning a head to an earlier state, as a new version."""

from collections.abc import Sequence

from memctl.history.draft import Draft
from memctl.history.lookup import find_memory, memory_named
from memctl.history.memories import same_memory
from memctl.history.resolve import resolve, view_before
from memctl.history.views import view_of
from memctl.model.errors import Conflict, NotFound
from memctl.model.items import Memory
from memctl.model.versions import Version
from memctl.storage import lineage, revisions, versions


def roll_back_only(draft: Draft, ref: str | None, given_ids: Sequence[str]) -> None:
    """Return some memories to how they were at REF, or before their last change."""
    tx = draft.tx
    target = None if ref is None else resolve(draft.access, tx, ref)
    for given in given_ids:
        memory = find_memory(tx, target.live if target else draft.live, given) or memory_named(
            tx, lineage.ever_live(tx, draft.base.version), given, f"the history of {draft.base.head.name}"
        )
        its_revisions = revisions.of_item(tx, memory.id)
        then = target or view_before(
            tx, view_of(tx, draft.base.head, lineage.touching(tx, draft.base.version, its_revisions)[0])
        )
        draft.remove(memory.id)
        for restored in revisions.memories(tx, its_revisions & then.live).values():
            _refuse_if_written_anew(draft, restored)
            draft.put(restored)
        if len(given_ids) == 1:
            draft.summary = f"rollback {memory.id[:8]} to {then.label}"


def _refuse_if_written_anew(draft: Draft, memory: Memory) -> None:
    if other := same_memory(draft.tx, draft.live, memory):
        raise Conflict(
            f"memory {memory.id} was written again since, as {other.id}",
            hint=f"Run `memctl forget {other.id}` first to have the earlier one back.",
        )


def roll_back(draft: Draft, ref: str | None) -> None:
    if ref is None:
        target = view_of(draft.tx, draft.base.head, _before_last_change(draft))
        draft.stepped = True
    else:
        target = resolve(draft.access, draft.tx, ref)
    draft.replace_all(target.live)
    draft.restores = target.version
    draft.summary = f"rollback to {target.label}"


def _before_last_change(draft: Draft) -> Version:
    """Steps that were taken back already are passed over, so that repeating keeps walking back."""
    version = draft.base.version
    while version.stepped and version.restores:
        version = versions.get(draft.tx, version.restores)
    if version.parent is None:
        raise NotFound(
            f"{draft.base.head.name} has no earlier change to step back over",
            hint="Name a version from `memctl log` to return to it.",
        )
    return versions.get(draft.tx, version.parent)
