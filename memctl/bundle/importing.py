"""An import's second half: checked input goes into a draft, under the store's write lock."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from pyroaring import AbstractBitMap, BitMap

from memctl.bundle.checked_input import LINKS, CheckedInput, is_unnamed_turn, links_of, needs_turn
from memctl.bundle.spool import Spool
from memctl.bundle.turns import SessionTurns
from memctl.history.draft import Draft
from memctl.history.memories import repeated, store_memory
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.errors import BadInput
from memctl.model.facets import identity
from memctl.model.fields import Given, new_memory, updated_memory
from memctl.model.items import Edge, Item, Memory, Page
from memctl.storage import facets, lineage, revisions, tombstones

Reason = Literal["forgotten", "earlier", "purged"]


class Imported(Struct, frozen=True, kw_only=True):
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    """Forgotten and purged memories, and earlier revisions of current ones."""
    redacted: int = 0
    edges: int = 0
    """Those created or updated, as for `pages`. The first four counts are of memories."""
    pages: int = 0
    conflicts: list[str] = []
    """The ids in a bundle whose conflicts a flag settled."""
    version: str
    dry_run: bool = False


class ImportOptions(Struct, frozen=True, kw_only=True):
    revive: bool = False
    """Bring back what was forgotten."""
    overwrite: bool = False
    """Let an earlier revision replace the current one."""
    day_first: bool | None = None
    """How to read 01/02/2024 where the file's other dates do not tell."""
    settle: Settlement = UNSETTLED
    """Which side wins where the head and a bundle are in conflict."""
    both: bool = False
    """In a conflict, keep both texts, and an edit over a deletion."""
    all_heads: bool = False
    """The folder has a bundle for each head."""


class Importer:
    """What links to a memory waits until the end, when every memory has its id."""

    def __init__(self, draft: Draft, checked: CheckedInput, options: ImportOptions) -> None:
        self.counts = Counter(unchanged=checked.repeats, redacted=checked.redacted)
        self.skipped_at: dict[Reason, list[str]] = defaultdict(list)
        self.dangling_at: list[str] = []
        self._draft, self._tx, self._checked, self._options = draft, draft.tx, checked, options
        self._retired = lineage.retired(draft.tx, draft.base.version)
        self._ever_held = self._retired | draft.base.live
        self._sessions: dict[str, SessionTurns] = {}
        self._ids: dict[str, str] = {}
        """Ids that cannot be looked up: those of waiting memories, and those that stand for another."""
        self._waiting_names: dict[str, list[Memory]] = defaultdict(list)

    def run(self, advance: Callable[[int], None]) -> None:
        with Spool[tuple[str, Given, Item, Memory | None]]() as waiting:
            for place, entry in self._checked:
                if not isinstance(entry, dict):
                    waiting.add((place, {}, entry, None))
                    continue
                memory, held = self._identify(place, entry)
                if links_of(entry):
                    self._ids[memory.id] = memory.id
                    if memory.external_id:
                        self._waiting_names[memory.external_id].append(replace(memory, text="", meta={}))
                    waiting.add((place, entry, memory, held))
                else:
                    self._put_memory(place, entry, memory, held)
                    advance(1)
            for place, given, item, held in waiting:
                try:
                    if isinstance(item, Memory):
                        links = self._whole_links(place, given, item)
                        self._put_memory(place, given | links, updated_memory(item, links), held)
                    else:
                        self._put_edge_or_page(place, item)
                except BadInput as error:
                    raise error.at(place) from None
                advance(1)

    def _identify(self, place: str, given: Given) -> tuple[Memory, Memory | None]:
        """The memory as it would be stored, and the one that the head has or had in its place."""
        turns = self._turns_of(given["session"]) if given.get("session") else None
        if turns and is_unnamed_turn(given):
            given["turn"] = turns.of_unnamed_line()
        numbered = turns if needs_turn(given) else None
        if given.get("turn", 0) is None:
            del given["turn"]
        try:
            memory = new_memory(given | {"turn": numbered.next} if numbered else given, self._draft.now)
            if held := self._held(memory, by_id="id" in given):
                if "id" in given and given["id"] != held.id:
                    self._ids[given["id"]] = held.id
                memory = repeated(held, given)
        except BadInput as error:
            raise error.at(place) from None
        if turns and memory.turn is not None:
            turns.taken(memory.turn)
        return memory, held

    def _turns_of(self, session: str) -> SessionTurns:
        if session not in self._sessions:
            held = facets.lookup(self._tx, "session", session) & self._ever_held
            memories = list(revisions.memories(self._tx, held).values())
            self._sessions[session] = SessionTurns(memories, self._checked.turns.get(session, ()))
        return self._sessions[session]

    def _held(self, memory: Memory, *, by_id: bool) -> Memory | None:
        if by_id and self._ever_held and (held := self._latest(revisions.of_item(self._tx, memory.id))):
            return held
        # Two lines with ids of their own are two memories, however alike, unless one name is on both.
        named_twice = by_id and memory.external_id
        if not (self._ever_held or named_twice):
            return None
        alike = facets.lookup(self._tx, *identity(memory))
        held = self._latest(alike if named_twice else alike & self._ever_held)
        if held and not alike & self._draft.live:
            # It may have been edited since, rather than forgotten.
            return self._latest(revisions.of_item(self._tx, held.id))
        return held

    def _latest(self, numbers: AbstractBitMap) -> Memory | None:
        if live := numbers & self._draft.live:
            return min(revisions.memories(self._tx, live).values(), key=lambda each: each.id)
        retired = numbers & self._retired
        return revisions.memories(self._tx, [retired.max()]).get(retired.max()) if retired else None

    def _put_memory(self, place: str, given: Given, memory: Memory, held: Memory | None) -> None:
        numbers = revisions.of_item(self._tx, held.id) if held else BitMap()
        current = held if numbers & self._draft.live else None
        if memory == current:
            self.counts["unchanged"] += 1
            return
        earlier = revisions.memories(self._tx, numbers & self._retired).values() if current else ()
        if not self._skips(
            place, memory, bool(held and not current), any(repeated(old, given) == old for old in earlier)
        ):
            self.counts[store_memory(self._draft, memory, current)] += 1

    def _put_edge_or_page(self, place: str, item: Edge | Page) -> None:
        if isinstance(item, Edge):
            item = replace(item, evidence=item.evidence and (self._find(item.evidence) or item.evidence))
        else:
            item = replace(item, derived_from=tuple(self._find(each) or each for each in item.derived_from))
        current = self._draft.get(item.id)
        forgotten = not current and bool(revisions.of_item(self._tx, item.id) & self._retired)
        earlier = bool(current) and revisions.number_of(self._tx, item) in self._retired
        if item != current and not self._skips(place, item, forgotten, earlier):
            self._draft.put(item)
            self.counts["edges" if isinstance(item, Edge) else "pages"] += 1

    def _skips(self, place: str, item: Item, forgotten: bool, earlier: bool) -> bool:
        reason: Reason
        if tombstones.bars(self._tx, item, self._draft.base.head.n):
            reason = "purged"
        elif forgotten and not self._options.revive:
            reason = "forgotten"
        elif earlier and not self._options.overwrite:
            reason = "earlier"
        else:
            return False
        self.counts["skipped"] += 1
        self.skipped_at[reason].append(place)
        return True

    def _whole_links(self, place: str, given: Given, memory: Memory) -> Given:
        """A link that leads nowhere is kept as it is: its memory may be in another head or file."""
        found = {link: self._find(link, memory) for link in links_of(given)}
        if None in found.values():
            self.dangling_at.append(place)
        whole = {link: memory_id or link for link, memory_id in found.items()}
        return {
            name: whole[given[name]] if name == "parent" else [whole[link] for link in given[name]]
            for name in LINKS
            if given.get(name)
        }

    def _find(self, link: str, linking: Memory | None = None) -> str | None:
        """By id or external id. Where owners share an external id, the linking memory's own is meant."""
        if link in self._ids:
            return self._ids[link]
        if revisions.of_item(self._tx, link):
            return link
        named = facets.lookup(self._tx, "external_id", link)
        stored = revisions.memories(self._tx, named & self._draft.live or named & self._retired)
        candidates = [*stored.values(), *self._waiting_names.get(link, ())]
        own = [
            each
            for each in candidates
            if linking and (each.user, each.agent) == (linking.user, linking.agent)
        ]
        ids = {each.id for each in own or candidates}
        if len(ids) > 1:
            raise BadInput(f"{link!r} could be any of {len(ids)} memories", hint="Link to it by its id.")
        return min(ids, default=None)
