"""Distilling turns into memories."""

import builtins
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec.structs import asdict, replace

from memctl.api.group import Group
from memctl.history.mounting import project_or_user
from memctl.history.selection import head_named
from memctl.history.write import operation
from memctl.intake import automatic, reviewing, running, starting
from memctl.intake.placing import ACTION
from memctl.intake.reports import head_name, report
from memctl.model.errors import Conflict, NotFound, WrongUsage
from memctl.model.intakes import UNFINISHED, Automatic, Distiller, IntakeReport, Plan, Review
from memctl.model.refs import folded
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.sessions.arrivals import targets_in
from memctl.settings.llm import LlmSettings
from memctl.storage import heads, intake_queue, intakes, reviews
from memctl.storage.intakes import StoredTarget
from memctl.storage.transaction import Transaction

Scope = Literal["project", "user"]


class Intake(Group):
    """A target's conflict or failure is in the report, and is not raised."""

    def plan(
        self,
        session: str | None = None,
        *,
        first: int | None = None,
        last: int | None = None,
        distiller: Distiller | None = None,
    ) -> Plan:
        """The range that `run` would distil, and where it would be sent."""
        span = starting.chosen_range(self._access, session, first, last, distiller)
        if span.distiller == "rules":
            return Plan(**asdict(span), host=None, large=False)
        from memctl.intake.llm import LanguageModel

        large = span.tokens > self._access.settings(LlmSettings).ask_above_tokens
        return Plan(**asdict(span), host=LanguageModel(self._access).host, large=large)

    def run(
        self,
        session: str | None = None,
        *,
        into: Sequence[str] = (),
        new: Sequence[str] = (),
        first: int | None = None,
        last: int | None = None,
        distiller: Distiller | None = None,
        allow_large: bool = False,
        expect: Sequence[str] = (),
        message: str | None = None,
        dry_run: bool = False,
    ) -> IntakeReport:
        """Distil a range once and write it into each target; by default, into the current head.

        `new` names heads to make. Each REF in `expect` is the version that one target must be at.
        """
        access = self._access
        plan = self.plan(session, first=first, last=last, distiller=distiller)
        if plan.large and not allow_large:
            raise WrongUsage(
                f"about {plan.tokens:,} tokens would be sent to {plan.host}",
                hint="Allow that, or choose a smaller range.",
            )
        with access.reading() as tx:
            targets = starting.chosen_targets(access, tx, into, new, expect)
        if dry_run:
            return starting.rehearse(access, plan, targets)
        with operation(access, ACTION, Write(message=message)) as opened:
            intake = starting.begin(access, opened.tx, plan, targets)
        running.carry_out(access, intake, message)
        return self._written(intake)

    def retry(self, intake: int | None = None, *, targets: Sequence[str] = ()) -> IntakeReport:
        """Redo the targets that failed, met a conflict or were cut off; by default, the last intake's."""
        self._access.refuse_if_read_only()
        with self._access.reading() as tx:
            intake, chosen = _unfinished(tx, intake, targets)
        running.carry_out(self._access, intake, only=[each.n for each in chosen])
        return self._written(intake)

    def abandon(self, intake: int | None = None, *, targets: Sequence[str] = ()) -> IntakeReport:
        """Give up unfinished targets. Automatic intake then goes on from after their range."""
        with self._access.writing() as tx:
            intake, chosen = _unfinished(tx, intake, targets)
            for target in chosen:
                running.finish(tx, replace(target, state="abandoned"))
            return report(tx, intake)

    def list(self, *, limit: int = 20, unfinished: bool = False) -> builtins.list[IntakeReport]:
        """Newest first, automatic ones too."""
        with self._access.reading() as tx:
            found = intakes.unfinished(tx)[:limit] if unfinished else intakes.newest(tx, limit)
            return [report(tx, n) for n in found]

    def show(self, intake: int) -> IntakeReport:
        with self._access.reading() as tx:
            return report(tx, intake)

    def reviews(self) -> builtins.list[Review]:
        """The candidates that wait for a person, oldest first."""
        with self._access.reading() as tx:
            return [reviewing.described(tx, held) for held in reviews.waiting(tx)]

    def accept(self, review_ids: Sequence[int], *, write: Write = PLAIN_WRITE) -> builtins.list[Review]:
        """Write these candidates into their heads. Returns the reviews as they were."""
        with operation(self._access, "intake review", write) as opened:
            accepted = reviewing.numbered(opened.tx, review_ids)
            described = [reviewing.described(opened.tx, held) for held in accepted]
            reviewing.accept(opened, accepted, write)
        self._embed_written(write, len(described))
        return described

    def reject(self, review_ids: Sequence[int]) -> builtins.list[Review]:
        """Drop these candidates. Another intake of the same turns does not ask again."""
        with self._access.writing() as tx:
            rejected = [reviewing.described(tx, held) for held in reviewing.numbered(tx, review_ids)]
            for review in rejected:
                reviews.settle(tx, review.id, ask_again=False)
        return rejected

    def auto(self) -> Automatic:
        """The automatic targets for the caller's folder, and the store's queue."""
        access = self._access
        with access.reading() as tx:
            place, chosen = targets_in(access, tx, access.caller.cwd)
            names = [name for each in chosen if (name := heads.name_of(tx, each.head))]
            return Automatic(
                targets=names, place=place.label if place else None, jobs=automatic.jobs(access, tx)
            )

    def auto_on(
        self,
        targets: Sequence[str],
        *,
        scope: Scope | None = None,
        backfill: bool = False,
        unless_chosen: bool = False,
    ) -> Automatic:
        """Set the automatic targets of the caller's project, or outside any project of the user.

        They get later turns only, unless `backfill`. With `unless_chosen`, a choice that the place has
        made already stands, also one to have none.
        """
        with operation(self._access, ACTION, create=True) as opened:
            place, chosen = project_or_user(opened, scope), [head_named(opened.tx, name) for name in targets]
            if not (unless_chosen and intake_queue.chosen(opened.tx, [place])[0]):
                automatic.choose(self._access, opened.tx, place, chosen, backfill=backfill)
        return self.auto()

    def auto_off(self, *, scope: Scope | None = None) -> Automatic:
        """Turns that were waiting are not taken in."""
        return self.auto_on([], scope=scope)

    def flush(self, session: str | None = None) -> None:
        """Make a session's waiting turns due at once, however few. None stands for every session."""
        with self._access.writing() as tx:
            for each in {session} if session else {row.session for row in intake_queue.waiting(tx)}:
                intake_queue.flush(tx, each)

    def next_due(self) -> datetime | None:
        """When an automatic intake will be due, if any is in sight."""
        return automatic.next_due(self._access)

    def run_due(self) -> datetime | None:
        """Run the automatic intakes that are due, and return when the next will be, if any is in sight."""
        if self._access.caller.read_only:
            return None
        if automatic.run_due(self._access.changed(via=ACTION, request=None)):
            self._embed_written(PLAIN_WRITE)
        return automatic.next_due(self._access)

    def _written(self, intake: int) -> IntakeReport:
        found = self.show(intake)
        if changes := sum(len(target.changes) for target in found.targets):
            self._embed_written(PLAIN_WRITE, changes)
        return found


def _unfinished(tx: Transaction, intake: int | None, names: Sequence[str]) -> tuple[int, list[StoredTarget]]:
    if intake is None and not (intake := next(iter(intakes.unfinished(tx)), None)):
        raise NotFound("no intake is unfinished", hint="See them all with `memctl intake list`.")
    targets = intakes.targets(tx, running.stored_intake(tx, intake).n)
    named = {folded(head_name(tx, target)): target for target in targets}
    for name in names:
        hint = f"See its targets with `memctl intake show {intake}`."
        if folded(name) not in named:
            raise NotFound(f"intake {intake} has no target {name!r}", hint=hint)
        if named[folded(name)].state not in UNFINISHED:
            raise Conflict(f"the target {name} of intake {intake} has finished", hint=hint)
    chosen = [named[folded(name)] for name in names] or targets
    return intake, [target for target in chosen if target.state in UNFINISHED]
