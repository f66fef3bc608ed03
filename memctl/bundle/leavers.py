"""Memories that were in a filtered bundle and no longer meet its filter. They were not forgotten."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace
from pyroaring import AbstractBitMap

from memctl.bundle import layout
from memctl.bundle.briefs import Holdings, links_of
from memctl.bundle.layout import Leaver
from memctl.history.views import View
from memctl.model.bundles import Selection
from memctl.model.errors import BadInput
from memctl.model.items import Item, Memory
from memctl.storage import revisions
from memctl.storage.transaction import Transaction


def leavers(
    tx: Transaction,
    view: View,
    selection: Selection,
    held: Holdings,
    once_held: AbstractBitMap,
    replaced: Iterable[layout.Files],
) -> dict[str, Leaver]:
    """Those that the `replaced` bundles list stay listed, for stores that have yet to hear of them."""
    if not selection.narrows():
        return {}
    found: dict[str, Leaver] = {}
    for files in replaced:
        # A bundle that is missing or damaged lists none.
        with suppress(BadInput):
            if (meta := layout.read_meta(files)).selection == selection:
                found |= meta.left_filter
    present = held.ids()
    gone = set(revisions.ids(tx, once_held - view.live).values()) - present
    for _, memory in revisions.stream(tx, revisions.of_items(tx, gone) & view.live):
        if isinstance(memory, Memory) and (why := why_left(memory, selection)) != Leaver():
            found[memory.id] = why
    return {key: found[key] for key in sorted(found.keys() - present)}


def as_it_left(item: Item, left: dict[str, Leaver]) -> Item | None:
    """What becomes of an item that has gone from the bundle. None if it was deleted."""
    if not isinstance(item, Memory):
        return item if left.keys() & links_of(item) else None
    if (why := left.get(item.id)) is None:
        return None
    return replace(
        item,
        tags=tuple(tag for tag in item.tags if tag.casefold() not in why.lost_tags),
        importance=item.importance if why.importance is None else why.importance,
        user=None if why.lost_user else item.user,
        agent=None if why.lost_agent else item.agent,
    )


def why_left(memory: Memory, selection: Selection) -> Leaver:
    """It tells nothing of the memory but the conditions that it fails."""
    tags = set(map(str.casefold, memory.tags))
    return Leaver(
        lost_tags=tuple(tag for tag in selection.tags if tag not in tags),
        importance=memory.importance if memory.importance < selection.min_importance else None,
        lost_user=selection.user not in (None, memory.user),
        lost_agent=selection.agent not in (None, memory.agent),
    )
