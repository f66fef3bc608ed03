"""Bringing one head's changes into another."""

from collections.abc import Sequence

from msgspec.structs import asdict

from memctl.api.group import Group
from memctl.history.draft import Draft
from memctl.history.merge import cherry_pick, merge
from memctl.history.resolve import resolve
from memctl.history.write import change_head
from memctl.model.conflicts import UNSETTLED, Settlement
from memctl.model.diff import Outcome
from memctl.model.errors import MemctlError
from memctl.model.memory_tests import MemoryTest, Report
from memctl.model.versions import PLAIN_WRITE, Write


class MergeOutcome(Outcome, frozen=True, kw_only=True):
    conflicts: tuple[()] = ()
    """Always empty, as conflicts raise `MergeConflict`. It gives scripts one key to look at."""
    tests: Report | None = None


class RequirementFailed(MemctlError):
    """The merged result does not pass the required tests."""

    code = "tests_failed"

    def __init__(self, report: Report) -> None:
        self.report = report
        super().__init__(
            f"the merged result fails {report.failed} of {len(report.tests)} required tests",
            hint="Nothing was merged. Correct the other head, then merge again.",
            details=report,
        )


class Merges(Group):
    def merge(
        self,
        ref: str,
        *,
        settle: Settlement = UNSETTLED,
        require: Sequence[MemoryTest] | None = None,
        write: Write = PLAIN_WRITE,
    ) -> MergeOutcome:
        """Bring into the current head what REF changed since the two last met, if that passes `require`."""
        reports: list[Report] = []
        if require is not None:
            from memctl.recall import memory_tests

            memory_tests.get_ready(self._access)

        def change(draft: Draft) -> None:
            merge(draft, resolve(self._access, draft.tx, ref), settle)
            settle.refuse_unused(draft.settled)
            if require is not None:
                reports.append(memory_tests.run_on_draft(draft, require))
                if reports[0].failed:
                    raise RequirementFailed(reports[0])

        outcome = change_head(self._access, "merge", write, change)
        self._embed_combined(write, outcome)
        return MergeOutcome(**asdict(outcome), tests=next(iter(reports), None))

    def cherry_pick(
        self, ref: str, *, settle: Settlement = UNSETTLED, write: Write = PLAIN_WRITE
    ) -> MergeOutcome:
        """Make in the current head the changes of the one version REF."""

        def change(draft: Draft) -> None:
            cherry_pick(draft, resolve(self._access, draft.tx, ref), settle)
            settle.refuse_unused(draft.settled)

        outcome = change_head(self._access, "cherry-pick", write, change)
        self._embed_combined(write, outcome)
        return MergeOutcome(**asdict(outcome))
