"""The next version of a head, while it is being put together."""

from pyroaring import AbstractBitMap, BitMap

from memctl.access import Access
from memctl.history.views import View, view_of
from memctl.model.encoding import digest
from memctl.model.items import Item
from memctl.model.merging import Clash
from memctl.model.phrases import counted
from memctl.model.versions import HEAD_VERSION, Move, Version, VersionObject
from memctl.storage import heads, revisions, versions
from memctl.storage.ancestry import Ancestry
from memctl.storage.transaction import Transaction


class Draft:
    """Change `live` through the methods, set the links that apply, then `commit`."""

    def __init__(self, access: Access, tx: Transaction, base: View, action: str, moves: list[Move]) -> None:
        self.access = access
        self.tx = tx
        self.base = base
        self.action = action
        self.live = BitMap(base.live)
        self.now = access.now()
        self.summary: str | None = None
        """The automatic message. It never holds memory text."""
        self.merged: Version | None = None
        self.restores: Version | None = None
        self.reverts: Version | None = None
        self.stepped = False
        self.settled: list[Clash] = []
        """The conflicts that were met on the way."""
        self._moves = moves

    def get(self, item_id: str) -> Item | None:
        found = revisions.of_item(self.tx, item_id) & self.live
        return revisions.item(self.tx, found.min()) if found else None

    def put(self, item: Item) -> None:
        """Add the item, or replace the one with its id."""
        self.remove(item.id)
        self.live.add(revisions.put(self.tx, item))

    def remove(self, item_id: str) -> None:
        for revision in revisions.of_item(self.tx, item_id):
            self.live.discard(revision)

    def replace_all(self, live: AbstractBitMap) -> None:
        self.live = BitMap(live)

    def commit(self, message: str | None = None) -> View:
        """Make the version and move the head, unless that would record nothing."""
        toggled = self.live ^ self.base.live
        if not (toggled or self.merged or self.stepped or self._changes_what_is_merged()):
            return self.base
        changes = self._changes(toggled)
        message = message or self.summary or self._counted(changes)
        head, parent = self.base.head, self.base.version
        stored = VersionObject(
            number=parent.number + 1,
            time=self.now,
            author=self.access.caller.author,
            via=self.access.caller.via,
            action=self.action,
            message=digest(message.encode()).hex(),
            parents=tuple(each.hash.hex() for each in (parent, self.merged) if each),
            restores=self.restores.hash.hex() if self.restores else None,
            reverts=self.reverts.hash.hex() if self.reverts else None,
            stepped=self.stepped,
            changes=changes,
        )
        version = versions.add(self.tx, head.n, stored, message, toggled, self.live)
        heads.move(self.tx, head.n, version.n)
        self._moves.append(Move(HEAD_VERSION, str(head.n), str(parent.n), str(version.n)))
        return view_of(self.tx, heads.get(self.tx, head.n), version)

    def _changes_what_is_merged(self) -> bool:
        """A merge that changed nothing can be taken back too."""
        if not (self.restores or self.reverts):
            return False
        ancestry, tip = Ancestry(self.tx), self.base.version
        return ancestry.merges(tip) != ancestry.merges_after(
            tip.line, tip.number, self.restores, self.reverts
        )

    def _changes(self, toggled: BitMap) -> tuple[tuple[str, str | None, str | None], ...]:
        old: dict[str, str] = {}
        new: dict[str, str] = {}
        for n, item_id, revision_hash in revisions.ids_and_hashes(self.tx, toggled):
            (new if n in self.live else old)[item_id] = revision_hash.hex()
        return tuple((item_id, old.get(item_id), new.get(item_id)) for item_id in sorted(old.keys() | new))

    def _counted(self, changes: tuple[tuple[str, str | None, str | None], ...]) -> str:
        if len(changes) == 1 and ":" not in changes[0][0]:
            return f"{self.action} {changes[0][0][:8]}"
        return f"{self.action}: {counted(len(changes), 'change')}"
