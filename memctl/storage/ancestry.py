"""Which versions count as merged into a version, and what two versions have in common."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, combinations

from pyroaring import FrozenBitMap

from memctl.model.versions import Version
from memctl.storage import heads, versions
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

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
            versions.select(self.tx, "line = ? AND number = ?", line, last)[0]
            for line, last in _both(mine, other).items()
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
        """`met` is the reach of the two sides' base."""
        shared = self._own_past(target)
        for cancelling, merge in self._cancelled:
            if not self.includes([target], cancelling) or self.includes([source], cancelling):
                continue
            if self._repeated_in_own_past(merge, cancelling, target):
                continue
            # The head that was merged offers all of it again. Another offers only its own part.
            merged = self._merged_by(merge)
            is_that_head = self.in_own_past(source, merged) and not self.in_own_past(target, merged)
            offered = self._reach(merged) if is_that_head else self._own_past(source)
            if at_stake := _beyond(_both(offered, met), shared):
                before = self._reach(versions.get(self.tx, merge.parent or 0))
                lines = _beyond(_both(at_stake, self._reach(merge)), before)
                firsts = {line: max(shared.get(line, -1), before.get(line, -1)) + 1 for line in lines}
                if firsts and not self._made_again(merge, cancelling, firsts, target):
                    yield merge

    def _repeated_in_own_past(self, merge: Version, cancelling: Version, target: Version) -> bool:
        """The usual case of `_made_again`, which needs no search through other heads' merges."""
        standing, merged = self.merges(target), self._merged_by(merge)
        return self.in_own_past(target, cancelling) and any(
            self.in_own_past(self._merged_by(self._merges[n]), merged)
            for n in standing[standing.rank(cancelling.n) :]
        )

    def _made_again(
        self, merge: Version, cancelling: Version, firsts: dict[int, int], target: Version
    ) -> bool:
        """`firsts` has the first version number that the merge brought of each line at stake."""
        merged = self._merged_by(merge)

        def times(events: list[tuple[Version, Version]], later: Version) -> int:
            return sum(each.n == later.n and self.includes([target], version) for version, each in events)

        def repeats(later: Version) -> bool:
            past = self._own_past(self._merged_by(later))
            wanted = (*firsts.items(), (merged.line, merged.number))
            stands = times(self._cancelled, later) <= times(self._restored, later)
            return stands and any(past.get(line, -1) >= number for line, number in wanted)

        restoring = (version for version, restored in self._restored if restored.n == merge.n)
        repeating = (later for later in self._merges.values() if later.n > cancelling.n and repeats(later))
        return any(
            self.includes([target], version) and self.includes([version], cancelling)
            for version in chain(restoring, repeating)
        )

    def _merged_by(self, merge: Version) -> Version:
        return versions.get(self.tx, merge.merged or 0)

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


def _both(one: Reach, other: Reach) -> Reach:
    return {line: min(last, other[line]) for line, last in one.items() if line in other}


def _beyond(reach: Reach, known: Reach) -> Reach:
    """The lines on which `reach` goes further."""
    return {line: last for line, last in reach.items() if last > known.get(line, -1)}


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
