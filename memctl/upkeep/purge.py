"""Erasing memories from all history."""

import secrets
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace
from pyroaring import BitMap

from memctl.access import Access
from memctl.history.lookup import memory_named
from memctl.history.repeats import merged_with
from memctl.history.views import view_of
from memctl.history.write import OpenOperation, operation
from memctl.model.errors import NotFound
from memctl.model.items import Edge, Item, Memory, Page
from memctl.model.terms import index_terms
from memctl.model.turns import SUMMARY_KIND
from memctl.model.versions import Move, Write
from memctl.storage import destroying, heads, revisions, tombstones
from memctl.storage.care import Erasure, cares
from memctl.storage.checking import UNSCRUBBED
from memctl.storage.transaction import Lane, Transaction
from memctl.upkeep.erasing import erase_everywhere, scrub

# Chat that holds a shorter text, such as "ok", is not a copy of it.
_SHORTEST_COPY = 8


class Purged(Struct, frozen=True, kw_only=True):
    purged: list[str]
    """The ids of the memories that were named."""
    memories: list[Memory]
    """In a dry run, the last revision of each. Once they are erased, nothing repeats their text."""
    duplicates: list[str]
    """Other memories that lost a revision: it had the same text, or was chat or a summary that quoted it."""
    revisions: int
    edges: int
    pages: list[str]
    """Slugs. A page that quoted the text lives on without it."""
    heads: list[str]
    """Those whose newest version held any of it."""
    related: list[str]
    """Memories that remain, and quote the text, were derived from it or came from the same turn."""
    copies: list[str]
    """Places out of reach that are known to hold it."""
    dry_run: bool


def purge(access: Access, given_ids: Sequence[str], *, dry_run: bool) -> Purged:
    try:
        return _purge(access, given_ids, dry_run=dry_run)
    except NotFound:
        # Whoever repeats a purge that was cut short is told that the memory is gone, so it must be.
        with access.reading() as tx:
            cut_short = tx.meta(UNSCRUBBED)
        if cut_short and not access.caller.read_only:
            scrub(access)
        raise


def _purge(access: Access, given_ids: Sequence[str], *, dry_run: bool) -> Purged:
    with operation(access, "purge", Write(dry_run=dry_run), lane=Lane.ALONE) as opened:
        tx = opened.tx
        ids, erasure, related = _reach(tx, given_ids)
        going = BitMap(erasure.revisions)
        items = erasure.revisions.values()
        result = Purged(
            purged=sorted(ids),
            memories=list({m.id: m for m in erasure.memories if dry_run and m.id in ids}.values()),
            duplicates=sorted({memory.id for memory in erasure.memories} - ids),
            revisions=len(going),
            edges=len({item.id for item in items if isinstance(item, Edge)}),
            pages=sorted({item.slug for item in items if isinstance(item, Page)}),
            heads=[head.name for head in heads.existing(tx) if view_of(tx, head).live.intersect(going)],
            related=sorted(related),
            copies=[place for care in cares() if care.copies for place in care.copies(tx, erasure)],
            dry_run=dry_run,
        )
        if dry_run:
            return result
        _rewrite_pages(opened, erasure)
        _erase_messages(tx, erasure)
        tombstones.add(tx, (item for item in items if item.id in erasure.ids))
        tombstones.add(tx, (item for item in items if item.id not in erasure.ids), whole=False)
        erase_everywhere(tx, erasure)
        destroying.blank_revisions(tx, going)
        tx.set_meta(UNSCRUBBED, secrets.token_hex(8))
        opened.moves += [Move("purged", memory_id, None, None) for memory_id in sorted(erasure.ids)]
    scrub(access)
    return result


def _reach(tx: Transaction, given_ids: Sequence[str]) -> tuple[set[str], Erasure, set[str]]:
    """The named ids, all that goes with them, and the ids of related memories that stay."""
    everything = destroying.unpurged(tx)
    ids = {_whole_id(tx, everything, given) for given in given_ids}
    own = revisions.memories(tx, revisions.of_items(tx, ids))
    named = Erasure(own, tuple(own.values()), frozenset(ids))
    long_enough = Erasure({}, tuple(m for m in named.memories if len(m.text.strip()) >= _SHORTEST_COPY))
    wordings = {(memory.text.strip(), memory.user) for memory in (*named.memories, *merged_with(tx, ids))}
    loosely = {_loose(memory.text) for memory in named.memories}
    users = {None, *(memory.user for memory in named.memories)}
    turns = {cited for memory in named.memories if memory.kind != SUMMARY_KIND for cited in memory.cites}
    going: dict[int, Item] = dict(own)
    related, others = set(), {}
    for n, item in revisions.stream(tx, everything - BitMap(own)):
        if not isinstance(item, Memory):
            others[n] = item
            continue
        is_retelling = (item.captured or item.kind == SUMMARY_KIND) and item.user in users
        if (item.text.strip(), item.user) in wordings or (is_retelling and long_enough.quoted_in(item.text)):
            going[n] = item
        elif (
            named.quoted_in(item.text)
            or _loose(item.text) in loosely
            or ids.intersection(item.derived_from)
            or turns & set(item.cites)
        ):
            related.add(item.id)
    memories = tuple(item for item in going.values() if isinstance(item, Memory))
    touched = {memory.id for memory in memories}
    left = revisions.ids(tx, (revisions.of_items(tx, touched) & everything) - BitMap(going))
    wholly = frozenset(touched - set(left.values()))
    going |= {n: item for n, item in others.items() if _rests_on(item, wholly, long_enough)}
    return ids, Erasure(going, memories, wholly), related


def _loose(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!。！")


def _whole_id(tx: Transaction, everything: BitMap, given: str) -> str:
    return memory_named(tx, everything, given, "any version of any head").id


def _rests_on(item: Edge | Page, ids: frozenset[str], quotable: Erasure) -> bool:
    if isinstance(item, Edge):
        return item.evidence in ids or quotable.quoted_in(f"{item.src}\n{item.dst}")
    return bool(ids.intersection(item.derived_from)) or quotable.quoted_in(f"{item.title}\n{item.text}")


def _rewrite_pages(opened: OpenOperation, erasure: Erasure) -> None:
    """A page that quotes the text gets a new revision without it. One that only retells it is lost."""
    pages: Mapping[int, Page] = {n: item for n, item in erasure.revisions.items() if isinstance(item, Page)}
    for head in heads.existing(opened.tx) if pages else ():
        draft = opened.draft(head)
        for page in (pages[n] for n in draft.live & BitMap(pages)):
            title, text = erasure.redacted(page.title), erasure.redacted(page.text)
            if (title, text) != (page.title, page.text):
                sources = tuple(each for each in page.derived_from if each not in erasure.ids)
                draft.put(replace(page, title=title, text=text, derived_from=sources))
        draft.commit()


def _erase_messages(tx: Transaction, erasure: Erasure) -> None:
    """Any that quotes the text, and of the versions that wrote it, any that shares a word with it."""
    words = {term for memory in erasure.memories for term in index_terms(memory.text)}
    writers = destroying.versions_changing(tx, BitMap(erasure.revisions))
    telling = [
        n
        for n, message in destroying.messages(tx).items()
        if erasure.quoted_in(message) or (n in writers and not words.isdisjoint(index_terms(message)))
    ]
    destroying.blank_messages(tx, telling)
