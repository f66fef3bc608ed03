"""A version's own past: the versions of its head, then those of the head it was forked from."""

from collections.abc import Iterator

from pyroaring import AbstractBitMap, BitMap

from memctl.model.versions import Version
from memctl.storage import tenancy, versions
from memctl.storage.transaction import Transaction

_PAGE = 200


def stretches(tx: Transaction, tip: Version) -> Iterator[tuple[int, int]]:
    """Each line that the past runs along, with its last version number there; newest first."""
    stretch = (tip.line, tip.number)
    sql = "SELECT v.line, v.number FROM heads h JOIN versions v ON v.n = h.base WHERE h.n = ?"
    while True:
        yield stretch
        base = tx.row(sql, stretch[0])
        if base is None:
            return
        stretch = base


def numbered(tx: Transaction, tip: Version, number: int) -> Version | None:
    for line, last in stretches(tx, tip):
        if number <= last and (found := versions.select(tx, "line = ? AND number = ?", line, number)):
            return found[0]
    return None


def walk(tx: Transaction, tip: Version) -> Iterator[Version]:
    """`tip` and all before it, newest first."""
    for line, last in stretches(tx, tip):
        condition = f"line = ? AND number <= ? ORDER BY number DESC LIMIT {_PAGE}"
        while page := versions.select(tx, condition, line, last):
            yield from page
            last = page[-1].number - 1


def touching(tx: Transaction, tip: Version, revisions: AbstractBitMap) -> list[Version]:
    """The versions in the past of `tip` at which any of these revisions came or went; newest first."""
    last, revisions = dict(stretches(tx, tip)), tenancy.own(tx, revisions)
    found = versions.select(tx, "n IN (SELECT version FROM changes WHERE revision IN (?*))", revisions)
    return sorted((v for v in found if v.number <= last.get(v.line, -1)), key=lambda v: -v.number)


def ever_live(tx: Transaction, tip: Version) -> BitMap:
    """Every revision that the head has held up to `tip`."""
    held = BitMap(versions.live(tx, tip.n))
    for stretch in stretches(tx, tip):
        for (packed,) in tx.stream("SELECT toggled FROM versions WHERE line = ? AND number <= ?", *stretch):
            held |= BitMap.deserialize(packed)
    return BitMap(tenancy.own(tx, held))


def retired(tx: Transaction, tip: Version) -> BitMap:
    """The revisions that the head has moved on from: forgotten, or replaced by a later one.

    What a rollback or an undo took out is not among them, so that such a write can be made again.
    """
    gone = BitMap()
    sql = "SELECT action, toggled FROM versions WHERE line = ? AND number <= ? ORDER BY number"
    for stretch in reversed(list(stretches(tx, tip))):
        for action, packed in tx.stream(sql, *stretch):
            if action in ("rollback", "undo"):
                gone -= BitMap.deserialize(packed)
            else:
                gone |= BitMap.deserialize(packed)
    return BitMap(tenancy.own(tx, gone)) - versions.live(tx, tip.n)
