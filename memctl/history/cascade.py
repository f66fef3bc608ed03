"""Reverting a version in every head that it reached, with all that was built on it."""

from collections.abc import Iterator

from pyroaring import BitMap

from memctl.history.draft import Draft
from memctl.history.resolve import view_before
from memctl.history.revert import refuse_if_foreign, revert
from memctl.history.views import View
from memctl.history.write import OpenOperation
from memctl.model.conflicts import Settlement
from memctl.model.encoding import fingerprint
from memctl.model.items import Edge, Item, Memory
from memctl.model.merging import linked_ids
from memctl.storage import heads, lineage, links, origins, revisions, versions
from memctl.storage.ancestry import Ancestry

DEPENDS_THROUGH = ("derived_from", "supersedes", "evidence")


class Cascade:
    """A draft for each head, the first for the current one. Nothing is committed."""

    def __init__(self, opened: OpenOperation, first: Draft, target: View, settlement: Settlement) -> None:
        self.tx, self.target = opened.tx, target
        self.because: dict[str, str] = {}
        """The memory that each dependent item rests on, by their ids."""
        before = view_before(self.tx, target).live
        self._brought = target.live - before
        old = {item.id: item for item in revisions.items(self.tx, before - target.live).values()}
        new = {item.id: item for item in revisions.items(self.tx, self._brought).values()}
        self._gone = new.keys() - old
        self._reworded = {key for key in new.keys() & old if _wording(new[key]) != _wording(old[key])}

        self._tips = heads.existing(self.tx)
        ancestry = Ancestry(self.tx)
        others = [opened.draft(head) for head in self._tips if head.n != first.base.head.n]
        self.drafts = [first, *(each for each in others if not self._is_source(each, ancestry))]
        added = revisions.of_items(self.tx, self._gone)
        for draft in self.drafts:
            draft.live -= added
            draft.summary = f"revert {target.label}"
            if draft is first or ancestry.includes([draft.base.version], target.version):
                revert(draft, target, settlement)
            else:
                for copied in revisions.ids(self.tx, self._brought & draft.live).values():
                    draft.put(old[copied])
        refuse_if_foreign(first, target)
        settlement.refuse_unused([clash for draft in self.drafts for clash in draft.settled])
        fresh = self._gone | self._reworded
        while fresh:
            fresh = self._take_out_dependents_of(fresh)

    def plan_hash(self) -> str:
        """It covers every head's version, so an approval lapses when any of them moves."""
        tips = [(head.n, versions.get(self.tx, head.version).hash) for head in self._tips]
        changes = [
            (each.base.head.n, sorted(row[2] for row in revisions.ids_and_hashes(self.tx, toggled)))
            for each in self.drafts
            if (toggled := each.live ^ each.base.live)
        ]
        return fingerprint(self.target.version.hash, tips, changes)[:16]

    def _is_source(self, draft: Draft, ancestry: Ancestry) -> bool:
        """Whether the head had these changes first, as one that was merged or copied from has."""
        tip, version = draft.base.version, self.target.version
        return not ancestry.in_own_past(tip, version) and any(
            each.n < version.n for each in lineage.touching(self.tx, tip, self._brought)
        )

    def _take_out_dependents_of(self, ids: set[str]) -> set[str]:
        """Returns the ids of what is gone or reworded only now."""
        known = (set(self._gone), set(self._reworded))
        referring = links.referring_to(self.tx, ids, DEPENDS_THROUGH)
        for draft in self.drafts:
            for n, item in revisions.items(self.tx, referring & draft.live).items():
                if cause := self._cause(n, item):
                    self._take_out(draft, n, item, cause)
        self._pass_through_forgotten(referring)
        return (self._gone - known[0]) | (self._reworded - known[1])

    def _pass_through_forgotten(self, referring: BitMap) -> None:
        """A chain is not broken by a link in it that no head holds any more."""
        for n, item in revisions.items(self.tx, referring).items():
            its_revisions = revisions.of_item(self.tx, item.id)
            held = any(its_revisions.intersect(draft.base.live) for draft in self.drafts)
            if not held and n == its_revisions.max() and self._cause(n, item):
                self._gone.add(item.id)

    def _cause(self, n: int, item: Item) -> str | None:
        """What was built on a memory before it was reworded is sound."""
        rests_on = linked_ids(item, DEPENDS_THROUGH)
        causes = rests_on & self._gone
        if not causes and origins.first_version(self.tx, n) >= self.target.version.n:
            causes = rests_on & self._reworded
        return min(causes, default=None)

    def _take_out(self, draft: Draft, n: int, item: Item, cause: str) -> None:
        """It goes back to its last sound revision, or else out of the head."""
        sound = next((each for m, each in self._earlier(draft, n, item) if not self._cause(m, each)), None)
        same_words = isinstance(item, Memory) and isinstance(sound, Memory) and sound.text == item.text
        if sound and _wording(sound) == _wording(item) and cause in linked_ids(sound, DEPENDS_THROUGH):
            return
        # Here the link was only recorded later: the words themselves rest on what is going.
        if same_words and cause in linked_ids(item, ["derived_from"]):
            sound = None
        self.because.setdefault(item.id, cause)
        if sound is None:
            draft.remove(item.id)
            self._gone.add(item.id)
        else:
            draft.put(sound)
            if not same_words:
                self._reworded.add(item.id)

    def _earlier(self, draft: Draft, n: int, item: Item) -> Iterator[tuple[int, Item]]:
        """The item's older revisions that this head has held, newest first."""
        older = BitMap(each for each in revisions.of_item(self.tx, item.id) if each < n)
        for version in lineage.touching(self.tx, draft.base.version, older) if older else ():
            touched = revisions.items(self.tx, versions.toggled(self.tx, version.n) & older)
            yield from sorted(touched.items(), reverse=True)


def _wording(item: Item) -> object:
    return item if isinstance(item, Edge) else item.text
