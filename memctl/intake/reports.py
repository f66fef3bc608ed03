"""Intakes as their callers see them."""

from msgspec.structs import asdict

from memctl.history.views import version_label
from memctl.intake.running import stored_intake
from memctl.model.intakes import Change, IntakeReport, Target
from memctl.storage import heads, intakes, reviews, revisions, versions
from memctl.storage.intakes import StoredTarget
from memctl.storage.transaction import Transaction


def report(tx: Transaction, n: int, *, dry_run: bool = False) -> IntakeReport:
    intake = stored_intake(tx, n)
    return IntakeReport(
        **asdict(intake.span),
        id=n,
        time=intake.time,
        automatic=intake.automatic,
        targets=[_target(tx, each) for each in intakes.targets(tx, n)],
        dry_run=dry_run,
    )


def head_name(tx: Transaction, target: StoredTarget) -> str:
    return heads.get(tx, target.head).name if target.head else target.name


def _target(tx: Transaction, stored: StoredTarget) -> Target:
    waiting = [held.n for held in reviews.waiting(tx, stored.n)]
    written = revisions.memories(tx, [revision for _, revision in stored.changes])
    state, version = stored.state, None
    if state == "review" and not waiting:
        state = "completed" if stored.changes else "noop"
    if stored.head and stored.version:
        version = version_label(heads.get(tx, stored.head), versions.get(tx, stored.version))
    return Target(
        head=head_name(tx, stored),
        state=state,
        version=version,
        changes=[Change(action=action, memory=written[n]) for action, n in stored.changes if n in written],
        skipped=stored.skipped,
        reviews=waiting,
        attempts=stored.attempts,
        error=stored.error,
    )
