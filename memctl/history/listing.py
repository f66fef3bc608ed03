"""Reading a view's memories in order."""

from collections.abc import Sequence
from datetime import datetime

from pyroaring import BitMap

from memctl.history.views import View, items_in, listed, picked
from memctl.model.filters import Filter
from memctl.model.items import Memory
from memctl.model.refs import folded
from memctl.storage import lineage, revisions, rivals, versions
from memctl.storage.transaction import Transaction


def newest_first(tx: Transaction, among: BitMap, limit: int | None, grep: str | None = None) -> list[Memory]:
    """`grep` is plain text, matched in any letter case."""
    if limit is not None and grep is None and limit < len(among):
        among = revisions.newest(tx, among, limit)
    wanted = folded(grep or "")
    found = [
        memory
        for _, memory in revisions.stream(tx, among)
        if isinstance(memory, Memory) and (not wanted or wanted in folded(memory.text))
    ]
    found.sort(key=lambda memory: (memory.created_at, memory.turn or 0, memory.id), reverse=True)
    return found[:limit]


def to_list(
    tx: Transaction, views: Sequence[View], where: Filter, now: datetime, *, forgotten: bool
) -> BitMap:
    """The current memories that the filter picks, or else the forgotten ones."""
    return picked(tx, once_held(tx, views), where) if forgotten else listed(tx, views, where, now)


def once_held(tx: Transaction, views: Sequence[View]) -> BitMap:
    """The last revision of each item that one of the heads once held and none holds now."""
    held = items_in(tx, views)
    latest_first = [
        n
        for view in views
        for version in lineage.walk(tx, view.version)
        for n in versions.toggled(tx, version.n) - held
    ]
    ids = revisions.ids(tx, BitMap(latest_first))
    last = BitMap({ids[n]: n for n in reversed(latest_first) if n in ids}.values())
    return last - rivals.of(tx, held, last)
