"""Pairs of memories that may not both be true. They are flagged, and only a person settles them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import batched, combinations

from pyroaring import AbstractBitMap, BitMap

from memctl.sleep.index import Index, owner
from memctl.sleep.night import Night
from memctl.sleep.wording.opposition import opposition
from memctl.sleep.wording.reading import read
from memctl.storage import decisions, revisions, wordings
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction

_PAIRS_AT_ONCE = 1000


def contradictions(night: Night, index: Index) -> Iterator[Decision]:
    """Those that are still open from earlier nights, and those that a memory new since then is part of."""
    tx, among = night.tx, night.current - night.leaving
    known = still_open(tx, night.view.head.n, among)
    yield from known
    seen = {frozenset(each.ids) for each in known}
    fresh = among - wordings.examined(tx, night.view.head.n)
    groups = index.near(among, fresh, night.settings.most_rivals)
    pairs = sorted(
        {(a, b) for group in groups for a, b in combinations(group, 2) if a in fresh or b in fresh}
    )
    reading = lru_cache(maxsize=_PAIRS_AT_ONCE)(read)
    for some in batched(pairs, _PAIRS_AT_ONCE, strict=False):
        memories = revisions.memories(tx, BitMap(n for pair in some for n in pair))
        for pair in some:
            night.clock.check()
            if not memories.keys() >= set(pair):
                continue
            newer, older = sorted(pair, key=lambda n: (memories[n].created_at, n), reverse=True)
            one, other = memories[newer], memories[older]
            if owner(one) != owner(other) or frozenset((one.id, other.id)) in seen:
                continue
            differing = opposition(reading(one.text), reading(other.text))
            if differing and not night.refusals.part("contradict", one.id, [other.id]):
                yield night.decision(
                    "contradict", [(newer, one), (older, other)], f"they differ in {differing}"
                )


def still_open(tx: Transaction, head: int, current: AbstractBitMap) -> list[Decision]:
    """A memory may have new tags or a new importance since, so long as its text is the same."""
    flagged = [each for each in decisions.with_action(tx, ["suggested"], [head]) if each.kind == "contradict"]
    replaced = revisions.memories(tx, BitMap(n for each in flagged for n in each.revisions) - current)
    successors = revisions.memories(tx, revisions.of_items(tx, {m.id for m in replaced.values()}) & current)
    texts = {memory.id: memory.text for memory in successors.values()}
    standing = BitMap(n for n, memory in replaced.items() if texts.get(memory.id) == memory.text) | current
    return [each for each in flagged if all(n in standing for n in each.revisions)]
