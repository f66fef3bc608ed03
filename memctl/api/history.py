"""Reading a head's past, and going back to it."""

from collections.abc import Sequence

from msgspec.structs import asdict

from memctl.api.group import Group
from memctl.history.diff import outcome
from memctl.history.draft import Draft
from memctl.history.log import Log
from memctl.history.mounting import chooser
from memctl.history.resolve import resolve
from memctl.history.rollback import roll_back, roll_back_only
from memctl.history.write import change_head, operation
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.diff import Diff, Outcome, Outcomes
from memctl.model.errors import Conflict
from memctl.model.log import EVERY_VERSION, LogEntry, LogFilter
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.storage import heads, versions
from memctl.storage.transaction import Lane


class Cascaded(Outcomes, frozen=True, kw_only=True):
    plan: str
    """The plan's hash, for `approve`."""
    because: dict[str, str]
    """The memory that each dependent item rests on, by their ids."""


class History(Group):
    def log(
        self, ref: str | None = None, *, where: LogFilter = EVERY_VERSION, limit: int | None = None
    ) -> list[LogEntry]:
        """The versions up to REF, newest first."""
        with self._access.reading() as tx:
            return Log(self._access, tx, where).of_head(resolve(self._access, tx, ref), limit)

    def graph(
        self, ref: str | None = None, *, where: LogFilter = EVERY_VERSION, limit: int | None = None
    ) -> list[LogEntry]:
        """The versions that lead to REF through forks and merges, or with no REF those of every head."""
        with self._access.reading() as tx:
            if ref is None and not self._access.caller.head:
                tips = [versions.get(tx, head.version) for head in heads.existing(tx)]
            else:
                tips = [resolve(self._access, tx, ref).version]
            return Log(self._access, tx, where).graph(tips, limit)

    def diff(self, before: str, after: str | None = None) -> Diff:
        """What differs between two REFs, bundle folders or `GIT_REVISION:FOLDER`s.

        The second is the current head unless given, or after a git revision the folder as it is now.
        A client can give only REFs.
        """
        from memctl.bundle.comparing import compared

        return compared(self._access, before, after)

    def rollback(
        self, ref: str | None = None, *, only: Sequence[str] = (), write: Write = PLAIN_WRITE
    ) -> Outcome:
        """Return the head to REF as a new version. With no REF, step back over its last change.

        With `only`, just the memories with those IDs go back.
        """

        def change(draft: Draft) -> None:
            if only:
                roll_back_only(draft, ref, only)
            else:
                roll_back(draft, ref)

        return change_head(self._access, "rollback", write, change)

    def rollback_and_mount(self, ref: str, *, write: Write = PLAIN_WRITE) -> Outcome:
        """Return the head to REF and mount it live beside what is read now, as one operation."""
        with operation(self._access, "rollback", write) as opened:
            draft = opened.draft(expect=write.expect)
            roll_back(draft, ref)
            after = draft.commit(write.message)
            chooser(opened, None, None).mount_as_well(after.head)
            return outcome(opened.tx, draft.base, after, dry_run=write.dry_run)

    def revert(self, ref: str, *, settle: Settlement = UNSETTLED, write: Write = PLAIN_WRITE) -> Outcome:
        """Take the changes of the version REF out of the head, and keep later ones."""
        from memctl.history.revert import refuse_if_foreign, revert

        def change(draft: Draft) -> None:
            target = resolve(self._access, draft.tx, ref)
            revert(draft, target, settle)
            refuse_if_foreign(draft, target)
            settle.refuse_unused(draft.settled)

        result = change_head(self._access, "revert", write, change)
        self._embed_combined(write, result)
        return result

    def revert_cascade(
        self,
        ref: str,
        *,
        approve: str | None = None,
        settle: Settlement = UNSETTLED,
        write: Write = PLAIN_WRITE,
    ) -> Cascaded:
        """Revert REF in every head that it reached, with all that depends on it, as one operation.

        A dry run gives the plan. With that plan's hash as `approve`, it fails if any head has moved since.
        """
        from memctl.history.cascade import Cascade

        with operation(self._access, "revert", write, lane=Lane.ALONE) as opened:
            tx = opened.tx
            cascade = Cascade(
                opened, opened.draft(expect=write.expect), resolve(self._access, tx, ref), settle
            )
            plan = cascade.plan_hash()
            if approve not in (None, plan):
                raise Conflict(
                    f"the plan is not {approve} any more: the store has moved since",
                    hint="Nothing was changed. Run it without --approve to see the plan as it is now.",
                )
            first, *others = (
                outcome(tx, draft.base, draft.commit(write.message), dry_run=write.dry_run)
                for draft in cascade.drafts
            )
        self._embed_combined(write, first, *others)
        changed = [each for each in others if not each.is_empty()]
        return Cascaded(**asdict(first), others=changed, plan=plan, because=cascade.because)
