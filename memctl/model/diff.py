"""What differs between two states of a head."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from memctl.model.items import Edge, Item, Memory, Page


class Change[T: (Memory, Edge, Page)](Struct, frozen=True):
    before: T
    after: T


class Changes[T: (Memory, Edge, Page)](Struct, frozen=True):
    added: list[T]
    removed: list[T]
    changed: list[Change[T]]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)


class Diff(Struct, frozen=True, kw_only=True):
    """Memories added, removed and changed, and the same for edges and pages."""

    added: list[Memory]
    removed: list[Memory]
    changed: list[Change[Memory]]
    edges: Changes[Edge]
    pages: Changes[Page]

    def is_empty(self) -> bool:
        return not (self.added or self.removed or self.changed or self.edges or self.pages)

    def by_fate(self) -> tuple[list[Item], list[Change[Any]], list[Item]]:
        """What was added, changed and removed, of all three sorts."""
        return (
            [*self.added, *self.edges.added, *self.pages.added],
            [*self.changed, *self.edges.changed, *self.pages.changed],
            [*self.removed, *self.edges.removed, *self.pages.removed],
        )


class Outcome(Diff, frozen=True, kw_only=True):
    """What a write changed, and the version that the head is at afterwards."""

    version: str
    dry_run: bool = False


class Outcomes(Outcome, frozen=True, kw_only=True):
    """What a write changed in one head, and in any others."""

    others: list[Outcome]


def compare(before: Iterable[Item], after: Iterable[Item]) -> Diff:
    """Items that are the same on both sides may be left out of both."""
    old = {item.id: item for item in before}
    new = {item.id: item for item in after}
    memories = _changes(Memory, old, new)
    return Diff(
        added=memories.added,
        removed=memories.removed,
        changed=memories.changed,
        edges=_changes(Edge, old, new),
        pages=_changes(Page, old, new),
    )


def _changes[T: (Memory, Edge, Page)](
    item_type: type[T], before: dict[str, Item], after: dict[str, Item]
) -> Changes[T]:
    old = {key: item for key, item in before.items() if isinstance(item, item_type)}
    new = {key: item for key, item in after.items() if isinstance(item, item_type)}
    return Changes(
        added=[new[key] for key in sorted(new.keys() - old.keys())],
        removed=[old[key] for key in sorted(old.keys() - new.keys())],
        changed=[
            Change(old[key], new[key]) for key in sorted(old.keys() & new.keys()) if old[key] != new[key]
        ],
    )
