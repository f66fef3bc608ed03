"""Which versions count as merged into a version, and what two versions have in common."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations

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
        self._merged: dict[int, int] = {}
        self._reaches: dict[int, Reach] = {}
        linked = "coalesce(merged, restores, reverts) IS NOT NULL"
        first_merge = tx.value(f"SELECT min(n) FROM versions WHERE {linked} AND merged IS NOT NULL")
        for version in versions.select(tx, f"{linked} AND n >= ? ORDER BY n", first_merge):
            standing = self._standing_after(version)
            self._standing.setdefault(version.line, []).append((version.number, standing))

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
        return version.number <= dict(self._stretches(tip.line, tip.number)).get(version.line, -1)

    def bases(self, ours: Sequence[Version], theirs: Sequence[Version]) -> list[Version]:
        """The newest common ancestors, oldest first. Criss-cross merges leave more than one."""
        mine, other = (_together(map(self._reach, tips)) for tips in (ours, theirs))
        common = [
            versions.select(self.tx, "line = ? AND number = ?", line, min(mine[line], other[line]))[0]
            for line in mine.keys() & other
        ]
        newest = [each for each in common if not self.includes([v for v in common if v != each], each)]
        return sorted(newest, key=lambda version: version.n)

    def taken_back(self, base: Version, ours: Version, theirs: Version) -> list[Version]:
        """The merges within `base` that brought one side into the other, which took them back later."""
        if not (cancelled := self.merges(base) - (self.merges(ours) & self.merges(theirs))):
            return []
        return [
            merge
            for merge in versions.select(self.tx, "n IN (?*) ORDER BY n DESC", cancelled)
            for source, target in ((ours, theirs), (theirs, ours))
            if self.in_own_past(source, merged := versions.get(self.tx, self._merged[merge.n]))
            and not self.includes([target], merged)
        ]

    def _standing_after(self, version: Version) -> FrozenBitMap:
        if version.merged:
            self._merged[version.n] = version.merged
            return self._standing_at(version.line, version.number - 1) | FrozenBitMap([version.n])
        restores, reverts = (
            versions.get(self.tx, n) if n else None for n in (version.restores, version.reverts)
        )
        return self.merges_after(version.line, version.number - 1, restores, reverts)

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
                    reach = _together([reach, dict(self._stretches(version.line, version.number))])
                    for merge in self.merges(version):
                        heappush(waiting, -self._merged[merge])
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
            for base in bases:
                yield base.n
                for merge in ancestry.taken_back(base, ours, theirs):
                    yield from filter(None, (merge.n, merge.parent))


CARE = Care(holds=_needed_to_merge)
