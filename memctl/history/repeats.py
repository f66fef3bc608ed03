"""Repeats that were merged into one memory. It supersedes them, and lists them under `meta.merged`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.history.views import view_of
from memctl.model.items import Memory
from memctl.storage import facets, heads, links, revisions
from memctl.storage.transaction import Transaction

MERGED = "merged"
_PROVENANCE = ("source", "session", "external_id")


def merged(kept: Memory, repeats: Sequence[Memory]) -> Memory:
    group = [kept, *repeats]
    expiries = [each.expires_at for each in group if each.expires_at]
    tags = {tag.casefold(): tag for each in reversed(group) for tag in each.tags}
    meta = {key: value for each in reversed(group) for key, value in each.meta.items() if key != MERGED}
    origins = {
        each.id: {name: value for name in _PROVENANCE if (value := getattr(each, name))} for each in repeats
    }
    for each in reversed(group):
        origins |= _origins(each)
    return replace(
        kept,
        importance=max(each.importance for each in group),
        tags=tuple(sorted(tags.values())),
        expires_at=max(expiries) if len(expiries) == len(group) else None,
        supersedes=tuple(dict.fromkeys((*kept.supersedes, *(each.id for each in repeats)))),
        derived_from=tuple(dict.fromkeys(to for each in group for to in each.derived_from if to != kept.id)),
        cites=tuple(dict.fromkeys(turn for each in group for turn in each.cites)),
        meta={**meta, MERGED: origins},
    )


def parted(memory: Memory, ids: Collection[str]) -> Memory:
    """The memory, no longer superseding those."""
    meta = dict(memory.meta)
    if origins := _origins(memory):
        meta[MERGED] = {key: value for key, value in origins.items() if key not in ids}
        if not meta[MERGED]:
            del meta[MERGED]
    return replace(memory, supersedes=tuple(each for each in memory.supersedes if each not in ids), meta=meta)


def release(draft: Draft, memory: Memory) -> None:
    """A repeat whose text has changed is a repeat no longer, and must not stay hidden."""
    linked = facets.lookup(draft.tx, "supersedes", memory.id) & draft.live
    for holder in revisions.memories(draft.tx, linked).values():
        if memory.id in _origins(holder):
            draft.put(parted(holder, [memory.id]))


def forget_too(draft: Draft) -> None:
    """Or the repeats of what the draft removes would be current again."""
    gone = BitMap(draft.base.live) - draft.live
    while gone:
        before = draft.live.copy()
        for memory in revisions.items(draft.tx, gone).values():
            if isinstance(memory, Memory):
                for repeat in _origins(memory).keys() & memory.supersedes:
                    draft.remove(repeat)
        gone = before - draft.live


def merged_with(tx: Transaction, ids: Collection[str]) -> list[Memory]:
    """The memories that were found to say the same as these, as they were then. It spans all history."""
    linking = revisions.of_items(tx, ids) | links.referring_to(tx, ids, ["supersedes"])
    live = BitMap.union(BitMap(), *(view_of(tx, head).live for head in heads.existing(tx)))
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for n, memory in sorted(revisions.memories(tx, linking).items()):
        group = _origins(memory).keys() & memory.supersedes
        for repeat in group if memory.id in ids or not group.isdisjoint(ids) else ():
            holders[memory.id, repeat].append(n)
    found = BitMap()
    for (holder, repeat), numbers in holders.items():
        parted_since = live.intersect(revisions.of_item(tx, holder)) and not live.intersect(BitMap(numbers))
        earlier = [n for n in revisions.of_item(tx, repeat) if n < numbers[0]]
        if not parted_since:
            found.update([numbers[0], *earlier[-1:]])
    return list(revisions.memories(tx, found).values())


def _origins(memory: Memory) -> dict[str, Any]:
    origins = memory.meta.get(MERGED)
    return origins if isinstance(origins, dict) else {}
