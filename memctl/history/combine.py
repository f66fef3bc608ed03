"""Applying what changed between two states of a head to a draft. It costs what changed."""

from dataclasses import dataclass

from pyroaring import AbstractBitMap, BitMap

from memctl.history.draft import Draft
from memctl.history.tangles import untangle
from memctl.model.conflicts import MergeConflict, Settlement
from memctl.model.items import Item, Memory
from memctl.model.merging import LINKS, linked_ids, three_way
from memctl.storage import links, revisions
from memctl.storage.transaction import Transaction


@dataclass(frozen=True, slots=True)
class _Sides:
    """The part of each side that a three-way merge has to look at, by revision number."""

    base: dict[int, Item]
    ours: dict[int, Item]
    theirs: dict[int, Item]

    def items(self) -> tuple[list[Item], list[Item], list[Item]]:
        return list(self.base.values()), list(self.ours.values()), list(self.theirs.values())


def apply_changes(
    draft: Draft,
    before: AbstractBitMap,
    after: AbstractBitMap,
    settlement: Settlement,
    *,
    by_id: bool = False,
) -> None:
    """With `by_id`, a change does not follow its memory to one with the same text and another id."""
    if draft.live == before:
        draft.replace_all(after)
        return
    sides = _sides(draft.tx, before, draft.live, after, by_id)
    merged = three_way(*sides.items())
    draft.settled += merged.conflicts
    if winners := settlement.winners(merged.conflicts):
        merged = three_way(*sides.items(), lambda clash: winners.get(clash.id))
    if merged.conflicts:
        raise MergeConflict(draft.base.label, merged.conflicts)
    # Most of the result is one side's own objects, whose numbers are known.
    known = {id(item): n for side in (sides.ours, sides.theirs) for n, item in side.items()}
    draft.live -= BitMap(sides.ours)
    draft.live.update(known.get(id(item)) or revisions.put(draft.tx, item) for item in merged.items.values())
    draft.settled += untangle(draft, sides.ours.values(), merged.items.values(), settlement)


def common_ground(
    tx: Transaction, base: AbstractBitMap, one: AbstractBitMap, other: AbstractBitMap
) -> BitMap:
    """Two states merged, to serve as the base of another merge. It stores nothing.

    Where they conflict the older base stands, so the merge that uses it sees both sides as changed.
    """
    sides = _sides(tx, base, one, other, by_id=False)
    merged = three_way(*sides.items())
    older = {item.id: n for n, item in sides.base.items()}
    clashing = {clash.id for clash in merged.conflicts}
    found = {key: revisions.number_of(tx, item) for key, item in merged.items.items() if key not in clashing}
    kept = (found.get(key) or older.get(key) for key in clashing | found.keys())
    return (BitMap(one) - BitMap(sides.ours)) | BitMap(filter(None, kept))


def _sides(
    tx: Transaction, base: AbstractBitMap, ours: AbstractBitMap, theirs: AbstractBitMap, by_id: bool
) -> _Sides:
    """What they changed, what we hold of it under any id, and what refers to an id that may go."""
    loaded = revisions.items(tx, base ^ theirs)
    before, after = ({item.id for n, item in loaded.items() if n in side} for side in (base, theirs))
    if by_id:
        sought = [item for item in loaded.values() if item.id not in before]
        related = BitMap()
    else:
        targets = revisions.of_items(
            tx, {each for item in loaded.values() for each in linked_ids(item, LINKS)}
        )
        sought = [*loaded.values(), *revisions.items(tx, (targets & base) - ours).values()]
        related = links.referring_to(tx, before - after, LINKS) & ours
    related |= (links.repeating(tx, (item for item in sought if isinstance(item, Memory))) & ours) - base
    ids = {*before, *after, *(item.id for item in sought), *revisions.ids(tx, related).values()}
    wanted = revisions.of_items(tx, ids) & (base | ours | theirs)
    loaded |= revisions.items(tx, wanted - BitMap(loaded))
    return _Sides(*({n: item for n, item in loaded.items() if n in side} for side in (base, ours, theirs)))
