"""What the stages that drop memories share: whom they look at, and whom they must spare."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import timedelta

from pyroaring import AbstractBitMap, BitMap

from memctl.model.items import Edge, Item, Memory
from memctl.model.sleep import Kind
from memctl.sessions.page_text import COMPILED
from memctl.sleep import expired, low_value, stale
from memctl.sleep.index import Index
from memctl.sleep.night import Night
from memctl.sleep.score import Scored
from memctl.storage import links, revisions
from memctl.storage.decisions import Decision

STAGES: dict[Kind, Callable[[Night, Scored], str | None]] = {
    "expired": expired.reason,
    "stale": stale.reason,
    "low_value": low_value.reason,
}


def candidates(night: Night, index: Index) -> BitMap:
    """The others cannot be dropped whatever their score, so they are not read."""
    settings = night.settings
    found = index.less_important(max(settings.stale_importance, low_value.safe_importance(settings)))
    if found:
        youngest = night.now - timedelta(days=min(settings.stale_days, settings.low_value_days))
        found -= revisions.created_after(night.tx, youngest)
    return (found | revisions.expired_by(night.tx, night.now)) & night.held


def drops(night: Night, scores: Sequence[Scored]) -> list[Decision]:
    found: dict[str, Decision] = {}
    for kind, reason_for in STAGES.items():
        with night.clock.stage(kind):
            for each in scores:
                memory = each.memory
                open_to_it = not (memory.id in found or memory.pinned or night.refusals.keep(memory))
                if open_to_it and (reason := reason_for(night, each)):
                    found[memory.id] = night.decision(kind, [(each.revision, memory)], reason)
    spared = _spared(night, [each.memory for each in scores if each.memory.id in found])
    return [decision for memory_id, decision in found.items() if memory_id not in spared]


def evidence_among(night: Night, ids: Collection[str], leaving: AbstractBitMap) -> set[str]:
    """Those that something which stays rests on."""
    holders = links.referring_to(night.tx, ids, ("derived_from", "evidence", "parent")) & night.view.live
    items = revisions.items(night.tx, holders - leaving).values()
    return {each for item in items for each in _rests_on(item)}.intersection(ids)


def _spared(night: Night, going: Sequence[Memory]) -> set[str]:
    """What stays keeps its evidence. A chain of supersession goes whole, or an old fact would return."""
    tx, ids = night.tx, {memory.id for memory in going}
    nearby = links.referring_to(tx, ids, ("derived_from", "evidence", "parent", "supersedes"))
    nearby |= revisions.of_items(tx, {older for memory in going for older in memory.supersedes})
    items = revisions.items(tx, nearby & night.view.live).values()
    keeps: defaultdict[str, set[str]] = defaultdict(set)
    for item in (*items, *going):
        keeps[item.id].update(_rests_on(item))
        for older in item.supersedes if isinstance(item, Memory) else ():
            keeps[item.id].add(older)
            keeps[older].add(item.id)
    staying = [item.id for item in items if item.id not in ids]
    spared: set[str] = set()
    while staying:
        needed = (keeps[staying.pop()] & ids) - spared
        spared |= needed
        staying += needed
    return spared


def _rests_on(item: Item) -> Iterator[str]:
    if isinstance(item, Edge):
        return filter(None, [item.evidence])
    if isinstance(item, Memory):
        return filter(None, [*item.derived_from, item.parent])
    # A compiled page follows its memories, and is refreshed without them.
    return iter(() if COMPILED in item.meta else item.derived_from)
