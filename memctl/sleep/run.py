"""One run of cognitive-sleep. It looks without holding up any writer, then applies in one transaction."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace as changed

from msgspec.structs import replace
from pyroaring import BitMap, FrozenBitMap

from memctl.access import Access
from memctl.history.draft import Draft
from memctl.history.resolve import views_to_read
from memctl.history.selection import choices, current_head
from memctl.history.views import View, memories_in, view_of
from memctl.history.write import operation
from memctl.model.encoding import fingerprint
from memctl.model.memory_tests import MemoryTest, Report
from memctl.model.sleep import Finding, SleepReport
from memctl.model.versions import Head, Write
from memctl.settings.sleep import SleepSettings
from memctl.sleep import applying, dropping
from memctl.sleep.budget import over_budget
from memctl.sleep.clock import Clock, OutOfTime
from memctl.sleep.contradict import Contradictions
from memctl.sleep.findings import findings_of
from memctl.sleep.index import Index, index_of
from memctl.sleep.merge import merges
from memctl.sleep.night import Night
from memctl.sleep.refresh import refresh_graph, refresh_pages
from memctl.sleep.score import scored
from memctl.sleep.status import LAST_SLEEP
from memctl.storage import heads, wordings
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction


class _TestsFailed(Exception):
    """Rolls the transaction back."""


def heads_in_question(access: Access, tx: Transaction) -> list[Head]:
    return [current_head(access, tx)] if access.caller.head else heads.existing(tx)


class Run:
    def __init__(self, access: Access, settings: SleepSettings, deadline: float | None) -> None:
        self._access, self._settings, self._now = access.changed(via="sleep"), settings, access.now()
        self._clock = Clock(deadline)
        self._found: dict[int, list[Decision]] = {}
        self._examined: dict[int, BitMap] = {}
        self._fresh = BitMap()
        self._budget: Finding | None = None
        self._abort_reason: str | None = None
        self._tests: Report | None = None
        self._made: list[str] = []

    def report(self, apply: bool, require: Sequence[MemoryTest] | None, write: Write) -> SleepReport:
        """Where cron starts it on several machines at once, one run applies and the others stand back."""
        job = f"sleep-{fingerprint(self._access.caller.head)}"
        with self._access.only_one(job) if apply else nullcontext(True) as mine:
            if mine:
                self._carry_out(apply, require, write)
            else:
                self._abort_reason = "another run is under way"
        return self._reported()

    def _carry_out(self, apply: bool, require: Sequence[MemoryTest] | None, write: Write) -> None:
        try:
            self._look()
        except OutOfTime as stop:
            self._abort_reason, apply = str(stop), False
        if apply:
            examined = {head: each.copy() for head, each in self._examined.items()}
            try:
                self._apply(require, write)
            except _TestsFailed:
                # The merged revisions are rolled back, and later memories will get their numbers.
                apply, self._examined = False, examined
        if not apply and not self._access.caller.read_only and (self._examined or any(self._found.values())):
            with self._access.writing(durable=False) as tx:
                self._record(tx)

    def _reported(self) -> SleepReport:
        with self._access.reading() as tx:
            head = self._current_head(tx)
            findings = findings_of(tx, [each for found in self._found.values() for each in found])
            return SleepReport(
                findings=[*findings, *filter(None, [self._budget])],
                applied=bool(self._made),
                version=view_of(tx, head).label if head else None,
                versions=self._made,
                stages=self._clock.milliseconds,
                aborted=self._abort_reason is not None,
                abort_reason=self._abort_reason,
                tests=self._tests,
            )

    def _look(self) -> None:
        access, clock = self._access, self._clock
        with clock.stage("read"):
            with access.reading() as tx:
                views = [view_of(tx, head) for head in heads_in_question(access, tx)]
                held = BitMap().union(BitMap(), *(memories_in(tx, [view]) for view in views))
            clock.check()
            index = index_of(access, held, clock)
        with access.reading() as tx:
            contradictions = Contradictions(index)
            for view in views:
                self._look_at(Night(tx, view, self._settings, self._now, clock), index, contradictions)
            with clock.stage("budget"):
                self._budget = over_budget(access, tx, self._settings)
                clock.check()

    def _look_at(self, night: Night, index: Index, contradictions: Contradictions) -> None:
        clock, head = self._clock, night.view.head.n
        found = self._found[head] = []
        with clock.stage("score"):
            clock.check()
            scores = scored(night.tx, dropping.candidates(night, index), self._settings, self._now)
        found += dropping.drops(night, scores)
        night.leaving.update(each.revisions[0] for each in found)
        with clock.stage("merge"):
            clock.check()
            for merge in merges(night, index):
                found.append(merge)
                night.leaving.update(merge.revisions[1:])
        with clock.stage("contradict"):
            clock.check()
            for contradiction in contradictions.of(night):
                found.append(contradiction)
        self._examined[head] = night.current - night.leaving
        self._fresh |= self._examined[head] - wordings.examined(night.tx, head)

    def _apply(self, require: Sequence[MemoryTest] | None, write: Write) -> None:
        access = self._access
        with self._clock.stage("graph"):
            refresh_graph(access, self._fresh)
        if require is not None:
            from memctl.recall.memory_tests import get_ready

            get_ready(access)
        with operation(access, "cognitive-sleep", write) as opened:
            tx = opened.tx
            if write.expect is not None:
                opened.draft(expect=write.expect)
            drafts = [opened.draft(heads.get(tx, n)) for n in self._found if heads.name_of(tx, n)]
            done = [self._change(draft) for draft in drafts]
            if require is not None:
                self._test(tx, drafts, require)
            with self._clock.stage("apply"):
                for draft, decided in zip(drafts, done, strict=True):
                    self._commit(draft, decided, write)
                self._record(tx)
                tx.set_meta(LAST_SLEEP, self._now.isoformat())

    def _change(self, draft: Draft) -> list[Decision]:
        with self._clock.stage("apply"):
            night = Night(draft.tx, draft.base, self._settings, self._now, Clock(None))
            head = draft.base.head.n
            done = applying.carry_out(draft, night, self._found[head], self._examined[head])
        with self._clock.stage("pages"):
            refresh_pages(draft)
        return done

    def _test(self, tx: Transaction, drafts: Sequence[Draft], tests: Sequence[MemoryTest]) -> None:
        """On what `memctl test` would see afterwards."""
        from memctl.recall.memory_tests import run_tests

        after = {(each.base.head.n, each.base.version.n): FrozenBitMap(each.live) for each in drafts}
        views: list[View] = [
            changed(view, live=after.get((view.head.n, view.version.n), view.live))
            for view in views_to_read(self._access, tx, None)
        ]
        with self._clock.stage("tests"):
            self._tests = run_tests(self._access, tx, views, tests)
        if self._tests.failed:
            raise _TestsFailed

    def _commit(self, draft: Draft, done: list[Decision], write: Write) -> None:
        draft.summary = applying.summary(done)
        view, head = draft.commit(write.message), draft.base.head.n
        if view is not draft.base:
            self._made.append(view.label)
        self._found[head] = [
            *(replace(each, action="applied", version=view.version.n) for each in done),
            *(each for each in self._found[head] if each.kind == "contradict"),
        ]

    def _record(self, tx: Transaction) -> None:
        for head, found in self._found.items():
            self._found[head] = applying.record(tx, head, found)
        for head, examined in self._examined.items():
            wordings.set_examined(tx, head, examined)

    def _current_head(self, tx: Transaction) -> Head | None:
        return (
            current_head(self._access, tx) if self._access.caller.head else choices(self._access, tx).head()
        )
