"""Pairs of memories that may not both be true. They are flagged, and only a person settles them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import batched, combinations
from typing import NamedTuple

from pyroaring import AbstractBitMap, BitMap

from memctl.sleep.index import Index, owner
from memctl.sleep.night import Night
from memctl.sleep.wording.opposition import opposition
from memctl.sleep.wording.reading import Reading, read
from memctl.storage import decisions, revisions, wordings
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction

_PAIRS_AT_ONCE = 1000
Pair = tuple[int, int]


class _Read(NamedTuple):
    owner: object
    time: datetime
    reading: Reading


class _Look(NamedTuple):
    among: BitMap
    fresh: BitMap
    opposed: dict[Pair, str]
    """What each pair differs in, of those that hold a fresh revision."""


class Contradictions:
    """One run's search. Forks share revisions, so what was judged for one head is not judged again."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._looks = [_Look(BitMap(), BitMap(), {})]
        self._read: dict[int, _Read] = {}

    def of(self, night: Night) -> Iterator[Decision]:
        """Those still open from earlier nights, and those that a memory new since then is part of."""
        tx, among = night.tx, night.current - night.leaving
        known = still_open(tx, night.view.head.n, among)
        yield from known
        seen = {frozenset(each.ids) for each in known}
        opposed = self._opposed(night, among, among - wordings.examined(tx, night.view.head.n))
        for some in batched(opposed, _PAIRS_AT_ONCE, strict=False):
            night.clock.check()
            memories = revisions.memories(tx, BitMap(n for pair, _ in some for n in pair))
            for pair, differing in some:
                newer, older = sorted(pair, key=lambda n: (memories[n].created_at, n), reverse=True)
                one, other = memories[newer], memories[older]
                is_known = frozenset((one.id, other.id)) in seen
                if not (is_known or night.refusals.part("contradict", one.id, [other.id])):
                    about = [(newer, one), (older, other)]
                    yield night.decision("contradict", about, f"they differ in {differing}")

    def _opposed(self, night: Night, among: BitMap, fresh: BitMap) -> Iterator[tuple[Pair, str]]:
        def counts(pair: Pair, within: BitMap, new: BitMap) -> bool:
            return pair[0] in within and pair[1] in within and (pair[0] in new or pair[1] in new)

        earlier = max(self._looks, key=lambda look: look.fresh.intersection_cardinality(fresh))
        unseen = fresh - earlier.fresh
        if len(unseen) < len(fresh):
            unseen |= among - earlier.among
        look = _Look(among, fresh, {p: d for p, d in earlier.opposed.items() if counts(p, among, fresh)})
        yield from look.opposed.items()
        groups = self._index.near(among, unseen, night.settings.most_rivals)
        pairs = {pair for group in groups for pair in combinations(group, 2) if counts(pair, among, fresh)}
        new_pairs = sorted(pair for pair in pairs if not counts(pair, earlier.among, earlier.fresh))
        for some in batched(new_pairs, _PAIRS_AT_ONCE, strict=False):
            judged = self._judged(night, some)
            look.opposed.update(judged)
            yield from judged.items()
        self._looks.append(look)

    def _judged(self, night: Night, pairs: Sequence[Pair]) -> dict[Pair, str]:
        read_so_far, found = self._read, {}
        unread = {n for pair in pairs for n in pair if n not in read_so_far}
        for n, memory in revisions.memories(night.tx, unread).items():
            night.clock.check()
            read_so_far[n] = _Read(owner(memory), memory.created_at, read(memory.text)._replace(tokens=[]))
        for pair in (pair for pair in pairs if read_so_far.keys() >= set(pair)):
            older, newer = (read_so_far[n] for n in sorted(pair, key=lambda n: read_so_far[n].time))
            if newer.owner == older.owner and (differing := opposition(newer.reading, older.reading)):
                found[pair] = differing
        return found


def still_open(tx: Transaction, head: int, current: AbstractBitMap) -> list[Decision]:
    """A memory may have new tags or a new importance since, so long as its text is the same."""
    flagged = [each for each in decisions.with_action(tx, ["suggested"], [head]) if each.kind == "contradict"]
    replaced = revisions.memories(tx, BitMap(n for each in flagged for n in each.revisions) - current)
    successors = revisions.memories(tx, revisions.of_items(tx, {m.id for m in replaced.values()}) & current)
    texts = {memory.id: memory.text for memory in successors.values()}
    standing = BitMap(n for n, memory in replaced.items() if texts.get(memory.id) == memory.text) | current
    return [each for each in flagged if all(n in standing for n in each.revisions)]
