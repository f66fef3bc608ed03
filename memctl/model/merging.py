"""The three-way merge of memories, edges and pages: item by item, then field by field."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from memctl.model.facets import Facet, identity
from memctl.model.items import Edge, Item, Memory, Page

Side = Literal["ours", "theirs"]
LINKS = ("parent", "evidence", "supersedes", "derived_from")
"""The fields that hold memories' ids."""
_ABSENT: Any = object()
_SETS = ("tags", "supersedes", "derived_from", "cites")
_PART_OF_ID = {Memory: (), Edge: ("src", "dst", "kind"), Page: ("slug",)}
# Where both sides added the same memory, these take the value under which it is kept and seen the most.
_KEEPING_MOST: dict[str, Callable[[Any, Any], Any]] = {
    "created_at": min,
    "expires_at": lambda ours, theirs: ours and theirs and max(ours, theirs),
    "importance": max,
    "pinned": max,
    "captured": min,
    "scope": lambda ours, theirs: ours if ours == theirs else "global",
}


class Clash(Struct, frozen=True, kw_only=True):
    """One conflict: an item that the two sides changed in ways that cannot both hold."""

    id: str
    fields: tuple[str, ...]
    """Those that both changed. Empty where one side removed the item and the other changed it."""
    base: Item | None
    ours: Item | None
    theirs: Item | None


class Merged(Struct, frozen=True):
    items: dict[str, Item]
    """The result, by id. A conflict that is not settled has our side here."""
    conflicts: list[Clash]
    """Those that are not settled, by id."""


def three_way(
    base: Iterable[Item],
    ours: Iterable[Item],
    theirs: Iterable[Item],
    settle: Callable[[Clash], Side | None] = lambda _: None,
) -> Merged:
    """What both sides changed since `base`, together. `settle` may pick the side that wins a conflict.

    An item that is the same in all three may be left out of all three. A memory that the sides hold
    under different ids becomes one, and links to it follow.
    """
    sides = [{item.id: item for item in side} for side in (base, ours, theirs)]
    renamed = _one_id_for_twins(*sides)
    if renamed:
        sides = [{each.id: each for each in (relinked(i, renamed) for i in side.values())} for side in sides]
    items: dict[str, Item] = {}
    conflicts = []
    for item_id in sorted(sides[1].keys() | sides[2]):
        old, mine, other = (side.get(item_id) for side in sides)
        result, fields = _merged_item(old, mine, other, "ours", twin=item_id in renamed)
        if fields is not None:
            clash = Clash(id=item_id, fields=fields, base=old, ours=mine, theirs=other)
            if winner := settle(clash):
                result, _ = _merged_item(old, mine, other, winner, twin=item_id in renamed)
            else:
                conflicts.append(clash)
        if result:
            items[item_id] = result
    return Merged(items, conflicts)


def identities(memory: Memory) -> list[Facet]:
    """What its twin would share with it: its external id if it has one, or else its wording."""
    wording = [identity(msgspec.structs.replace(memory, external_id=None))] if memory.external_id else []
    return [identity(memory), *wording]


def linked_ids(item: Item, fields: Iterable[str]) -> set[str]:
    """The ids in those of `fields` that the item has."""
    values = (getattr(item, name, None) for name in fields)
    return {each for value in values if value for each in ((value,) if isinstance(value, str) else value)}


def _one_id_for_twins(
    base: dict[str, Item], ours: dict[str, Item], theirs: dict[str, Item]
) -> dict[str, str]:
    """Maps each id of a memory that has two to the one that it keeps."""
    renamed: dict[str, str] = {}
    added = [{key: side[key] for key in side.keys() - base} for side in (ours, theirs)]
    # A side that took the other's id for it in an earlier merge has one removed and one added.
    for side, other, new in ((ours, theirs, added[0]), (theirs, ours, added[1])):
        removed = [base[key] for key in base.keys() - side]
        for old_id, new_id in _twins(removed, (new[key] for key in new.keys() - other)):
            if old_id in renamed:
                renamed[new_id] = renamed[old_id]
            else:
                renamed[old_id] = renamed[new_id] = new_id
    only_theirs = [added[1][key] for key in added[1].keys() - ours - renamed.keys()]
    only_ours = (added[0][key] for key in added[0].keys() - theirs - renamed.keys())
    for their_id, our_id in _twins(only_theirs, only_ours):
        renamed[their_id] = renamed[our_id] = our_id
    return renamed


def _twins(some: list[Item], others: Iterable[Item]) -> list[tuple[str, str]]:
    """The ids of the pairs that are the same memory. None is in two pairs."""
    waiting: dict[Facet, list[Memory]] = {}
    for memory in _memories_by_id(others if some else ()):
        for key in identities(memory):
            waiting.setdefault(key, []).append(memory)
    pairs: dict[str, str] = {}
    for memory in _memories_by_id(some if waiting else ()):
        for other in (each for key in identities(memory) for each in waiting.get(key, ())):
            named_apart = memory.external_id and other.external_id and identity(memory) != identity(other)
            if other.id not in pairs and not named_apart:
                pairs[other.id] = memory.id
                break
    return [(first, second) for second, first in pairs.items()]


def _memories_by_id(items: Iterable[Item]) -> list[Memory]:
    return sorted((item for item in items if isinstance(item, Memory)), key=lambda memory: memory.id)


def relinked(item: Item, renamed: Mapping[str, str]) -> Item:
    changes: dict[str, Any] = {}
    for name in {"id", *LINKS} & set(item.__struct_fields__):
        value = getattr(item, name)
        if isinstance(value, tuple) and any(each in renamed for each in value):
            changes[name] = tuple(dict.fromkeys(renamed.get(each, each) for each in value))
        elif value in renamed:
            changes[name] = renamed[value]
    return msgspec.structs.replace(item, **changes) if changes else item


def _merged_item(
    base: Item | None, ours: Item | None, theirs: Item | None, winner: Side, *, twin: bool
) -> tuple[Item | None, tuple[str, ...] | None]:
    """The item, and the fields in conflict; None for those if there is no conflict."""
    if theirs in (base, ours):
        return ours, None
    if ours == base:
        return theirs, None
    if ours is None or theirs is None:
        if twin and _differ_in_time_alone(base, ours or theirs):
            return None, None
        return (ours if winner == "ours" else theirs), ()
    clashing: list[str] = []
    values = {}
    for field in msgspec.structs.fields(ours):
        name = field.name
        mine, other = getattr(ours, name), getattr(theirs, name)
        if name in _PART_OF_ID[type(ours)]:
            values[name] = other if base and mine == getattr(base, name) else mine
        elif base is None and name in _KEEPING_MOST:
            values[name] = _KEEPING_MOST[name](mine, other)
        else:
            old = getattr(base, name) if base else {} if name == "meta" else field.default
            values[name] = _merged_value(name, old, mine, other, winner, clashing)
    return type(ours)(**values), tuple(clashing) or None


def _differ_in_time_alone(one: Item | None, other: Item | None) -> bool:
    """Twins were said at different times, which is no edit."""
    return (
        isinstance(one, Memory)
        and isinstance(other, Memory)
        and msgspec.structs.replace(other, created_at=one.created_at) == one
    )


def _merged_value(name: str, base: Any, ours: Any, theirs: Any, winner: Side, clashing: list[str]) -> Any:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if name in _SETS:
        dropped = set(base) - (set(ours) & set(theirs))
        kept = [each for each in dict.fromkeys((*ours, *theirs)) if each not in dropped]
        return tuple(sorted(kept) if name == "tags" else kept)
    if name == "meta":
        entries = {}
        for key in sorted(ours.keys() | theirs):
            old, mine, other = (side.get(key, _ABSENT) for side in (base, ours, theirs))
            entries[key] = _merged_value(f"meta.{key}", old, mine, other, winner, clashing)
        return {key: value for key, value in entries.items() if value is not _ABSENT}
    clashing.append(name)
    return ours if winner == "ours" else theirs
