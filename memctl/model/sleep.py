"""What cognitive-sleep finds and decides."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from memctl.model.bundles import Exported
from memctl.model.memory_tests import Report

Kind = Literal["expired", "stale", "low_value", "merge", "contradict", "budget"]
Action = Literal["suggested", "applied", "reverted"]
DROPS: tuple[Kind, ...] = ("expired", "stale", "low_value")


class Finding(Struct, frozen=True, kw_only=True):
    """In a merge the memory that stays comes first, and in a contradiction the newer or the one that won."""

    n: int | None = None
    """Its number in the audit. None where nothing could be recorded, and for the budget."""
    kind: Kind
    action: Action = "suggested"
    head: str | None
    ids: list[str]
    texts: list[str | None]
    """As they were then. None for one that `gc` has dropped since."""
    reason: str
    time: datetime
    version: str | None = None
    """The one that applied or reverted it."""
    command: str | None = None
    """What settles a contradiction, or frees space."""


class SleepReport(Struct, frozen=True, kw_only=True):
    findings: list[Finding]
    applied: bool
    """Whether any version was made."""
    version: str | None
    """Where the current head is now. None if it was deleted."""
    versions: list[str]
    """Those that were made."""
    stages: dict[str, float]
    """In milliseconds."""
    aborted: bool
    abort_reason: str | None
    tests: Report | None = None
    exported: Exported | None = None

    def failed(self) -> bool:
        return bool(self.tests and self.tests.failed)


class Link(Struct, frozen=True, kw_only=True):
    """One memory in a chain of what superseded what."""

    id: str
    text: str
    created_at: datetime
    supersedes: list[str]
    current: bool
    depth: int
    """0 for a memory that nothing supersedes."""


def given_thresholds(*values: float | None) -> dict[str, float]:
    """By the settings' names, from loop-memory's thresholds in the order that it lists them."""
    names = ("stale_days", "stale_score", "stale_importance", "low_value", "merge_similarity")
    return {name: value for name, value in zip(names, values, strict=False) if value is not None}
