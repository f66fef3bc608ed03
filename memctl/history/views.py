"""A head at one version, and which of its memories a reader sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.model import limits
from memctl.model.filters import Filter
from memctl.model.versions import Head, Version
from memctl.storage import facets, revisions, rivals, versions
from memctl.storage.transaction import Transaction


@dataclass(frozen=True, slots=True)
class View:
    head: Head
    version: Version
    live: FrozenBitMap
    """The revisions of memories, edges and pages that the version holds."""

    @property
    def label(self) -> str:
        return version_label(self.head, self.version)


def version_label(head: Head, version: Version) -> str:
    return f"{head.name}@v{version.number}"


def view_of(tx: Transaction, head: Head, version: Version | None = None) -> View:
    """The head at `version`, or at its newest."""
    version = version or versions.get(tx, head.version)
    return View(head, version, versions.live(tx, version.n))


def memories_in(tx: Transaction, views: Sequence[View]) -> BitMap:
    """The revisions of all memories in the views, outdated and session-scoped ones too."""
    return _memories_among(tx, items_in(tx, views))


def items_in(tx: Transaction, views: Sequence[View]) -> FrozenBitMap:
    """One revision of each memory, edge and page. Where views differ, the first that holds it decides."""
    if len(views) < 2:
        return views[0].live if views else FrozenBitMap()
    cache, key = tx.cache("mounted together", 32), tuple(view.version.n for view in views)
    held: FrozenBitMap | None = cache.get(key)
    if held is None:
        held = views[0].live
        for view in views[1:]:
            held = held | (view.live - rivals.of(tx, held - view.live, view.live - held))
        cache[key] = held
    return held


def _memories_among(tx: Transaction, held: AbstractBitMap) -> BitMap:
    return BitMap(held) - facets.having(tx, "type", "edge") - facets.having(tx, "type", "page")


def head_holding(views: Sequence[View], revision: int) -> Head:
    return next(view.head for view in views if revision in view.live)


def recallable(tx: Transaction, views: Sequence[View], where: Filter, now: datetime) -> BitMap:
    """What recall sees: `where.session` is the point of view."""
    held = memories_in(tx, views)
    private = BitMap(facets.having(tx, "scope", "session"))
    if where.session:
        private -= _having(tx, "session", where.session)
    return _narrowed(tx, _current(tx, held - private, where, now, BitMap()), where)


def listed(tx: Transaction, views: Sequence[View], where: Filter, now: datetime) -> BitMap:
    """What a listing or a bulk change is about: `where.session` picks that session's memories."""
    private = BitMap(facets.having(tx, "scope", "session"))
    return picked(tx, _current(tx, memories_in(tx, views), where, now, private), where)


def picked(tx: Transaction, among: AbstractBitMap, where: Filter) -> BitMap:
    """The memories among some revisions that the filter picks, current or not."""
    held = _narrowed(tx, _memories_among(tx, among), where)
    return held if where.session is None else held & _having(tx, "session", where.session)


def _current(tx: Transaction, held: BitMap, where: Filter, now: datetime, private: BitMap) -> BitMap:
    if where.as_of:
        held = held - revisions.created_after(tx, where.as_of)
    if where.outdated:
        return held
    # What one session keeps to itself does not retire a memory for everyone.
    superseded = BitMap(
        old for new, old in facets.supersessions(tx) if new in held and (new not in private or old in private)
    )
    return held - superseded - revisions.expired_by(tx, where.as_of or now)


def _narrowed(tx: Transaction, held: BitMap, where: Filter) -> BitMap:
    wanted = [("kind", where.kind and where.kind.casefold()), ("user", where.user), ("agent", where.agent)]
    wanted.append(("external_id", where.external_id))
    for name, value in (*wanted, *(("tag", tag.strip().casefold()) for tag in where.tags)):
        if value is not None:
            held = held & _having(tx, name, value)
    if where.since:
        held = held - revisions.created_before(tx, where.since)
    if where.until:
        held = held - revisions.created_after(tx, where.until)
    return held


def _having(tx: Transaction, name: str, value: str) -> FrozenBitMap:
    limits.check_text(value, f"the {name} to look for", limits.LABEL_BYTES)
    return facets.having(tx, name, value)
