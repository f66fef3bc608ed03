"""Reading a head's past, and going back to it."""

from memctl.api.group import Group
from memctl.history.diff import between
from memctl.history.log import LogEntry, log
from memctl.history.resolve import resolve
from memctl.history.rollback import roll_back
from memctl.history.write import change_head
from memctl.model.diff import Diff, Outcome
from memctl.model.versions import PLAIN_WRITE, Write


class History(Group):
    def log(self, ref: str | None = None, *, limit: int | None = None) -> list[LogEntry]:
        """The versions up to REF, newest first."""
        with self._access.reading() as tx:
            return log(tx, resolve(self._access, tx, ref), limit)

    def diff(self, before: str, after: str | None = None) -> Diff:
        """What differs between two REFs. The second is the current head unless given."""
        with self._access.reading() as tx:
            return between(tx, resolve(self._access, tx, before), resolve(self._access, tx, after))

    def rollback(self, ref: str | None = None, *, write: Write = PLAIN_WRITE) -> Outcome:
        """Return the head to REF as a new version. With no REF, step back over its last change."""
        return change_head(self._access, "rollback", write, lambda draft: roll_back(draft, ref))
