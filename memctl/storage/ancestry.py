"""Which versions count as merged into a version, and what two versions have in common."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, combinations

from pyroaring import FrozenBitMap

from memctl.model.versions import Version
from memctl.storage import heads, versions
from memctl.storage.care import Care
from memctl.storage.sqlite import Transaction

Reach = dict[int, int]
"""A set of ancestors. Each line's versions follow one another, so its last number stands for them all."""


class Ancestry:
    """A head's own past always counts. A merge counts until it is rolled back, reverted or undone."""

    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        sql = "SELECT h.n, v.line, v.number FROM heads h JOIN versions v ON v.n = h.base"
        self._forked_at = {head: (line, number) for head, line, number in tx.stream(sql)}
        self._standing: dict[int, list[tuple[int, FrozenBitMap]]] = {}
        self._merges: dict[int, Version] = {}
        # Each version that took a merge back or made it count again, with that merge.
        self._cancelled: list[tuple[Version, Version]] = []
        self._restored: list[tuple[Version, Version]] = []
        self._reaches: dict[int, Reach] = {}
        linked = "coalesce(merged, restores, reverts) IS NOT NULL"
        first_merge = tx.value(f"SELECT min(n) FROM versions WHERE {linked} AND merged IS NOT NULL")
        for version in versions.select(tx, f"{linked} AND n >= ? ORDER BY n", first_merge):
            self._note(version)

    def merges(self, version: Version) -> FrozenBitMap:
        """The `n` of each merge in the version's own past that still stands there."""
        return self._standing_at(version.line, version.number)

    def merges_after(
        self, line: int, number: int, restores: Version | None, reverts: Version | None
    ) -> FrozenBitMap:
        """`merges` for the version after that one, given what it restores or reverts."""
        standing = self.merges(restores) if restores else self._standing_at(line, number)
        if reverts is None:
            return standing
        before, after = self._standing_at(reverts.line, reverts.number - 1), self.merges(reverts)
        return (standing - (after - before)) | (before - after)

    def includes(self, tips: Sequence[Version], version: Version) -> bool:
        return any(version.number <= self._reach(tip).get(version.line, -1) for tip in tips)

    def in_own_past(self, tip: Version, version: Version) -> bool:
        return version.number <= self._own_past(tip).get(version.line, -1)

    def bases(self, ours: Sequence[Version], theirs: Sequence[Version]) -> list[Version]:
        """The newest common ancestors, oldest first. Criss-cross merges leave more than one."""
        mine, other = (_together(map(self._reach, tips)) for tips in (ours, theirs))
        common = [
            versions.select(self.tx, "line = ? AND number = ?", line, min(mine[line], other[line]))[0]
            for line in mine.keys() & other
        ]
        newest = [each for each in common if not self.includes([v for v in common if v != each], each)]
        return sorted(newest, key=lambda version: version.n)

    def taken_back(self, ours: Version, theirs: Version) -> list[Version]:
        """The merges that brought one side's own work to the other and were taken back, newest first.

        Only those matter whose changes are still in the two sides' base, as after a later merge.
        """
        met = _together(map(self._reach, self.bases([ours], [theirs]) if self._cancelled else ()))
        found = {
            merge.n: merge
            for source, target in ((ours, theirs), (theirs, ours))
            for merge in self._taken_back_from(source, target, met)
        }
        return [found[n] for n in sorted(found, reverse=True)]

    def _taken_back_from(self, source: Version, target: Version, met: Reach) -> Iterator[Version]:
        shared = self._own_past(target)
        # The part of the source's own past that is in the base only through merges.
        spans = [
            (line, shared.get(line, -1), min(last, met.get(line, -1)))
            for line, last in self._own_past(source).items()
        ]
        for cancelling, merge in self._cancelled if any(start < end for _, start, end in spans) else ():
            if not self.includes([target], cancelling) or self.includes([source], cancelling):
                continue
            before, after = self._reach(versions.get(self.tx, merge.parent or 0)), self._reach(merge)
            starts = ((line, max(start, before.get(line, -1)), end) for line, start, end in spans)
            brought = {line: start for line, start, end in starts if start < min(end, after.get(line, -1))}
            if brought and not self._made_again(merge, cancelling, brought, target):
                yield merge

    def _made_again(self, merge: Version, cancelling: Version, brought: Reach, target: Version) -> bool:
        """`brought` has the number after which the merge brought in each of the source's lines."""

        def times(events: list[tuple[Version, Version]], later: Version) -> int:
            return sum(each.n == later.n and self.includes([target], version) for version, each in events)

        def repeats(later: Version) -> bool:
            past = self._own_past(versions.get(self.tx, later.merged or 0))
            from_source = any(past.get(line, -1) > start for line, start in brought.items())
            return from_source and times(self._cancelled, later) <= times(self._restored, later)

        restoring = (version for version, restored in self._restored if restored.n == merge.n)
        repeating = (later for later in self._merges.values() if later.n > cancelling.n and repeats(later))
        return any(
            self.includes([target], version) and self.includes([version], cancelling)
            for version in chain(restoring, repeating)
        )

    def _note(self, version: Version) -> None:
        before = self._standing_at(version.line, version.number - 1)
        if version.merged:
            self._merges[version.n] = version
            standing = before | FrozenBitMap([version.n])
        else:
            links = (versions.get(self.tx, n) if n else None for n in (version.restores, version.reverts))
            standing = self.merges_after(version.line, version.number - 1, *links)
            self._cancelled += [(version, self._merges[n]) for n in before - standing]
            self._restored += [(version, self._merges[n]) for n in standing - before]
        self._standing.setdefault(version.line, []).append((version.number, standing))

    def _own_past(self, tip: Version) -> Reach:
        return dict(self._stretches(tip.line, tip.number))

    def _standing_at(self, line: int, number: int) -> FrozenBitMap:
        for each, last in self._stretches(line, number):
            known = self._standing.get(each, [])
            if found := bisect_right(known, last, key=lambda entry: entry[0]):
                return known[found - 1][1]
        return FrozenBitMap()

    def _stretches(self, line: int, number: int) -> Iterator[tuple[int, int]]:
        stretch: tuple[int, int] | None = (line, number)
        while stretch:
            yield stretch
            stretch = self._forked_at.get(stretch[0])

    def _reach(self, tip: Version) -> Reach:
        if tip.n not in self._reaches:
            reach: Reach = {}
            # Newest first, so that a line's last word on which of its merges stand is the one heard.
            waiting = [-tip.n]
            while waiting:
                version = versions.get(self.tx, -heappop(waiting))
                if version.number > reach.get(version.line, -1):
                    reach = _together([reach, self._own_past(version)])
                    for merge in self.merges(version):
                        heappush(waiting, -(self._merges[merge].merged or 0))
            self._reaches[tip.n] = reach
        return self._reaches[tip.n]


def _together(reaches: Iterable[Reach]) -> Reach:
    together: Reach = {}
    for reach in reaches:
        for line, last in reach.items():
            together[line] = max(last, together.get(line, -1))
    return together


def _needed_to_merge(tx: Transaction) -> Iterator[int]:
    """What a merge of any two heads would read."""
    ancestry = Ancestry(tx)
    for ours, theirs in combinations([versions.get(tx, head.version) for head in heads.existing(tx)], 2):
        waiting = [ancestry.bases([ours], [theirs])]
        for bases in waiting:
            waiting += [ancestry.bases(bases[:count], [bases[count]]) for count in range(1, len(bases))]
            yield from (base.n for base in bases)
        for merge in ancestry.taken_back(ours, theirs):
            yield from filter(None, (merge.n, merge.parent))


CARE = Care(holds=_needed_to_merge)
