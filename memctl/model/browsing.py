"""What a screen shows of a head: a part at a time, whatever its size."""

from typing import Literal

from msgspec import Struct

from memctl.model.items import Edge, Item, Memory, Page, type_name
from memctl.model.word_diff import Run, field_changes, word_runs

Happening = Literal["added", "changed", "removed"]


class Timeline(Struct, frozen=True):
    memories: list[Memory]
    total: int


class Labels(Struct, frozen=True, kw_only=True):
    """What a head's memories can be filtered by."""

    kinds: list[str]
    tags: list[str]
    sessions: dict[str, str | None]
    """Each one's title by its id. The one last spoken in comes first."""


class Difference(Struct, frozen=True, kw_only=True):
    """What happened to one memory, edge or page."""

    id: str
    type: str
    change: Happening
    title: str | None
    """A page's."""
    runs: list[Run]
    """Its text before and after in one, with long unchanged stretches cut short."""
    fields: list[tuple[str, str, str]]
    """Each other field that changed, with its two values."""


class Differences(Struct, frozen=True):
    items: list[Difference]
    total: int


def difference(before: Item | None, after: Item | None) -> Difference:
    item = after or before
    assert item
    return Difference(
        id=item.id,
        type=type_name(item),
        change="removed" if not after else "changed" if before else "added",
        title=item.title if isinstance(item, Page) else None,
        runs=word_runs(_text(before), _text(after)),
        fields=list(field_changes(before, after)) if before and after else [],
    )


def _text(item: Item | None) -> str:
    if isinstance(item, Edge):
        return f"{item.src} → {item.kind} → {item.dst}"
    return item.text if item else ""
