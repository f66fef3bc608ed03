"""What importing a bundle would do to a head. Nothing is written here."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace
from pyroaring import BitMap

from memctl.bundle.ancestor import Ancestor, bodies_of
from memctl.bundle.briefs import Bodies, item_of
from memctl.bundle.contents import Contents, parsed_item
from memctl.bundle.layout import Leaver
from memctl.bundle.leavers import as_it_left, why_left
from memctl.history.memories import repeated, same_memory
from memctl.history.views import View
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.credentials import redact_within
from memctl.model.encoding import canonical, fingerprint
from memctl.model.items import Item, Memory, Page
from memctl.model.merging import Clash, relinked, three_way
from memctl.storage import facets, lineage, revisions, tombstones
from memctl.storage.transaction import Transaction

_LINKS = ("supersedes", "derived_from", "parent", "evidence")


class Rules(Struct, frozen=True, kw_only=True):
    settle: Settlement = UNSETTLED
    both: bool = False
    """Settle the other conflicts so that no text is lost."""
    revive: bool = False
    overwrite: bool = False
    repeatable: bool = False
    """What a rollback or an undo took out does not count as forgotten."""


class Incoming:
    """Only the lines that differ from the ancestor's are decoded."""

    def __init__(
        self, tx: Transaction, view: View, contents: Contents, ancestor: Ancestor, now: datetime, rules: Rules
    ) -> None:
        self._tx, self._view, self._ancestor, self._now, self._rules = tx, view, ancestor, now, rules
        self.contents = contents
        self.aliases = {key: ours for key, ours in ancestor.aliases.items() if key in contents.bodies}
        self.read: dict[str, Item] = {}
        """The lines that were decoded, under the head's ids."""
        self.skipped_at: dict[str, list[str]] = defaultdict(list)
        self.redacted = 0
        self._live = bodies_of(tx, view.live)
        self._sources = {self.aliases.get(key, key): key for key in contents.bodies}
        self._sources |= {key: key for key in self.aliases.values() if key in contents.bodies}
        base, ours, theirs = self._sides()
        sides = base.values(), ours.values(), theirs.values()
        merged = three_way(*sides)
        clashes, winners = merged.conflicts, rules.settle.winners(merged.conflicts)
        doubled = [clash for clash in clashes if rules.both and clash.id not in winners]
        winners |= {clash.id: "theirs" if clash.theirs else "ours" for clash in doubled}
        if winners:
            merged = three_way(*sides, lambda clash: winners.get(clash.id))
        self.settled = list(winners)
        self.conflicts = merged.conflicts
        self.before = ours
        self.after = merged.items | {copy.id: copy for copy in map(_our_copy, doubled) if copy}

    def changes(self) -> list[str]:
        """The ids of what would be added, changed or removed."""
        return sorted(k for k in self.before.keys() | self.after if self.before.get(k) != self.after.get(k))

    def place(self, item_id: str) -> str:
        if item_id in self._sources:
            return self.contents.place(self._sources[item_id])
        return f"{item_id}, deleted from {self.contents.files.shown()}"

    def _sides(self) -> tuple[dict[str, Item], dict[str, Item], dict[str, Item]]:
        old, lines, rules = self._ancestor.bodies, self.contents.bodies, self._rules
        insists = rules.revive or rules.overwrite
        differing = [
            key
            for key, source in self._sources.items()
            if lines[source] != self._live.get(key) and (insists or lines[source] != old.get(key))
        ]
        gone = [key for key in old if key not in self._sources]
        base = {key: parsed_item(key, old[key], self._now) for key in (*differing, *gone) if key in old}
        read = {key: self._read(key, base.get(key)) for key in differing}
        twins = self._find_twins(base, read)
        self.aliases |= {key: ours for key, ours in twins.items() if key in lines}
        self._sources |= {ours: key for key, ours in twins.items() if key in lines and ours not in lines}
        if renamed := {**self.aliases, **twins}:
            base, read = (
                {each.id: each for each in (relinked(i, renamed) for i in side.values())}
                for side in (base, read)
            )
        self.read = read
        ours = {key: item_of(key, self._live[key]) for key in base.keys() | read if key in self._live}
        theirs = {}
        for key, item in read.items():
            mine = ours.get(key)
            if item == mine or not self._arrives(item, base.get(key), mine):
                base.pop(key, None)
                ours.pop(key, None)
                continue
            theirs[key] = item
            if mine is None and rules.revive:
                base.pop(key, None)
            elif mine and rules.overwrite and (self._is_earlier(item) or base.get(key) == item):
                base[key] = mine
            elif mine and key not in base and key not in twins.values():
                base[key] = self._likely_base(mine)
        for key in base.keys() & ours.keys() & set(gone) if self.contents.meta.left_filter else ():
            if kept := as_it_left(base[key], self.contents.meta.left_filter):
                theirs[key] = kept
        # A memory that comes back under another id takes its links along.
        for item in self._linking_to(gone) if theirs else ():
            if item.id not in ours and item.id not in base:
                base[item.id] = ours[item.id] = theirs[item.id] = item
        return base, ours, theirs

    def _read(self, key: str, base: Item | None) -> Item:
        known = base or (item_of(key, self._live[key]) if key in self._live else None)
        item = self.contents.item(
            self._sources[key], known.created_at if isinstance(known, Memory) else self._now
        )
        fields = asdict(item)
        cleaned, count = redact_within(
            {name: fields[name] for name in fields.keys() - {"id"} if fields[name]}
        )
        if not count:
            return item
        item = msgspec.convert(fields | cleaned, type(item))
        self.redacted += count * (item != known)
        return item

    def _find_twins(self, base: dict[str, Item], read: dict[str, Item]) -> dict[str, str]:
        """For ids that the head has never had, its own id for the same memory."""
        twins: dict[str, str] = {}
        for key, item in (read | base).items() if self._live else ():
            if not isinstance(item, Memory) or key in self._live or self._revisions(key):
                continue
            twin = same_memory(self._tx, self._view.live, item)
            if twin is None or twin.id in read or twin.id in twins.values():
                continue
            if key in self.contents.unnamed:
                given = msgspec.json.decode(canonical(item))
                del given["id"], given["created_at"]
                read[key] = repeated(twin, given)
                base[twin.id] = twin
            elif twin.id in self._sources or twin.id in self._ancestor.bodies:
                continue
            twins[key] = twin.id
        return twins

    def _arrives(self, item: Item, base: Item | None, mine: Item | None) -> bool:
        rules = self._rules
        asked_for = rules.overwrite if mine else rules.revive
        if item == base and not asked_for:
            return False
        if tombstones.bars(self._tx, item, self._view.head.n):
            reason = "purged"
        elif (
            asked_for or (mine and mine == base) or revisions.number_of(self._tx, item) in self._ancestor.past
        ):
            return True
        elif self._is_earlier(item):
            reason = "earlier" if mine else "forgotten"
        elif mine is None and base is None and self._was_forgotten(item):
            reason = "forgotten"
        else:
            return True
        self.skipped_at[reason].append(self.place(item.id))
        return False

    def _is_earlier(self, item: Item) -> bool:
        return bool(self._retired) and revisions.number_of(self._tx, item) in self._retired

    def _was_forgotten(self, item: Item) -> bool:
        """In any revision, unless the bundle had the item before and somebody has put it back."""
        numbers = revisions.of_item(self._tx, item.id) if self._retired else BitMap()
        return bool(numbers & self._retired) and not numbers & self._ancestor.past

    def _likely_base(self, mine: Item) -> Item:
        why = why_left(mine, self.contents.meta.selection) if isinstance(mine, Memory) else Leaver()
        if why != Leaver() and (shared := self._revisions(mine.id) & self._ancestor.past):
            # It left the filter, and somebody has brought it back.
            return as_it_left(revisions.item(self._tx, shared.max()), {mine.id: why}) or mine
        if mine.id in self._guess:
            return parsed_item(mine.id, self._guess[mine.id], self._now)
        return revisions.item(self._tx, self._revisions(mine.id).min())

    def _linking_to(self, ids: list[str]) -> list[Item]:
        numbers = BitMap(n for key in ids for link in _LINKS for n in facets.lookup(self._tx, link, key))
        return list(revisions.items(self._tx, numbers & self._view.live).values())

    def _revisions(self, item_id: str) -> BitMap:
        return revisions.of_item(self._tx, item_id) & self._ever_live

    @cached_property
    def _ever_live(self) -> BitMap:
        return lineage.ever_live(self._tx, self._view.version)

    @cached_property
    def _retired(self) -> BitMap:
        if self._rules.repeatable:
            return lineage.retired(self._tx, self._view.version)
        return self._ever_live - self._view.live

    @cached_property
    def _guess(self) -> Bodies:
        return self._ancestor.guess()


def _our_copy(clash: Clash) -> Item | None:
    """Our side as an item of its own, if their text replaces ours."""
    mark = fingerprint(clash.ours)[:16]
    if "text" in clash.fields and isinstance(clash.ours, Memory):
        return replace(clash.ours, id=mark, external_id=None)
    if "text" in clash.fields and isinstance(clash.ours, Page):
        return replace(clash.ours, slug=f"{clash.ours.slug}-{mark[:8]}")
    return None
