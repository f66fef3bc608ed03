"""The nightly clean-up, and its audit."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import get_args

import msgspec
from msgspec.structs import asdict, replace

from memctl.api.bundles import Bundles
from memctl.api.group import Group
from memctl.history.diff import outcome
from memctl.history.draft import Draft
from memctl.history.lookup import locate
from memctl.history.resolve import views_to_read
from memctl.history.views import listed, view_of
from memctl.history.write import operation
from memctl.model.diff import Outcome
from memctl.model.errors import Conflict, MemctlError, WrongUsage
from memctl.model.filters import EVERYTHING
from memctl.model.memory_tests import MemoryTest
from memctl.model.sleep import Action, Finding, Kind, Link, SleepReport
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.settings.sleep import SleepSettings
from memctl.sleep import accepting, audit
from memctl.sleep.contradict import still_open
from memctl.sleep.findings import findings_of
from memctl.sleep.run import Run, heads_in_question
from memctl.storage import decisions, heads
from memctl.storage.decisions import Decision


class Decided(Outcome, frozen=True, kw_only=True):
    decision: Finding


class Sleep(Group):
    """About every head, unless the caller has named one."""

    def run(
        self,
        *,
        apply: bool = False,
        thresholds: Mapping[str, float] | None = None,
        deadline: float | None = None,
        require: Sequence[MemoryTest] | None = None,
        export: str | Path | None = None,
        write: Write = PLAIN_WRITE,
    ) -> SleepReport:
        """Find what to drop, merge and flag. With `apply`, make one version of each head that needs one.

        `thresholds` stand in for settings of the section `sleep`. Nothing is applied once `deadline`
        seconds have passed, or if the result fails `require`. `export` commits the bundle afterwards.
        """
        settings = self.settings(thresholds)
        if deadline is not None and not 0 <= deadline < math.inf:
            raise WrongUsage(f"the deadline is {deadline}", hint="Give a number of seconds, 0 or more.")
        if not apply and (require is not None or export is not None):
            raise WrongUsage("--require and --export go with --apply", hint="Add --apply.")
        apply = apply and not write.dry_run
        if apply:
            self._access.refuse_if_read_only()
        report = Run(self._access, settings, deadline).report(apply, require, write)
        if export is None or not apply or report.aborted or report.failed():
            return report
        try:
            return replace(report, exported=Bundles(self._access).export(export, commit=True))
        except MemctlError as error:
            if report.applied:
                error.message = f"made {', '.join(report.versions)}, but could not export: {error.message}"
            raise

    def settings(self, thresholds: Mapping[str, float] | None = None) -> SleepSettings:
        """What a run with these thresholds would go by."""
        try:
            given = {**asdict(self._access.settings(SleepSettings)), **(thresholds or {})}
            return msgspec.convert(given, SleepSettings)
        except msgspec.ValidationError as error:
            cause = str(error).replace("$.", "")
            raise WrongUsage(
                f"not a valid threshold: {cause}", hint="See `cognitive-sleep --help`."
            ) from None

    def audit(
        self, *, kind: Kind | None = None, action: Action | None = None, limit: int | None = None
    ) -> list[Finding]:
        """Every decision, newest first."""
        for given, allowed in ((kind, get_args(Kind)), (action, get_args(Action))):
            if given not in (None, *allowed):
                raise WrongUsage(f"there is no {given!r}", hint=f"Give one of {', '.join(allowed)}.")
        if limit is not None and limit < 1:
            raise WrongUsage(f"the limit is {limit}", hint="Give 1 or more.")
        with self._access.reading() as tx:
            chosen = [head.n for head in heads_in_question(self._access, tx)]
            every = decisions.newest_first(tx, chosen, [kind] if kind else get_args(Kind))
            wanted = (each for each in audit.as_they_stand(tx, every) if action in (None, each.action))
            return findings_of(tx, list(islice(wanted, limit)))

    def suggestions(self) -> list[Finding]:
        """The drops and merges that runs have found and nobody has decided on, newest first."""
        with self._access.reading() as tx:
            return findings_of(tx, accepting.undecided(tx, heads_in_question(self._access, tx)))

    def accept(self, numbers: Sequence[int], *, write: Write = PLAIN_WRITE) -> list[Finding]:
        """Apply just these suggestions. Returns those that still held; it fails if none did."""
        with operation(self._access, "cognitive-sleep", write) as opened:
            done = accepting.accept(opened, numbers, self.settings(), write)
            return findings_of(opened.tx, done)

    def contradictions(self) -> list[Finding]:
        """Those that runs have flagged and nobody has settled, newest first."""
        with self._access.reading() as tx:
            found = []
            for head in heads_in_question(self._access, tx):
                found += still_open(
                    tx, head.n, listed(tx, [view_of(tx, head)], EVERYTHING, self._access.now())
                )
            return findings_of(tx, sorted(found, key=lambda each: each.n or 0, reverse=True))

    def settle(self, n: int, keep: str, *, write: Write = PLAIN_WRITE) -> Decided:
        """Settle contradiction `n`: the memory `keep` supersedes the other. If both are true, `revert` it."""
        return self._decide(n, "applied", write, lambda draft, found: audit.settle(draft, found, keep))

    def revert(self, n: int, *, write: Write = PLAIN_WRITE) -> Decided:
        """Restore what decision `n` dropped or superseded, or decline a suggestion. No run repeats it."""

        def change(draft: Draft, decision: Decision) -> Decision:
            if decision.action == "reverted":
                raise Conflict(f"decision {n} was reverted already", hint="See `memctl audit`.")
            if decision.action == "applied":
                audit.restore(draft, decision)
            return decision

        return self._decide(n, "reverted", write, change)

    def chain(self, memory_id: str) -> list[Link]:
        """What superseded what, from the newest memory down, in the chain that this one is part of."""
        with self._access.reading() as tx:
            view, memory = locate(tx, views_to_read(self._access, tx, None), memory_id)
            return list(audit.chain(tx, view, memory, listed(tx, [view], EVERYTHING, self._access.now())))

    def _decide(
        self, n: int, action: Action, write: Write, change: Callable[[Draft, Decision], Decision]
    ) -> Decided:
        name = "revert" if action == "reverted" else "settle"
        with operation(self._access, f"audit {name}", write) as opened:
            tx, decision = opened.tx, audit.numbered(opened.tx, n)
            draft = opened.draft(heads.get(tx, decision.head), write.expect)
            decision = change(draft, decision)
            draft.summary = f"audit {name} {n}"
            view = draft.commit(write.message)
            version = None if view is draft.base else view.version.n
            decision = replace(decision, action=action, version=version, time=draft.now)
            decisions.save(tx, decision)
            changed = outcome(tx, draft.base, view, dry_run=write.dry_run)
            decided = Decided(**asdict(changed), decision=findings_of(tx, [decision])[0])
        self._embed_written(write, len(decided.changed))
        return decided
