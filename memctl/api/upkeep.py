"""Checking, erasing, shrinking and copying the store."""

from memctl.api.group import Group
from memctl.model.versions import PLAIN_WRITE
from memctl.upkeep.fsck import Checked, check, repair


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
