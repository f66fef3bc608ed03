"""Bringing another head's changes into a draft: all of them, or those of one version."""

from collections.abc import Sequence

from pyroaring import AbstractBitMap, FrozenBitMap

from memctl.history.combine import apply_changes, common_ground
from memctl.history.draft import Draft
from memctl.history.resolve import view_before
from memctl.history.views import View
from memctl.model.conflicts import Settlement
from memctl.model.errors import NotFound
from memctl.model.versions import Version
from memctl.storage import versions
from memctl.storage.ancestry import Ancestry


def merge(draft: Draft, other: View, settlement: Settlement) -> None:
    tx, ours, theirs = draft.tx, draft.base.version, other.version
    ancestry = Ancestry(tx)
    taken_back = ancestry.taken_back(ours, theirs)
    if ancestry.includes([ours], theirs) and not taken_back:
        return
    bases = ancestry.bases([ours], [theirs])
    if any(version.dropped for version in bases):
        raise NotFound(
            f"gc has dropped the version at which {draft.base.label} and {other.label} last met",
            hint="Bring changes over with `memctl cherry-pick` or `memctl copy` instead.",
        )
    base = _state_of(ancestry, bases)
    for earlier in taken_back:
        without = versions.live(tx, earlier.parent or 0)
        base = common_ground(tx, versions.live(tx, earlier.n), base, without)
    if base == other.live:
        return
    apply_changes(draft, base, other.live, settlement)
    draft.merged = theirs
    draft.summary = f"merge {other.label}"


def cherry_pick(draft: Draft, picked: View, settlement: Settlement) -> None:
    apply_changes(draft, view_before(draft.tx, picked).live, picked.live, settlement)
    draft.summary = f"cherry-pick {picked.label}"


def _state_of(ancestry: Ancestry, bases: Sequence[Version]) -> AbstractBitMap:
    """Several bases are merged into one. Heads with no common past start from nothing."""
    state: AbstractBitMap = versions.live(ancestry.tx, bases[0].n) if bases else FrozenBitMap()
    for count, version in enumerate(bases[1:], 1):
        older = _state_of(ancestry, ancestry.bases(bases[:count], [version]))
        state = common_ground(ancestry.tx, older, state, versions.live(ancestry.tx, version.n))
    return state
