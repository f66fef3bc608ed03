"""Conflicts between two memories, which a merge of each by itself does not see.

Either they supersede each other, which hides both, or they have one external id.
"""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace
from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.history.memories import superseded_through
from memctl.history.repeats import parted
from memctl.model.conflicts import MergeConflict, Settlement
from memctl.model.facets import Facet, identity
from memctl.model.items import Item, Memory
from memctl.model.merging import Clash
from memctl.storage import links, revisions


def untangle(
    draft: Draft, before: Collection[Item], after: Collection[Item], settle: Settlement
) -> list[Clash]:
    """Call it once a merge has put `after` in place of `before`. Returns the conflicts that were settled."""
    was = {each.id: each for each in before if isinstance(each, Memory)}
    arrived = [each for each in after if isinstance(each, Memory) and each != was.get(each.id)]
    clashes = [*_circles(draft, was, arrived), *_namesakes(draft, was, arrived)]
    winners = settle.winners(clashes)
    if unsettled := [clash for clash in clashes if clash.id not in winners]:
        raise MergeConflict(draft.base.label, unsettled)
    for clash in clashes:
        winner, loser = (
            (clash.ours, clash.theirs) if winners[clash.id] == "ours" else (clash.theirs, clash.ours)
        )
        assert isinstance(winner, Memory) and isinstance(loser, Memory)
        current = draft.get(loser.id)
        assert isinstance(current, Memory)
        if clash.fields == ("external_id",):
            draft.put(replace(current, external_id=None))
        else:
            draft.put(parted(current, _leading_to(draft, current, winner)))
    return clashes


def _leading_to(draft: Draft, loser: Memory, winner: Memory) -> list[str]:
    """The loser's links by which it supersedes the winner, at once or through others."""
    return [
        each
        for each in loser.supersedes
        if winner.id in superseded_through(draft, replace(loser, supersedes=(each,)))
    ]


def _circles(draft: Draft, was: dict[str, Memory], arrived: list[Memory]) -> list[Clash]:
    """`ours` is the memory by which the circle comes back to `theirs`."""
    clashes: list[Clash] = []
    met: set[str] = set()
    for memory in arrived:
        gained = set(memory.supersedes).difference(was[memory.id].supersedes if memory.id in was else ())
        if not gained or memory.id in met:
            continue
        above = revisions.memories(
            draft.tx, links.referring_to(draft.tx, [memory.id], ["supersedes"]) & draft.live
        )
        below = superseded_through(draft, replace(memory, supersedes=tuple(gained))) if above else set()
        for other in above.values():
            if other.id in below and other.id != memory.id:
                met.add(other.id)
                clashes.append(
                    Clash(id=memory.id, fields=("supersedes",), base=None, ours=other, theirs=memory)
                )
    return clashes


def _namesakes(draft: Draft, was: dict[str, Memory], arrived: list[Memory]) -> list[Clash]:
    named = {
        each.id: each
        for each in arrived
        if each.external_id and (each.id not in was or identity(each) != identity(was[each.id]))
    }
    found = revisions.ids(draft.tx, links.repeating(draft.tx, named.values()) & draft.live) if named else {}
    others = revisions.memories(draft.tx, BitMap(n for n, key in found.items() if key not in named))
    holders: dict[Facet, list[Memory]] = defaultdict(list)
    for memory in (*others.values(), *named.values()):
        holders[identity(memory)].append(memory)
    return [
        Clash(id=memory.id, fields=("external_id",), base=None, ours=first, theirs=memory)
        for first, *rest in holders.values()
        for memory in rest
        if memory.id in named
    ]
