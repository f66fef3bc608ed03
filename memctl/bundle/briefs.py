"""The few fields of each memory that selecting and summarising need, which decode several times quicker."""

from collections.abc import Iterable, Mapping
from datetime import datetime

import msgspec
from msgspec import Struct

from memctl.model.bundles import Selection
from memctl.model.encoding import canonical, decode_item
from memctl.model.facets import owner_of
from memctl.model.items import Edge, Item, Memory, Page

Bodies = Mapping[str, bytes]
"""Memories, edges and pages as JSON, by id."""


class Brief(Struct, kw_only=True, gc=False):
    id: str
    text: str
    created_at: datetime
    importance: float = 0.5
    tags: tuple[str, ...] = ()
    user: str | None = None
    agent: str | None = None
    session: str | None = None
    speaker: str | None = None
    scope: str = "global"
    expires_at: datetime | None = None
    pinned: bool = False
    captured: bool = False
    parent: str | None = None
    supersedes: tuple[str, ...] = ()
    derived_from: tuple[str, ...] = ()


_DECODER = msgspec.json.Decoder(Brief)


class Holdings(Struct, frozen=True):
    """What a bundle is to hold. Each list is sorted by id."""

    lines: list[bytes]
    """The canonical JSON of `memories`."""
    memories: list[Brief]
    edges: list[Edge]
    pages: list[Page]

    def bodies(self) -> dict[str, bytes]:
        bodies = {memory.id: line for memory, line in zip(self.memories, self.lines, strict=True)}
        return bodies | {each.id: canonical(each) for each in self._others()}

    def ids(self) -> set[str]:
        return {each.id for each in self.memories} | {each.id for each in self._others()}

    def _others(self) -> list[Edge | Page]:
        return [*self.edges, *self.pages]


def type_of(item_id: str) -> str:
    return item_id.partition(":")[0] if ":" in item_id else "memory"


def item_of(item_id: str, body: bytes) -> Item:
    return decode_item(type_of(item_id), body)


def holdings_of(lines: Iterable[bytes], others: Iterable[Item]) -> Holdings:
    """`lines` are canonical memories, which start with their ids. `others` are edges and pages."""
    ordered, rest = sorted(lines), sorted(others, key=lambda item: item.id)
    edges = [each for each in rest if isinstance(each, Edge)]
    pages = [each for each in rest if isinstance(each, Page)]
    return Holdings(ordered, _DECODER.decode_lines(b"\n".join(ordered)), edges, pages)


def selected(whole: Holdings, selection: Selection) -> Holdings:
    """An edge or a page tells what the memories behind it say, so it is left out with any of them."""
    narrows = selection.narrows()
    memories = [
        each
        for each in whole.memories
        if not (narrows or each.captured or each.scope != "global") or picks(selection, each)
    ]
    if len(memories) == len(whole.memories) and not narrows:
        return whole
    kept, present = {each.id for each in memories}, whole.ids()
    owners = {name: value for name, value in (("user", selection.user), ("agent", selection.agent)) if value}

    def goes_along(item: Edge | Page) -> bool:
        owner = owner_of(item)
        if any(owner.get(name, wanted) != wanted for name, wanted in owners.items()):
            return False
        sources = [each for each in links_of(item) if each in present]
        if sources or not narrows:
            return kept.issuperset(sources)
        tags = item.tags if isinstance(item, Page) else ()
        return bool(owners or selection.tags) and owners.keys() <= owner.keys() and _has_tags(tags, selection)

    edges, pages = list(filter(goes_along, whole.edges)), list(filter(goes_along, whole.pages))
    lines = [line for each, line in zip(whole.memories, whole.lines, strict=True) if each.id in kept]
    return Holdings(lines, memories, edges, pages)


def picks(selection: Selection, memory: Brief | Memory) -> bool:
    return (
        (selection.captured or not memory.captured)
        and (selection.session_scoped or memory.scope == "global")
        and selection.user in (None, memory.user)
        and selection.agent in (None, memory.agent)
        and memory.importance >= selection.min_importance
        and _has_tags(memory.tags, selection)
    )


def links_of(item: Brief | Item) -> tuple[str, ...]:
    """The ids of the memories that it refers to."""
    if isinstance(item, Edge):
        return (item.evidence,) if item.evidence else ()
    if isinstance(item, Page):
        return item.derived_from
    return (*item.supersedes, *item.derived_from, *([item.parent] if item.parent else ()))


def _has_tags(tags: Iterable[str], selection: Selection) -> bool:
    return not selection.tags or set(map(str.casefold, tags)).issuperset(selection.tags)
