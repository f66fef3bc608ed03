"""Dropping old history."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import Struct
from pyroaring import BitMap

from memctl.access import Access
from memctl.history import names
from memctl.history.write import operation
from memctl.model.errors import BadInput
from memctl.model.items import Item
from memctl.model.versions import Move, Version, Write
from memctl.storage import destroying, heads, lineage, operations, revisions, selections, tombstones, versions
from memctl.storage.care import Erasure, cares
from memctl.storage.transaction import Lane, Transaction
from memctl.upkeep.erasing import erase_everywhere, scrub

GRACE = timedelta(days=7)


class Collected(Struct, frozen=True, kw_only=True):
    versions: int
    revisions: int
    """How many were dropped."""
    held: int
    """Old versions that a tag, mount, checkpoint or later merge needs."""
    in_grace: int
    """Old versions that only the grace period keeps."""
    before: datetime
    dry_run: bool


def collect(access: Access, older_than: timedelta, grace: timedelta, *, dry_run: bool) -> Collected:
    if min(older_than, grace) < timedelta(0):
        raise BadInput("a period cannot be negative", hint="Write it as 90d, 12w or 1y.")
    with operation(access, "gc", Write(dry_run=dry_run), lane=Lane.ALONE) as opened:
        tx, now = opened.tx, access.now()
        standing = {version.n: version for version in versions.select(tx, "message <> ''")}
        old = BitMap(standing) - _current_since(tx, standing, now - older_than)
        held = old & BitMap(n for care in cares() if care.holds for n in care.holds(tx))
        in_grace = (old - held) & _current_since(tx, standing, now - grace)
        dropped = old - held - in_grace
        kept = BitMap(standing) - dropped
        cuts = [n for n in kept if (parent := standing[n].parent) is not None and parent not in kept]
        going = destroying.unpurged(tx) - _held_by(tx, kept, cuts)
        result = Collected(
            versions=len(dropped),
            revisions=len(going),
            held=len(held),
            in_grace=len(in_grace),
            before=now - older_than,
            dry_run=dry_run,
        )
        if dry_run or not (dropped or going):
            return result
        for n in cuts:
            destroying.cut_at(tx, n)
        items = revisions.items(tx, going)
        _keep_forgotten(tx, items)
        erase_everywhere(tx, Erasure(items))
        destroying.drop(tx, dropped, going)
        opened.moves.append(Move("dropped", str(len(dropped)), None, None))
    scrub(access)
    return result


def _current_since(tx: Transaction, standing: dict[int, Version], moment: datetime) -> BitMap:
    """The versions that a head, tag or mount has been at since then. Empty heads' starts cost nothing."""
    found = BitMap(head.version for head in heads.existing(tx))
    for version in standing.values():
        if version.time > moment or version.parent is None:
            found.update((version.n, version.parent or version.n))
    for recorded in operations.newest_first(tx):
        if recorded.time <= moment:
            break
        found.update(n for move in recorded.moves for n in _let_go(tx, move))
    return found


def _let_go(tx: Transaction, move: Move) -> Iterator[int]:
    """What undoing a move would need."""
    if move.subject == names.HEAD_NAME.name:
        yield heads.get(tx, int(move.key)).version
    elif move.before and move.subject == names.TAG.name:
        yield int(move.before.split()[1])
    elif move.before and move.subject == selections.MOUNTS:
        yield from (mount.pinned for mount in selections.decoded(move.before) if mount.pinned)


def _held_by(tx: Transaction, kept: BitMap, cuts: list[int]) -> BitMap:
    """Every revision that is live at one of the versions."""
    found = BitMap()
    for n in cuts:
        found.update(versions.live(tx, n))
    for n in kept - BitMap(cuts):
        found |= versions.toggled(tx, n)
    return found


def _keep_forgotten(tx: Transaction, items: dict[int, Item]) -> None:
    """History is what keeps an old file from bringing back what a head forgot, so marks take its place."""
    going = BitMap(items)
    for head in heads.existing(tx):
        tip = versions.get(tx, head.version)
        retired = [items[n] for n in lineage.retired(tx, tip) & going]
        survivors = revisions.of_items(tx, {item.id for item in retired}) & versions.live(tx, tip.n)
        edited = set(revisions.ids(tx, survivors).values())
        tombstones.add(tx, (item for item in retired if item.id in edited), head.n, whole=False)
        tombstones.add(tx, (item for item in retired if item.id not in edited), head.n)
