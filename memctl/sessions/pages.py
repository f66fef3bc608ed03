"""Compiling a page for each tag and main entity of a head."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace
from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.history.draft import Draft
from memctl.history.views import View, recallable
from memctl.model import limits
from memctl.model.entities import entities_in
from memctl.model.filters import EVERYTHING
from memctl.model.items import Memory, Page, page_id
from memctl.model.refs import folded
from memctl.sessions import page_text
from memctl.storage import entities, facets, revisions
from memctl.storage.transaction import Transaction

MOST_ENTITIES = 50
FEWEST_MENTIONS = 3
MOST_MEMORIES = 200
_MOST_CHARACTERS = 256 * limits.KIB


@dataclass
class _Subject:
    title: str
    user: str | None
    tags: set[str] = field(default_factory=set)
    memories: dict[str, Memory] = field(default_factory=dict)


def slug_of(name: str) -> str:
    return re.sub(r"[\s/\\]+", "-", folded(name).strip())


def suffix_of(user: str | None) -> str:
    """How the slugs of a user's pages end."""
    return f"@{slug_of(user)}" if user else ""


def pages_among(tx: Transaction, held: AbstractBitMap) -> list[Page]:
    found = revisions.items(tx, facets.having(tx, "type", "page") & held).values()
    return sorted((each for each in found if isinstance(each, Page)), key=lambda page: page.slug)


def as_read(tx: Transaction, page: Page, current: AbstractBitMap) -> Page:
    """Without the compiled lines of memories that were forgotten or replaced since the last build."""
    if page_text.COMPILED not in page.meta:
        return page
    staying = set(revisions.ids(tx, revisions.of_items(tx, page.derived_from) & current).values())
    if gone := set(page.derived_from) - staying:
        return replace(page, text=page_text.without(page, gone), derived_from=tuple(sorted(staying)))
    return page


def build(draft: Draft, *, only_existing: bool = False) -> None:
    """Bring the draft's pages up to date with its memories. A page that nothing is left of goes."""
    existing = {page.id: page for page in pages_among(draft.tx, draft.live)}
    unvisited = {key for key, page in existing.items() if page_text.COMPILED in page.meta}
    if only_existing and not unvisited:
        return
    view = View(draft.base.head, draft.base.version, FrozenBitMap(draft.live))
    for slug, subject in _subjects(draft.tx, view, draft.now, {page.slug for page in existing.values()}):
        if page_id(slug) in unvisited or not only_existing:
            unvisited.discard(page_id(slug))
            owner = {"user": subject.user} if subject.user else {}
            new = Page(slug=slug, title=subject.title, text="", tags=tuple(sorted(subject.tags)), meta=owner)
            _compile(draft, existing.get(new.id, new), _chosen(subject))
    for key in unvisited:
        _compile(draft, existing[key], [])


def _compile(draft: Draft, page: Page, memories: list[Memory]) -> None:
    lines = page_text.compiled_lines(memories)
    text = page_text.recompiled(page, lines)
    limits.check_text(text, "a page", limits.PAGE_BYTES)
    if text:
        meta = {**page.meta, page_text.COMPILED: page_text.hashes(lines)}
        draft.put(replace(page, text=text, derived_from=tuple(sorted(m.id for m in memories)), meta=meta))
    else:
        draft.remove(page.id)


def _subjects(tx: Transaction, view: View, now: datetime, slugs: set[str]) -> Iterator[tuple[str, _Subject]]:
    """Each user's memories get pages of their own, and session-scoped ones get none."""
    current = recallable(tx, [view], EVERYTHING, now)
    counts = entities.value_counts(tx, "entity", current)
    ranked = sorted(counts, key=lambda key: (-counts[key], key))
    main = {key for key in ranked[:MOST_ENTITIES] if counts[key] >= FEWEST_MENTIONS}
    named: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for tag in sorted(entities.value_counts(tx, "tag", current)):
        named[slug_of(tag)].append(("tag", tag))
    for key in ranked:
        if key in main or slug_of(key) in slugs:
            named[slug_of(key)].append(("entity", key))
    for slug, names in named.items():
        subjects: dict[str | None, _Subject] = {}
        for facet, value in names:
            numbers: BitMap = current & facets.lookup(tx, facet, value)
            for memory in sorted(revisions.memories(tx, numbers).values(), key=lambda each: each.id):
                if memory.user not in subjects:
                    subjects[memory.user] = _Subject(_spelling(memory, facet, value), memory.user)
                subjects[memory.user].memories[memory.id] = memory
                subjects[memory.user].tags |= {value} if facet == "tag" else set()
        yield from ((slug + suffix_of(user), each) for user, each in subjects.items())


def _spelling(memory: Memory, facet: str, value: str) -> str:
    if facet == "tag":
        return next((tag for tag in memory.tags if tag.casefold() == value), value)
    entity = entities_in(memory.text).get(value)
    return entity.name if entity else value


def _chosen(subject: _Subject) -> list[Memory]:
    """Where not all fit: pinned ones first, raw chat last, and otherwise the important and the recent."""
    ranked = sorted(
        subject.memories.values(),
        key=lambda each: (each.pinned, not each.captured, each.importance, each.created_at, each.id),
        reverse=True,
    )
    chosen, room = [], _MOST_CHARACTERS
    for memory in ranked[:MOST_MEMORIES]:
        if (room := room - len(memory.text)) < 0:
            break
        chosen.append(memory)
    return chosen
