"""Checking, erasing, shrinking and copying the store."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from memctl.api.group import Group
from memctl.model.versions import PLAIN_WRITE
from memctl.upkeep.copy import Copied, copy
from memctl.upkeep.fsck import Checked, check, repair
from memctl.upkeep.gc import GRACE, Collected, collect
from memctl.upkeep.purge import Purged, purge
from memctl.upkeep.restore import Restored, restore
from memctl.upkeep.snapshot import Snapshot, take


class Upkeep(Group):
    def fsck(self) -> Checked:
        """Prove that the objects match their hashes, and that everything derived agrees with them."""
        return check(self._access)

    def repair(self) -> Checked:
        """Rebuild everything derived. The store stays as it is until the result has been verified."""
        checked = repair(self._access)
        if checked.repaired:
            self._embed_written(PLAIN_WRITE, checked.revisions or 0)
        return checked

    def purge(self, memory_ids: Sequence[str], *, dry_run: bool = False) -> Purged:
        """Erase memories from every version of every head, and from the file. It cannot be undone."""
        return purge(self._access, memory_ids, dry_run=dry_run)

    def gc(self, older_than: timedelta, grace: timedelta = GRACE, *, dry_run: bool = False) -> Collected:
        """Drop the versions that no head has been at for `older_than`, unless something holds them.

        Whatever was done within `grace` can still be undone afterwards.
        """
        return collect(self._access, older_than, grace, dry_run=dry_run)

    def snapshot(
        self, file: str | Path, *, keep: int | None = None, passphrase: str | None = None
    ) -> Snapshot:
        """Write one consistent, encrypted copy of the store. `keep` rotates FILE, FILE.1 and so on.

        The store's key opens it, and so does `passphrase`, which is by default the store's own.
        """
        return take(self._access, self._access.caller.path(file).resolve(), keep, passphrase)

    def restore(self, file: str | Path, *, passphrase: str | None = None, dry_run: bool = False) -> Restored:
        """Replace the whole store with a snapshot. What was there is kept beside the store."""
        return restore(self._access, self._access.caller.path(file).resolve(), passphrase, dry_run=dry_run)

    def copy(self, source: str, target: str) -> Copied:
        """Copy a whole store and verify it. Each is `local` or a PostgreSQL URL; `target` must be empty."""
        return copy(self._access.on_store(source), self._access.on_store(target))
